package child

import (
	"context"
	"sync"

	"github.com/ravel/ravel/internal/memory"
)

// A Meter measures the memory of the processes that were started under a context.
type Meter struct{ pids sync.Map }

type meterKey struct{}

// WithMeter returns a context whose processes count towards the meter.
func WithMeter(ctx context.Context, m *Meter) context.Context {
	return context.WithValue(ctx, meterKey{}, m)
}

func meterOf(ctx context.Context) *Meter {
	if m, ok := ctx.Value(meterKey{}).(*Meter); ok {
		return m
	}
	return new(Meter)
}

func (m *Meter) add(pid int) (remove func()) {
	m.pids.Store(pid, nil)
	return func() { m.pids.Delete(pid) }
}

// Bytes returns the resident memory of the processes that still run, and of their descendants.
func (m *Meter) Bytes() (total uint64) {
	for pid := range m.pids.Range {
		total += memory.OfProcess(pid.(int))
	}
	return total
}
