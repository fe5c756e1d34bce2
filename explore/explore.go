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

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A Result is what [Explore] found.
type Result struct {
	Summary graph.Summary
	Graph   *graph.Graph // nil under Options.NoGraph
}

// Explore finds the states and transitions of a program.
func Explore(ctx context.Context, p Program, o Options) (*Result, error) {
	if err := o.complete(); err != nil {
		return nil, err
	}
	if o.PCT {
		return nil, errors.New("PCT is a strategy for checks")
	}
	var result Result
	var found *table.Table
	err := conduct(ctx, p, o, model.Settings{}, func(s *search) (err error) {
		switch {
		case s.Seeds > 0:
			found, err = s.sampleGraph()
		case s.merges():
			found, err = s.breadthGraph(&result.Summary)
		default:
			found, err = s.treeGraph()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if found != nil {
		result.Graph = table.As[graph.Graph](found)
		result.Summary = result.Graph.Summary()
	}
	if o.NoGraph {
		result.Graph = nil
	}
	return &result, nil
}

func (s *search) sampleGraph() (*table.Table, error) {
	p, err := s.newSampling(true)
	if err == nil {
		err = p.run(uniform)
	}
	if err != nil {
		return nil, err
	}
	return p.sketch.table(), nil
}

// breadthGraph returns the graph, or fills in the summary if it could do without.
func (s *search) breadthGraph(summary *graph.Summary) (*table.Table, error) {
	b, err := s.searchBreadth(plan{edges: !s.NoGraph, maxStates: s.MaxStates, maxSteps: s.MaxSteps})
	if err != nil {
		return nil, err
	}
	if b.record == nil {
		*summary = b.tally.summary(b)
		return nil, nil
	}
	return b.record.table, nil
}

func (s *search) treeGraph() (*table.Table, error) {
	t, err := s.newTree()
	if err == nil {
		err = t.run()
	}
	if err != nil {
		return nil, err
	}
	return t.table(), nil
}
