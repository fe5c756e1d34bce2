package sim

import "github.com/ravel/ravel/sim/internal/kernel"

// A Future is the result of a task. Any number of tasks may await it.
type Future[T any] struct{ task TaskID }

// Start is [Scheduler.Spawn] for a task with a result.
func Start[T any](in Scope, name string, body func(*Task) T) Future[T] {
	s := in.Scheduler()
	return Future[T]{TaskID{s.engine.Spawn(name, false, func() any { return body(s.newTask()) })}}
}

// Async invokes an async function, and ends the step. The callee becomes runnable
// but does not run yet, and the caller gets the future when it is next picked.
func Async[T any](t *Task, name string, body func(*Task) T) Future[T] {
	f := Start(t, name, body)
	t.Shield(func() { t.s.engine.Yield("Async", "") }) // a cancellation here would leave the callee with nobody to await it
	return f
}

// Task returns the task whose result this is.
func (f Future[T]) Task() TaskID { return f.task }

// String returns the task's name.
func (f Future[T]) String() string { return f.task.String() }

// Await ends the step, blocks until the task is done, and returns its result. If
// that task was cancelled or killed, the run fails.
func (f Future[T]) Await(t *Task) T {
	t.s.engine.Wait(kernel.Wait{
		Call: "Await", Verb: "awaits", Noun: f.task.ref.Name, Tasks: []kernel.Ref{f.task.ref}, Ticks: kernel.Forever,
	})
	return as[T](t.s.resultOf(f.task))
}

// Case is Await for [Select]. The result is stored unless its pointer is nil.
func (f Future[T]) Case(result *T) Case {
	return Case{awaits: f.String(), source: taskSource(f), task: f.task, store: storeIn(result, nil)}
}

func (s *Scheduler) resultOf(done TaskID) any {
	result, returned := s.engine.Result(done.ref)
	if !returned {
		s.Failf("%v awaited %v, which was cancelled", s.CurrentTask(), done)
	}
	return result
}

// A taskSource needs no queue, as the kernel wakes those who wait for a task.
type taskSource struct{ task TaskID }

func (f taskSource) ready(s *Scheduler) bool  { return s.engine.Done(f.task.ref) }
func (f taskSource) take(s *Scheduler) taken  { return taken{value: s.resultOf(f.task)} }
func (f taskSource) report(in Scope, _ taken) { noteIfTask(in, "selects %v", f.task) }

// as is a type assertion that lets a nil interface through.
func as[T any](x any) T {
	v, _ := x.(T)
	return v
}
