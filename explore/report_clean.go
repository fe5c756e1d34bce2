package explore

import (
	"fmt"
	"strings"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// proved words a complete search, and what its proof rests on.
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

// inconclusive words a clean search that proves nothing, and what to try next.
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
		if p.cutRuns > 0 {
			tips = append(tips, "raise --max-steps, so that runs reach their end")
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
