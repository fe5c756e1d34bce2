package sim

import "fmt"

// A WaitGroup is Go's sync.WaitGroup.
type WaitGroup struct {
	counter Var[int]
	waiters queue
}

// NewWaitGroup makes a WaitGroup whose counter is 0.
func NewWaitGroup(in Scope, name string) WaitGroup {
	return WaitGroup{NewVar(in, name, 0), newQueue(in, false)}
}

// String returns the WaitGroup's name.
func (w WaitGroup) String() string { return w.counter.String() }

// Add adds to the counter. At 0 all who wait are woken, and below 0 it panics.
func (w WaitGroup) Add(in Scope, delta int) {
	doShielded(in, fmt.Sprintf("add %d to %v", delta, w), func(in Scope) {
		count := w.counter.Get() + delta
		if count < 0 {
			panic("negative counter of WaitGroup " + w.String())
		}
		w.counter.Set(count)
		if count == 0 {
			w.waiters.wake(in.Scheduler(), everyone)
		}
		noteIfTask(in, "adds %d to %v", delta, w)
	})
}

// Done takes 1 from the counter.
func (w WaitGroup) Done(in Scope) { w.Add(in, -1) }

// Wait waits until the counter is 0. As in Go, it panics if the counter has risen
// again by the time that the task resumes.
func (w WaitGroup) Wait(t *Task) {
	do(t, "wait for "+w.String(), func() {
		for woken := false; w.counter.Get() > 0; woken = w.waiters.wait(t, w.String()) {
			if woken {
				panic("WaitGroup " + w.String() + " is reused before a previous Wait has returned")
			}
		}
		noteIfTask(t, "finds %v at 0", w)
	})
}
