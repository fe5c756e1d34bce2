package sim

import "github.com/ravel/ravel/internal/text"

// Timeout runs body as a new task, and cancels that if it takes more than so many
// ticks, or if the caller is cancelled. It waits for the task's clean-up, and
// reports whether it returned: one that got its result too late to be stopped has.
func Timeout[T any](t *Task, name string, ticks int64, body func(*Task) T) (result T, ok bool) {
	task, ticks := Start(t, name, body).task, max(ticks, 0)
	defer func() {
		if !t.s.engine.Done(task.ref) {
			t.s.Cancel(task)
			t.Shield(func() { t.Join(task) })
		}
		value, returned := t.s.engine.Result(task.ref)
		result, ok = as[T](value), returned
	}()
	t.join(task, " for up to "+text.Count(ticks, "tick"), ticks)
	return result, ok
}
