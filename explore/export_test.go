package explore

import (
	"context"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// Reduced sums up the graph that partial-order reduction leaves.
func Reduced(ctx context.Context, p Program, o Options) (summary graph.Summary, err error) {
	if err := o.complete(); err != nil {
		return summary, err
	}
	err = conduct(ctx, p, o, model.Settings{}, func(s *search) error {
		b, err := s.searchBreadth(plan{scope: model.ReducedMoves, edges: true, maxStates: s.MaxStates, maxSteps: s.MaxSteps})
		if err == nil {
			summary = table.As[graph.Graph](b.record.table).Summary()
		}
		return err
	})
	return summary, err
}

// Seal makes a token of any bytes.
func Seal(data []byte) string { return seal(data[:len(data):len(data)]) }

// Unsealed returns the bytes that a token was made of.
func Unsealed(token string) []byte {
	data, _ := unseal(token[len(tokenPrefix):])
	return data
}
