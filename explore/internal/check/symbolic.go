package check

import (
	"cmp"
	"errors"
	"math"
	"math/big"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/explore/internal/symbolic"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// checkSymbolically is check with a decision diagram in place of a graph.
func (c *checker) checkSymbolically() error {
	r := c.result
	if r.Options.Sampled() {
		return errors.New("a symbolic check takes no seeds")
	}
	var near *search.BFS
	found, err := search.Symbolic(c.space, func(m model.SlotMachine, limits symbolic.Limits) (_ *symbolic.Findings, err error) {
		if near, err = c.space.BFS(c.space.PlanOf(c.space.Budgets.NearStates)); err != nil {
			return nil, err
		}
		return symbolic.Check(m, r.Info.Properties, limits)
	})
	if err != nil {
		return err
	}
	steps := &table.Table{Setup: near.Table.Setup, Steps: found.Steps, Outcomes: found.Size.Outcomes}
	r.Symbolic, r.Limit = &found.Size, found.Size.Limit
	r.noteSteps(steps)
	c.noteObserved()
	if states := found.Size.States; states.Cmp(big.NewInt(math.MaxInt)) <= 0 {
		r.States = int(states.Int64())
	}
	switch {
	case found.Broken:
		err = c.adopt(found)
	case r.Limit != "" && near.First.Found():
		r.Found, r.Shortest = c.shortestPath(near)
	case r.Limit == "" && len(r.Caveats) == 0:
		r.Found = c.judge.findUnreached(steps, found.PropertiesSeen)
		if r.Found == nil {
			r.noteJudged(steps, found.PropertiesSeen, true)
			if r.mayHideEndlessRuns() {
				r.noteEndless(found.Endless, found.Unfinished)
			}
		}
		err = c.confirmRuns(found, near.Table)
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
		r.Found = c.shrink(run)
		r.Unshrunk = 0 // the report would blame a limit for a schedule that may not be the shortest
	case c.space.Session().StoppedBy() != "":
		r.Limit = c.space.Session().StoppedBy()
	default:
		return cmp.Or(err, search.Unrepeatable(r.Title()))
	}
	return nil
}

// confirmRuns is confirmLive for a symbolic search, which has a graph only of the states near the start.
func (c *checker) confirmRuns(found *symbolic.Findings, near *table.Table) error {
	r := c.result
	r.Live = LiveRuns{Steps: found.Covered, Distinct: len(found.Steps)}
	live, err := c.space.LiveMachine()
	if err == nil {
		err = c.confirmFrom(live, near)
	}
	for i := 0; i < len(found.Runs) && err == nil && c.space.Session().StoppedBy() == ""; i++ {
		err = c.confirmSchedule(live, found.Runs[i])
	}
	r.Limit = c.space.Session().StoppedBy()
	return err
}
