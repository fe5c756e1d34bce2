package explore

import (
	"context"
	"slices"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/table"
)

// askFIFO finds out whether the order in which the program really runs can reach a failure.
func askFIFO(ctx context.Context, p Program, o Options, found *Report) string {
	o.FIFO, o.NoGraph, o.Seeds, o.PCT, o.Shard, o.Shards, o.Progress = true, true, 0, false, 0, 1, nil
	o.MaxStates = min(o.MaxStates, found.States+2*surroundings)
	whole := false
	r, err := investigate(ctx, p, o, func(s *search, r *Report) error {
		t, err := s.decide(r)
		whole = err == nil && table.As[graph.Graph](t).Summary().Complete
		return err
	})
	switch {
	case err != nil:
		return fifoUnknown
	case r.found != nil && (r.found.violation == found.found.violation || slices.Contains(r.met, found.found.violation)):
		return fifoSame
	case r.found != nil:
		return fifoOther
	case whole:
		return fifoNone
	}
	return fifoUnknown
}

// What first-in-first-out order makes of a failure.
const (
	fifoSame    = "same"
	fifoOther   = "other"
	fifoNone    = "none"
	fifoUnknown = "unknown"
)
