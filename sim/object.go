package sim

import (
	"slices"

	"github.com/ravel/ravel/sim/internal/kernel"
)

// call makes a call on an object. A task ends its step first, and its history
// keeps only the result.
func call[T any](in Scope, what string, body func() T) T {
	if t, ok := in.(*Task); ok {
		t.Before(what)
	} else {
		in.Scheduler().engine.Guard(what)
	}
	return Abstract(in, body)
}

// do is call for a body that has no result.
func do(in Scope, what string, body func()) {
	call(in, what, func() bool { body(); return true })
}

// try makes a call that gives up rather than wait.
func try(in Scope, what string, attempt func() bool) bool {
	return call(in, "try to "+what, func() bool {
		succeeded := attempt()
		if !succeeded {
			tell(in, "cannot %s", what)
		}
		return succeeded
	})
}

// release is do for a call that others may be waiting for. No cancellation comes
// between a task and such a call, or a deferred Unlock could be skipped.
func release(in Scope, what string, body func()) { shield(in, what, func() { do(in, what, body) }) }

func shield(in Scope, what string, body func()) {
	in.Scheduler().engine.Guard(what)
	if t, ok := in.(*Task); ok {
		t.Shield(body)
	} else {
		body()
	}
}

// tell says what a task's call did. A call with the scheduler is a part of
// something larger, which speaks for itself.
func tell(in Scope, format string, args ...any) {
	if t, ok := in.(*Task); ok {
		t.s.Note(format, args...)
	}
}

// A queue holds the tasks that are suspended on an object.
type queue struct {
	tasks   Var[[]TaskID]
	ordered bool // its tasks are woken one by one, so it matters who came first
}

func newQueue(in Scope, ordered bool) queue { return queue{NewVar[[]TaskID](in, "", nil), ordered} }

func (q queue) join(s *Scheduler) {
	tasks, me := q.tasks.Get(), s.CurrentTask()
	if q.ordered {
		q.tasks.Set(append(tasks, me))
	} else {
		q.tasks.Set(including(s, tasks, me))
	}
}

// leave takes the running task out, and reports whether a waker had done so already.
func (q queue) leave(s *Scheduler) (woken bool) {
	tasks := q.tasks.Get()
	i := slices.Index(tasks, s.CurrentTask())
	if i >= 0 {
		q.tasks.Set(without(tasks, i))
	}
	return i < 0
}

// wait suspends the task in the queue, and reports whether the queue woke it.
// The end of any of the watched tasks wakes it too. The task forgets what it has
// seen since the innermost Abstract, as it is blocked just the same whatever that was.
func (q queue) wait(t *Task, what string, watched ...kernel.Ref) (woken bool) {
	q.join(t.s)
	defer func() { woken = q.leave(t.s) }()
	t.s.engine.Forget()
	t.s.engine.Wait(kernel.Wait{Call: "Suspend", Verb: "waits for", Noun: what, Tasks: watched, Ticks: kernel.Forever, Wakeable: true})
	return woken
}

const everyone = -1

// wake wakes so many tasks from the front, and returns them. It passes over any
// that a cancellation has woken, which will leave, and drops any that was killed.
func (q queue) wake(s *Scheduler, most int) (woken []TaskID) {
	var left []TaskID
	for _, task := range q.tasks.Get() {
		switch {
		case len(woken) == most:
			left = append(left, task)
		case s.MakeRunnable(task):
			woken = append(woken, task)
		case !s.engine.Done(task.ref):
			left = append(left, task)
		}
	}
	q.tasks.Set(left)
	return woken
}

// including adds a task to a set.
func including(s *Scheduler, set []TaskID, task TaskID) []TaskID {
	i := len(set)
	for i > 0 && s.engine.Precedes(task.ref, set[i-1].ref) {
		i--
	}
	return slices.Insert(set, i, task)
}

// without deletes an item. It leaves nil for none, as a state tells nil from empty.
func without[T any](items []T, i int) []T {
	if len(items) == 1 {
		return nil
	}
	return slices.Delete(items, i, i+1)
}
