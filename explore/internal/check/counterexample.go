package check

import (
	"github.com/ravel/ravel/explore/internal/explain"
	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/table"
)

// This file makes a failing run simpler, and explains it, once a search has found one.

// shrink returns a simpler counterexample.
func (c *checker) shrink(found *search.Counterexample) *search.Counterexample {
	c.result.Unshrunk, c.space.Midway = len(found.Choices), nil
	c.keepAsSerious(found.Violation)
	if found.Loop > 0 || c.needsNoReport {
		return found
	}
	c.searchFIFOEarly()
	return explain.Shrink(c.space, found, c.findShorter)
}

// findShorter tries every schedule of under so many steps, as far as a small budget goes.
func (c *checker) findShorter(steps int) *search.Counterexample {
	if c.judge.longestStall > c.result.Options.Delay && c.space.Mode.MaxStall > 0 {
		return nil // the run is no violation, and a shorter stall matters more than fewer steps
	}
	budgets := c.space.Budgets
	plan := c.space.PlanOf(budgets.ExtraStates)
	plan.MaxSteps, plan.MaxCost, plan.ByHistory = steps-1, budgets.ShorterCost, true
	if c.space.VisitsStates() { // one as long may still be simpler
		plan.MaxSteps, plan.MaxStates = steps, min(plan.MaxStates, budgets.StatesAfterViolation)
	}
	all, err := c.space.Enumerate(plan)
	switch {
	case err != nil:
		return nil
	case all.BFS != nil && all.BFS.First.Found():
		all.Found, _ = c.shortestPath(all.BFS)
	case c.space.Info.Plans:
		c.result.Shortest = all.Limit == "" || all.Limit == table.MaxSteps
	}
	return all.Found
}

// concludeViolated explains a violation that a search has found without a graph.
// If the rest of the graph cannot be explored, the violation stands, and pictures show only its run.
func (c *checker) concludeViolated() (err error) {
	r := c.result
	r.Verdict, r.Limit = Violated, ""
	if r.Options.KeepGraph {
		r.Table, r.Found, err = c.pictureWith(r.Found)
	}
	if search.MustStartOver(err) {
		return err
	}
	c.explain(nil)
	return nil
}

// explain tidies a counterexample, and works out how likely it is and how it could have been avoided.
func (c *checker) explain(t *table.Table) {
	r := c.result
	r.Caveats = nil // they say why a search without a failure is no proof
	if r.Found.Violation.Kind == Unreachable {
		c.setSchedule(nil)
		return
	}
	judged := t != nil && t.Holds != nil && !r.Reduced
	if judged {
		r.Found = explain.Tidy(c.space, r.Found)
	}
	c.setSchedule(c.space.Recall(r.Found))
	if t != nil {
		r.Found.Mark(t)
	}
	failure := explain.Failure{Space: c.space, Found: r.Found, Trapped: c.trapped, Endless: c.endlessRun}
	// Whether an Eventually property is broken depends on the path, and not on the state.
	if broke := r.Found.Violation; judged && (broke.Kind != Liveness || broke == endless()) {
		r.LastChance, r.Odds = failure.InGraph(t)
	}
	if r.Odds == nil && r.Stall() == 0 { // how often a machine stalls is not known
		r.Odds = failure.SampleOdds()
	}
}

// endlessRun returns what a run breaks by going on for ever, once it has seen some properties.
func (c *checker) endlessRun(seen uint64) search.Violation {
	if c.space.Info.MustEnd {
		return endless()
	}
	if found := c.result.Found; c.space.Info.Plans && found != nil && found.Loop > 0 {
		return found.Violation
	}
	return c.judge.Run(seen)
}
