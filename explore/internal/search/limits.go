package search

import (
	"context"
	"errors"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ravel/ravel/internal/child"
	"github.com/ravel/ravel/internal/memory"
	"github.com/ravel/ravel/internal/table"
)

// Limits bound all the work of a session. Time is bounded by its context.
type Limits struct {
	Workers   int
	MaxSteps  int
	MaxStates int
	MaxMemory uint64

	StepsGiven  bool // the user has set MaxSteps, so no search raises or lowers it
	StatesGiven bool // the user has set MaxStates, so it takes the place of the budget for stalls
}

// gracePeriod is how long a stopped session may go on, to finish a step and to
// explain what it has found. A lack of memory leaves none.
const gracePeriod = time.Second

// A guard watches time and memory, and stops a session in two stages. Searches end
// once stopped is set. After the grace period expired is set too, and ctx ends,
// which kills the program's processes.
type guard struct {
	stopped, expired atomic.Bool
	why              atomic.Pointer[table.Limit]
	ctx              context.Context
	cancel           context.CancelCauseFunc
	watcher          sync.WaitGroup
}

func startGuard(outer context.Context, maxMemory uint64, children *child.Meter) *guard {
	g := new(guard)
	g.ctx, g.cancel = context.WithCancelCause(context.WithoutCancel(outer))
	g.heed(outer)
	g.watcher.Go(func() { g.watch(outer, &memoryCheck{limit: maxMemory, children: children}) })
	return g
}

func (g *guard) close() {
	g.cancel(nil)
	g.watcher.Wait()
}

func (g *guard) watch(outer context.Context, usage *memoryCheck) {
	poll := time.NewTicker(5 * time.Millisecond)
	defer poll.Stop()
	var stoppedAt time.Time
	for stoppedAt.IsZero() || time.Since(stoppedAt) < gracePeriod {
		select {
		case <-g.ctx.Done():
			return
		case <-poll.C:
		}
		g.heed(outer)
		if g.stopped.Load() && stoppedAt.IsZero() {
			stoppedAt = time.Now()
		}
		if usage.exceeded() {
			g.stop(table.MaxMemory)
			break
		}
	}
	g.expired.Store(true)
	g.cancel(stopError(g.reason()))
}

func (g *guard) heed(ctx context.Context) {
	switch err := ctx.Err(); {
	case errors.Is(err, context.DeadlineExceeded):
		g.stop(table.Timeout)
	case err != nil:
		g.stop(table.Interrupt)
	}
}

// stop asks all searches to end. The first reason stands.
func (g *guard) stop(why table.Limit) {
	g.why.CompareAndSwap(nil, &why)
	g.stopped.Store(true)
}

func (g *guard) reason() table.Limit {
	if why := g.why.Load(); why != nil {
		return *why
	}
	return ""
}

// unlessExpired drops an error of a machine once the guard has killed its processes.
func (g *guard) unlessExpired(err error) error {
	if g.expired.Load() {
		return nil
	}
	return err
}

// A stopError ends work that was stopped before it had anything to report.
type stopError table.Limit

func (e stopError) Error() string {
	if table.Limit(e) == table.Interrupt {
		return "it was interrupted"
	}
	return "it reached " + table.Limit(e).Words()
}

func (e stopError) Unwrap() error {
	if table.Limit(e) == table.Timeout {
		return context.DeadlineExceeded
	}
	return context.Canceled
}

// A memoryCheck tells when ravel and its child processes together need more than a limit.
type memoryCheck struct {
	limit     uint64
	children  *child.Meter
	collectAt uint64 // a smaller heap is not worth a collection
}

func (m *memoryCheck) exceeded() bool {
	others := m.children.Bytes()
	if others > 0 && others+memory.Resident(os.Getpid()) > m.limit {
		return true
	}
	// The heap gets half of what is left. The rest is for an array while it is
	// copied to grow, and for analysing and writing what was found.
	budget := (m.limit - others) / 2
	if memory.Heap() <= max(budget, m.collectAt) {
		return false
	}
	runtime.GC()
	live := memory.Heap()
	m.collectAt = live + budget/8
	return live > budget
}
