package explore

import (
	"fmt"
	"io"
	"strings"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// WriteText writes the report for people, within the given width. The command is
// how to start ravel, for the line that replays a failure.
func (r *Report) WriteText(w io.Writer, width int, command string) error {
	_, err := io.WriteString(w, r.text(width, func(token string) string { return command + " replay " + token }))
	return err
}

func (r *Report) text(width int, replay func(token string) string) string {
	p := &page{Report: r, width: width}
	switch {
	case r.Failure != nil:
		p.violated()
		fmt.Fprintf(p, "\nReplay it:\n  %s\n", replay(r.Failure.Schedule.Token()))
	case r.replayed != nil:
		p.notReproduced()
	case r.Verdict == proved:
		p.proved()
	default:
		p.inconclusive()
	}
	return p.String()
}

// A page is a report being put into words.
type page struct {
	*Report
	strings.Builder
	width int
}

// mostSteps is how many steps of a counterexample are printed.
const mostSteps = 200

func (p *page) say(format string, args ...any) { p.wrap("", "", fmt.Sprintf(format, args...)) }

func (p *page) wrap(first, rest, words string) {
	for _, line := range text.Wrap(text.Clip(words, 2000), p.width-len(first)) {
		p.WriteString(first + line + "\n")
		first = rest
	}
}

func (p *page) bullets(heading string, items []string) {
	if len(items) > 0 {
		p.WriteString("\n")
		p.say("%s", heading)
	}
	for _, item := range items {
		p.wrap("  - ", "    ", item)
	}
}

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
	p.story.writeWaits(&p.Builder)
	for i, note := range p.hindsight() {
		if i == 0 {
			p.WriteString("\n")
		}
		p.say("%s", note)
	}
	p.bullets("The search also met:", p.others())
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
		return fmt.Sprintf("Seed %d (%s) failed after %s. Shrunk, the schedule has %d:",
			p.firstSeed+p.Seeds-1, p.strategy(), text.Count(p.unshrunk, "step"), len(schedule.choices))
	case p.shortest:
		return fmt.Sprintf("The shortest schedule that shows it has %s:", steps)
	case p.unshrunk == 0:
		return fmt.Sprintf("This schedule, of %s, shows it:", steps)
	}
	return fmt.Sprintf("This schedule was shrunk from %s to %d. A limit ended the search for a shorter one:",
		text.Count(p.unshrunk, "step"), len(schedule.choices))
}

func (p *page) strategy() string {
	if p.options.PCT {
		return "PCT"
	}
	return "uniform"
}

func (p *page) hindsight() (notes []string) {
	if t := p.turning; t != nil && t.step == 0 {
		notes = append(notes, "No schedule ends well.")
	} else if t != nil {
		notes = append(notes, fmt.Sprintf("Step %d was the last chance to avoid it. The run could still have gone well after \"%s\".",
			t.step, t.instead.Name+": "+t.instead.Text))
	}
	if o := p.odds; o != nil && o.Exact {
		notes = append(notes, fmt.Sprintf("Under random scheduling, %.3g%% of runs fail this way (exact).", 100*o.Probability))
	} else if o != nil {
		notes = append(notes, "Under random scheduling, "+p.sampledOdds()+" (sampled).")
	}
	if p.underFIFO != "" {
		notes = append(notes, "Stock asyncio runs tasks first in, first out (--order fifo). "+map[string]string{
			fifoSame:    "That order can reach this failure too.",
			fifoOther:   "The search of that order did not meet this failure, but met another.",
			fifoNone:    "That order reaches no failure, but the program then depends on it.",
			fifoUnknown: "Whether that order can reach a failure is not known: its search was not complete.",
		}[p.underFIFO])
	}
	return notes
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

func (p *page) searched() string {
	size := text.Count(p.States, "state") + " and " + text.Count(p.transitions, "transition")
	switch {
	case p.schedules > 0:
		return "it ran " + text.Count(p.schedules, "schedule") + ", through " + size
	case p.reduced:
		return "it visited " + size + ", with partial-order reduction"
	}
	return "it visited " + size
}

func (p *page) proved() {
	p.say("%s: proved", p.Program)
	p.say("No schedule fails, deadlocks or leaves a task blocked. The search is complete: %s.", p.searched())
	var properties []string
	for _, property := range p.info.Properties {
		when := [...]string{model.Always: "always", model.AtEnd: "at the end", model.Sometimes: "sometimes", model.Eventually: "eventually, under weak fairness"}
		properties = append(properties, when[property.Kind]+": "+property.Name)
	}
	if p.info.MustEnd {
		properties = append(properties, "from every state, an end can be reached")
	}
	p.bullets("These hold too:", properties)
	p.bullets("The proof is for this case only:", p.scope())
	p.bullets("States were kept apart by what ravel does not understand:", p.apart)
}

func (p *page) scope() []string {
	var scope, args []string
	for _, arg := range p.info.Args {
		args = append(args, arg.Name+"="+arg.Value)
	}
	if len(args) > 0 {
		scope = append(scope, "the parameters are "+strings.Join(args, ", "))
	}
	order, timers := "tasks run in any order (--order any)", "timers fire at their deadlines (--timers exact)"
	if p.options.FIFO {
		order = "tasks run first in, first out (--order fifo)"
	}
	if p.options.AnyTimers {
		timers = "any timer may fire at any step (--timers any)"
	}
	scope = append(append(scope, order, timers, "code between scheduling points is atomic"), p.info.Assumes...)
	if p.schedules == 0 {
		scope = append(scope, fmt.Sprintf("no two states share a hash; the chance that two do is %.0e", graph.Summary{States: p.States}.Collision()))
	}
	return scope
}

func (p *page) inconclusive() {
	p.say("%s: inconclusive", p.Program)
	switch {
	case p.options.Seeds > 0:
		p.say("Nothing broke in %s (%s), but a sample is no proof.", text.Count(p.Seeds, "seed"), p.strategy())
		if p.cutRuns > 0 {
			p.say("%s reached --max-steps.", text.Count(p.cutRuns, "run"))
		}
		if p.Limit != "" {
			p.say("Seeds were left unrun because of %s.", p.limit())
		}
	case p.Limit != "":
		p.say("Nothing broke, but the search was ended by %s. Up to then %s.", p.limit(), p.searched())
	default:
		p.say("Nothing broke, but the search could not cover everything; %s.", p.searched())
	}
	p.bullets("Not covered:", p.caveats)
	p.bullets("States were kept apart by what ravel does not understand:", p.apart)
	p.bullets(fmt.Sprintf("What makes the space grow, going by %d sampled runs of up to %d steps:", growthSeeds, growthSteps), p.growth)
	p.bullets("What to try:", p.advice())
}

func (p *page) limit() string {
	switch table.Limit(p.Limit) {
	case table.MaxStates:
		return fmt.Sprintf("the limit --max-states %d", p.options.MaxStates)
	case table.MaxSteps:
		return fmt.Sprintf("the limit --max-steps %d", p.options.MaxSteps)
	case table.Interrupt:
		return "an interrupt"
	}
	return "the limit --" + p.Limit
}

func (p *page) advice() (tips []string) {
	if p.options.Seeds > 0 {
		if tips = []string{"leave out --seeds, to search every schedule"}; !p.options.PCT {
			tips = append(tips, "add --strategy pct, which finds rare orders sooner")
		}
		return tips
	}
	if p.Limit != "" && p.Limit != string(table.Interrupt) {
		tips = append(tips, "raise --"+p.Limit, "make the program smaller: fewer tasks, rounds, values or faults")
		if !p.info.MustEnd {
			tips = append(tips, "call Checkpoint in any loop that waits or retries, so that it comes back to the same state")
		}
		if !p.info.Isolated {
			tips = append(tips, "share state only through simulator objects and declare the program Isolated, so that each state is visited once")
		}
	}
	return append(tips, "sample instead: --seeds 100000, with or without --strategy pct")
}
