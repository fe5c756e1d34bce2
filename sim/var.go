package sim

import "github.com/ravel/ravel/sim/internal/kernel"

// A Var is a shared variable that is part of the state. Reading or writing one
// does not end the step.
type Var[T any] struct {
	engine *kernel.Engine
	ref    kernel.Ref
}

// NewVar makes a Var. One with an empty name stays out of traces and pictures.
func NewVar[T any](in Scope, name string, initial T) Var[T] {
	e := in.Scheduler().engine
	return Var[T]{e, e.NewVar(name, initial)}
}

// Get returns a copy of the value.
func (v Var[T]) Get() T { return as[T](v.requireEngine().Read(v.ref)) }

// Set stores a copy of x.
func (v Var[T]) Set(x T) { v.requireEngine().Write(v.ref, x) }

// String returns the Var's name.
func (v Var[T]) String() string { return v.ref.Name }

func (v Var[T]) requireEngine() *kernel.Engine {
	if v.engine == nil {
		panic("sim: a zero Var, lock or other object was used; make it with its New function")
	}
	return v.engine
}
