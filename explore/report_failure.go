package explore

import (
	"fmt"

	"github.com/ravel/ravel/internal/text"
)

// mostSteps is how many steps of a counterexample are printed.
const mostSteps = 200

// violated words a failure, top down: what broke, how, and what hindsight shows.
func (p *page) violated() {
	f := p.Failure
	p.say("%s: violated", p.Program)
	p.wrap("", "  ", f.Kind+": "+f.Message)
	p.WriteString("\n")
	if f.Kind == unreachable {
		p.say("No schedule shows this, as it is true of all: %s.", p.searched())
		return
	}
	p.say("%s", p.provenance())
	p.WriteString("\n")
	p.story.write(&p.Builder, layout{width: p.width, loop: f.Schedule.loop, most: mostSteps})
	p.story.writeTraceback(&p.Builder)
	p.story.writeWaits(&p.Builder, p.width)
	p.hindsight()
	p.bullets("Other failures that the search met:", p.others())
}

func (p *page) provenance() string {
	schedule := p.Failure.Schedule
	steps := text.Count(len(schedule.choices), "step")
	switch {
	case p.replayed != nil && p.divergence != "":
		return fmt.Sprintf("The run diverged from the recorded one %s. It still breaks something, in %s:", p.divergence, steps)
	case p.replayed != nil:
		return fmt.Sprintf("The recorded schedule, of %s, fails again:", steps)
	case schedule.loop > 0:
		return fmt.Sprintf("After %s, a loop of %d can go on for ever, though everything that can move gets its turn:",
			text.Count(len(schedule.choices)-schedule.loop, "step"), schedule.loop)
	case p.Seeds > 0:
		shrunk := fmt.Sprintf("Shrunk, the schedule has %d:", len(schedule.choices))
		if p.unshrunk == len(schedule.choices) {
			shrunk = "Shrinking found nothing shorter:"
		}
		return fmt.Sprintf("Seed %d (%s) failed after %s. %s", p.firstSeed+p.Seeds-1, p.strategy(), text.Count(p.unshrunk, "step"), shrunk)
	case p.shortest:
		return fmt.Sprintf("The shortest schedule that shows it has %s:", steps)
	case p.unshrunk == 0:
		return fmt.Sprintf("This schedule, of %s, shows it:", steps)
	}
	return fmt.Sprintf("This schedule was shrunk from %s to %d. A limit ended the search for a shorter one:",
		text.Count(p.unshrunk, "step"), len(schedule.choices))
}

func (p *page) hindsight() {
	if p.turning != nil || p.odds != nil || p.underFIFO != "" {
		p.WriteString("\n")
	}
	if t := p.turning; t != nil && t.step == 0 {
		p.say("No schedule ends well: each fails, this way or another.")
	} else if t != nil {
		p.say("Step %d was the last chance to avoid it. This one instead could have ended well:", t.step)
		p.wrap("  ", "  ", t.instead.Name+": "+t.instead.Text)
	}
	if o := p.odds; o != nil && o.Exact {
		p.say("Under random scheduling, %s of runs fail this way (exact).", text.Percent(o.Probability))
	} else if o != nil {
		p.say("Under random scheduling, %s (sampled).", p.sampledOdds())
	}
	if p.underFIFO != "" {
		p.say("Stock asyncio runs tasks first in, first out (--order fifo). %s", map[string]string{
			fifoSame:    "That order can reach this failure too.",
			fifoOther:   "The search of that order did not meet this failure, but met another.",
			fifoNone:    "That order reaches no failure, but the program then depends on it.",
			fifoUnknown: "Whether that order can reach a failure is not known: its search was not complete.",
		}[p.underFIFO])
	}
}

func (p *page) sampledOdds() string {
	o := p.odds
	share := fmt.Sprintf("%d of %s", o.hits, text.Count(o.Seeds, "seed"))
	switch {
	case p.Failure.Schedule.loop > 0 && o.within > 0:
		return fmt.Sprintf("%s were still caught after %s", share, text.Count(o.within, "step"))
	case p.Failure.Schedule.loop > 0 && o.hits == 0:
		return "each of " + text.Count(o.Seeds, "seed") + " got out in the end"
	case o.within > 0:
		return fmt.Sprintf("%s failed this way within %s", share, text.Count(o.within, "step"))
	}
	return share + " failed this way"
}

func (p *page) others() (lines []string) {
	const most = 3
	for _, v := range p.met {
		if v != p.found.violation {
			lines = append(lines, text.Clip(v.kind+": "+v.message, 200))
		}
	}
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	return lines
}

func (p *page) notReproduced() {
	p.say("%s: inconclusive", p.Program)
	switch {
	case p.Limit != "":
		p.say("The replay was ended early by %s.", p.Limit)
	case p.divergence != "":
		p.say("The program has changed: the run diverged from the recorded one %s. It did not fail.", p.divergence)
	default:
		p.say("The failure is gone: the run took the recorded %s, and nothing broke.", text.Count(len(p.replayed.choices), "step"))
	}
	p.WriteString("\n")
	p.story.write(&p.Builder, layout{width: p.width, most: mostSteps})
	p.WriteString("\n")
	p.say("One schedule proves nothing. Run check to try them all.")
}
