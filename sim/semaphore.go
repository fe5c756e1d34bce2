package sim

import "fmt"

// A Semaphore has a number of permits. Like Go's semaphore.Weighted, it serves
// those that wait in the order in which they came.
type Semaphore struct {
	permits Var[permits]
	waiters queue
}

type permits struct{ free, size int }

func (p permits) String() string { return fmt.Sprintf("%d of %d free", p.free, p.size) }

// NewSemaphore makes a semaphore with all of its permits free.
func NewSemaphore(in Scope, name string, size int) Semaphore {
	if size < 0 {
		in.Scheduler().engine.Misuse(fmt.Sprintf("gives semaphore %s a size of %d", name, size))
	}
	return Semaphore{NewVar(in, name, permits{size, size}), newQueue(in, true)}
}

// String returns the semaphore's name.
func (s Semaphore) String() string { return s.permits.String() }

// Acquire waits for a permit.
func (s Semaphore) Acquire(t *Task) {
	do(t, "acquire "+s.String(), func() {
		for !s.take(t) {
			if handed := s.waiters.wait(t, "a permit of "+s.String()); handed {
				noteIfTask(t, "acquires %v", s)
				return
			}
		}
	})
}

// TryAcquire takes a permit if one is free, and reports whether one was.
func (s Semaphore) TryAcquire(in Scope) bool {
	return try(in, "acquire "+s.String(), s.take)
}

func (s Semaphore) take(in Scope) bool {
	p := s.permits.Get()
	if p.free > 0 {
		s.permits.Set(permits{p.free - 1, p.size})
		noteIfTask(in, "acquires %v", s)
	}
	return p.free > 0
}

// Release gives a permit back. It panics if none is taken.
func (s Semaphore) Release(in Scope) {
	doShielded(in, "release "+s.String(), func(in Scope) {
		p := s.permits.Get()
		if p.free == p.size {
			panic("semaphore " + s.String() + " released more than held")
		}
		if len(s.waiters.wake(in.Scheduler(), 1)) == 0 {
			s.permits.Set(permits{p.free + 1, p.size})
		}
		noteIfTask(in, "releases %v", s)
	})
}
