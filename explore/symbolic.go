package explore

import (
	"context"
	"errors"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/explore/internal/symbolic"
	"github.com/ravel/ravel/graph"
)

// Count returns the exact size of a program's graph, and its outcomes, without visiting its
// states one by one. It takes an isolated sim program that has no timers. It is quick if each step uses
// only a few tasks and Vars, however large the graph. Options.MaxStates bounds the nodes of its diagram.
func Count(ctx context.Context, p Program, o Options) (*graph.Size, error) {
	if o.Seeds > 0 {
		return nil, errors.New("a symbolic search takes no seeds")
	}
	return inSession(ctx, p, o, func(session *search.Session) (size *graph.Size, err error) {
		err = session.With(o.mode(), func(space *search.Space) error {
			found, err := search.Symbolic(space, symbolic.Count)
			size = &graph.Size{
				Program: space.Title(), States: found.States, Transitions: found.Transitions,
				Complete: found.Limit == "", Limit: string(found.Limit),
			}
			for _, outcome := range found.Outcomes {
				size.Outcomes = append(size.Outcomes, graph.Outcome{Kind: string(outcome.Kind), Value: outcome.Value})
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		return size, nil
	})
}
