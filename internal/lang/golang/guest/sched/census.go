package sched

import "github.com/ravel/ravel/internal/lang/golang/guest/wire"

// A goroutine lives on for a moment after its last operation, which only a program that counts its goroutines can tell.
// So the end of a goroutine is a step of its own only once the run has called runtime.NumGoroutine.

// census is the part of a run that concerns runtime.NumGoroutine.
type census struct {
	counter    *task // the first that has counted
	countedAt  *site
	goroutines *object
}

// beginCensus is called when a task is about to count, and returns the object that stands for the count.
func (r *run) beginCensus(t *task, at *site) *object {
	if r.counter == nil {
		r.census = census{t, at, r.newObject(nil)}
		if len(r.Tasks) > int(t.id)+1 || len(r.live) > 1 && t == r.root {
			r.note(wire.CountedGoroutines, at) // some may have ended without a step
		}
	}
	return r.goroutines
}

// countBirth is called when a task starts a goroutine. That is no step, so the search does not order it with another task's count.
func (r *run) countBirth(parent *task) {
	if r.counter == nil {
		return
	}
	r.goroutines.changes++
	if parent != r.counter {
		r.note(wire.CountedGoroutines, r.countedAt)
	}
}

// countGoroutines returns what runtime.NumGoroutine would.
func (r *run) countGoroutines() uint64 {
	count := uint64(len(r.live))
	if proc.Test && !proc.booting {
		count++ // the main goroutine, which waits for the test
	}
	r.fold(count)
	return count
}
