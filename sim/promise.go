package sim

import "github.com/ravel/ravel/sim/internal/value"

// A Promise is a future that is set by a call, rather than by a task's return.
// Any number of tasks may await it.
type Promise[T any] struct{ p promise }

// A promise is a Promise without its type.
type promise struct {
	state   Var[promised]
	waiters queue
}

type promised struct {
	value any
	set   bool
}

func (p promised) String() string {
	if !p.set {
		return "pending"
	}
	return value.Sprintf("%v", p.value)
}

// NewPromise makes a promise that is not set. Traces show it as a Var of that name.
func NewPromise[T any](in Scope, name string) Promise[T] {
	return Promise[T]{promise{NewVar(in, name, promised{}), newQueue(in, false)}}
}

// String returns the promise's name.
func (p Promise[T]) String() string { return p.p.state.String() }

// Set gives the promise its value and wakes all who await it. Only the first call
// does so, and reports true.
func (p Promise[T]) Set(in Scope, value T) (first bool) {
	return callShielded(in, "set "+p.String(), func(in Scope) bool {
		if p.p.state.Get().set {
			noteIfTask(in, "finds %v set already", p)
			return false
		}
		p.p.state.Set(promised{value, true})
		p.p.waiters.serve(in.Scheduler(), everyone, taken{value: value})
		noteIfTask(in, "sets %v = %v", p, value)
		return true
	})
}

// Await waits until the promise is set, and returns its value.
func (p Promise[T]) Await(t *Task) (value T) {
	selectAndReport(t, "await "+p.String(), p.Case(&value))
	return value
}

// Case is Await for [Select]. The value is stored unless its pointer is nil.
func (p Promise[T]) Case(value *T) Case {
	return Case{awaits: p.String(), source: p.p, queue: p.p.waiters, store: storeIn(value, nil)}
}

func (p promise) ready(*Scheduler) bool      { return p.state.Get().set }
func (p promise) take(*Scheduler) taken      { return taken{value: p.state.Get().value} }
func (p promise) report(in Scope, got taken) { noteIfTask(in, "gets %v from %v", got.value, p.state) }
