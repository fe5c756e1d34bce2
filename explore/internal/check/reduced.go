package check

import (
	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// maxExternalStates bounds all that follows a sampled failure of a program in another process.
const maxExternalStates = 2000

// decideByBreadth samples a little, and then searches with reduction. Both lengthen the way
// to a failure, so a search of every move then looks for the shortest, as far as a budget goes.
func (c *checker) decideByBreadth() (*table.Table, error) {
	r, plan := c.result, c.space.FullPlan()
	var first *search.BFS
	var err error
	if !r.Options.NoReduce {
		plan.Scope = model.ReducedMoves
		plan.Sample, err = c.space.OpenSideSample()
	}
	if err == nil {
		first, err = c.space.BFS(plan)
	}
	if err != nil {
		return nil, err
	}
	if first == nil {
		if r.Found = plan.Sample.Found; r.Info.External {
			// The failure may lie far deeper than a search can afford to go, when each step is costly.
			c.space.Limits.MaxStates = min(c.space.Limits.MaxStates, maxExternalStates)
			plan.MaxStates = c.space.Limits.MaxStates
		}
	} else {
		if c.conclude(first); r.Found == nil && plan.Sample != nil && plan.Sample.Err != nil {
			return nil, plan.Sample.Err
		}
		// A reduced search that a limit has cut may have put off the steps to a failure that is near.
		cut := r.Limit == table.MaxSteps || r.Limit == table.MaxStates && first.Provisional
		if !r.Reduced || r.Found == nil && !cut || r.Found != nil && r.Found.Violation.Kind == Unreachable {
			return first.Table, nil
		}
	}
	plan.Scope, plan.Sample, plan.MaxStates = model.AllMoves, nil, min(plan.MaxStates, maxExtraStates)
	whole, err := c.space.BFS(plan)
	if err != nil {
		return nil, err
	}
	if whole.First.Found() || whole.Table.Limit == "" {
		c.conclude(whole)
		return whole.Table, nil
	}
	if r.Found != nil && r.Found.Loop == 0 {
		r.Found = c.shrink(r.Found, nil)
	}
	if first == nil {
		r.Limit = whole.Table.Limit
		return whole.Table, nil
	}
	return first.Table, nil
}
