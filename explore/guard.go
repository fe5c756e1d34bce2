package explore

import (
	"context"
	"errors"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/ravel/ravel/internal/table"
)

// guard stops the search when the context ends or memory runs short.
func (s *search) guard(ctx context.Context, finished <-chan struct{}) {
	poll := time.NewTicker(5 * time.Millisecond)
	defer poll.Stop()
	// The search gets half of the limit. The rest is for an array while it is
	// copied to grow, and for analysing and writing what was found.
	budget := s.MaxMemory / 2
	for collectAt := budget; !s.stopped(); {
		select {
		case <-finished:
			return
		case <-poll.C:
		}
		s.heed(ctx)
		if memoryInUse() > collectAt {
			runtime.GC()
			live := memoryInUse()
			if live > budget {
				s.stop(table.MaxMemory)
			}
			collectAt = max(budget, live+budget/8)
		}
	}
}

func (s *search) heed(ctx context.Context) {
	switch err := ctx.Err(); {
	case errors.Is(err, context.DeadlineExceeded):
		s.stop(table.Timeout)
	case err != nil:
		s.stop(table.Interrupt)
	}
}

func memoryInUse() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}
