// Package explore chooses the schedules of a program.
//
// [Explore] finds the graph of states, by sampling seeds or exhaustively. [Run]
// follows one seed step by step. [Check] gives a verdict, with a short schedule
// that shows any failure, and [Replay] runs that schedule again. [Test] is Check
// for go test.
//
// A result depends only on the program and the options. The number of workers
// makes no difference, unless time, memory or the context cuts a search short.
// That is not an error: the result holds what was found, and names the limit. An
// error means that the options are wrong or the program cannot be explored.
package explore

import (
	"context"
	"errors"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/table"
)

// A Result is what [Explore] found.
type Result struct {
	Summary graph.Summary
	Graph   *graph.Graph // nil under Options.NoGraph
	// CountMayFinish is set if a limit ended an exhaustive search of a program that [Count] may be able to finish.
	CountMayFinish bool
}

// Explore finds the states and transitions of a program.
func Explore(ctx context.Context, p Program, o Options) (*Result, error) {
	return inSession(ctx, p, o, func(session *search.Session) (*Result, error) {
		if o.PCT {
			return nil, errors.New("PCT is a strategy for checks")
		}
		if o.Symbolic {
			return nil, errors.New("a symbolic search finds no graph; use Count")
		}
		var found *table.Table
		var result Result
		err := session.With(session.OwnMode(o.mode()), func(space *search.Space) (err error) {
			if found, err = findGraph(space, &o); err == nil {
				found.Properties = space.Info.Properties
				result.CountMayFinish = o.Seeds == 0 && space.SuggestsSymbolic(found.Limit)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		interrupted := func() bool { return session.StoppedBy() == table.Interrupt && session.Context().Err() != nil }
		figures := found.FiguresUnless(interrupted)
		g := table.AsWith[graph.Graph](found, func() table.Figures { return figures })
		result.Summary = g.Summary()
		if !o.NoGraph {
			result.Graph = g
		}
		return &result, nil
	})
}

func findGraph(space *search.Space, o *Options) (*table.Table, error) {
	if o.Seeds > 0 {
		plan := o.samplePlan()
		plan.KeepGraph = true
		sample, err := space.Sample(plan)
		if err != nil {
			return nil, err
		}
		found := sample.Graph.Table()
		if space.Info.Code != nil && !o.NoGraph {
			found.Code = space.Info.Code()
		}
		return found, nil
	}
	plan := space.FullPlan()
	plan.CountOnly, space.Outlines = o.NoGraph, o.NoGraph
	all, err := space.Enumerate(plan)
	if err != nil {
		return nil, err
	}
	return all.Table(), nil
}
