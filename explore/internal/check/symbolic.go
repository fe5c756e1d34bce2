package check

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/explore/internal/symbolic"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// nearStates is how many states are enumerated before a symbolic search. That
// judges nothing until it is complete, so a limit would hide even a failure in the first step.
const nearStates = 1000

// checkSymbolically is check with a decision diagram in place of a graph.
func (c *checker) checkSymbolically() error {
	r := c.result
	if r.Options.Sampled() {
		return errors.New("a symbolic check takes no seeds")
	}
	var near *search.Breadth
	found, err := search.Symbolic(c.space, func(m model.SlotMachine, limits symbolic.Limits) (_ *symbolic.Findings, err error) {
		plan := c.space.FullPlan()
		plan.MaxStates = min(plan.MaxStates, nearStates)
		if near, err = c.space.Breadth(plan); err != nil {
			return nil, err
		}
		return symbolic.Check(m, r.Info.Properties, limits)
	})
	if err != nil {
		return err
	}
	steps := &table.Table{Setup: near.Table.Setup, Steps: found.Steps, Outcomes: found.Size.Outcomes}
	r.Symbolic, r.Limit, r.Caveats = &found.Size, found.Size.Limit, steps.Caveats()
	r.noteScope(steps)
	if states := found.Size.States; states.Cmp(big.NewInt(math.MaxInt)) <= 0 {
		r.States = int(states.Int64())
	}
	switch {
	case found.Broken:
		err = c.adopt(found)
	case r.Limit != "" && near.First.Found():
		r.Found, r.Shortest = c.shortestPath(near)
	case r.Limit == "" && len(r.Caveats) == 0:
		if r.Found = c.judge.findUnreached(steps, found.Held); r.Found == nil {
			r.noteJudged(steps, found.Held, true)
		}
		err = c.confirmRuns(found)
	}
	if err == nil && r.Found != nil {
		r.Verdict = Violated
		c.explain(nil)
	} else if r.Limit == "" && len(r.Caveats) == 0 {
		r.Verdict = Proved
	}
	return err
}

// adopt makes a counterexample of the run that a symbolic search has found.
func (c *checker) adopt(found *symbolic.Findings) error {
	r := c.result
	if found.Loop > 0 { // the replay that confirms it names the tasks
		broke := search.Violation{Kind: Deadlock, Message: "a task can never move again, though the program goes on"}
		r.Found = &search.Counterexample{Violation: broke, Choices: found.Choices, Loop: found.Loop}
		return nil
	}
	run, _, err := c.space.ReportRunner().Record(&search.Replayer{Choices: found.Choices}, len(found.Choices))
	switch {
	case err == nil && run.Violation.Found():
		r.Found = c.shrink(run, nil)
		r.Unshrunk = 0 // the report would blame a limit for a schedule that may not be the shortest
	case c.space.Session().StoppedBy() != "":
		r.Limit = c.space.Session().StoppedBy()
	default:
		return cmp.Or(err, search.Unrepeatable(r.Title()))
	}
	return nil
}

// confirmRuns runs some schedules both live and memoised, as confirmLive does along a graph.
func (c *checker) confirmRuns(found *symbolic.Findings) error {
	r, memoised := c.result, c.space.Runner().Run.Machine
	live, err := c.space.LiveMachine()
	for i := 0; i < len(found.Runs) && err == nil && r.Limit == ""; i++ {
		var want, got []observation
		if want, err = observe(memoised, found.Runs[i]); err == nil {
			got, err = observe(live, found.Runs[i])
		}
		if r.Limit = c.space.Session().StoppedBy(); err == nil && !slices.Equal(got, want) {
			err = fmt.Errorf("%s is declared isolated, but a live run contradicts the search: "+
				"look for a shared plain variable or a Checkpoint key that leaves something out, or check with --live", r.Title())
		}
	}
	r.Live = LiveRuns{Runs: len(found.Runs), Steps: found.Covered, Distinct: len(found.Steps)}
	return err
}

type observation struct {
	state   model.State
	outcome model.Outcome
}

// observe returns the states along a schedule, as far as its actors can move.
func observe(m model.Machine, choices []model.Choice) (seen []observation, err error) {
	choose := search.Replayer{Choices: choices}
	for err = m.Reset(); err == nil; {
		o := observation{state: *m.State()}
		if o.state.Moves == 0 {
			o.outcome, err = m.Outcome()
		}
		seen = append(seen, o)
		move := choose.MoveOn(m)
		if move == search.GiveUp {
			break
		}
		err = m.Step(move, &choose)
	}
	return seen, err
}
