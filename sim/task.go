package sim

import (
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/sim/internal/kernel"
)

// ErrCancelled is the value with which a cancelled task panics. A task that lets
// the panic through ends as cancelled, which does not fail the run.
var ErrCancelled = kernel.ErrCancelled

// A TaskID names a task by its place in the spawn tree. IDs can be compared, and
// stored in Vars. The zero TaskID names no task.
type TaskID struct{ ref kernel.Ref }

// String returns the task's name.
func (id TaskID) String() string { return id.ref.Name }

// A Task is one execution of an async function. Whatever can end a step needs one.
type Task struct {
	s  *Scheduler
	id TaskID
}

// ID returns the task's ID.
func (t *Task) ID() TaskID { return t.id }

// Yield ends the step. The task stays runnable.
func (t *Task) Yield() { t.s.engine.Yield("Yield", "yields") }

// Sleep blocks the task until the given number of ticks has passed.
func (t *Task) Sleep(ticks int64) {
	ticks = max(ticks, 0)
	t.s.engine.Wait(kernel.Wait{Call: "Sleep", Verb: "sleeps", Noun: text.Count(ticks, "tick"), Ticks: ticks})
}

// Suspend blocks the task until [Scheduler.MakeRunnable] wakes it. Reports say
// that it "waits for" what.
func (t *Task) Suspend(what string) { t.suspend(what, kernel.Ref{}) }

// suspend also ends when any of the watched tasks does.
func (t *Task) suspend(what string, lock kernel.Ref, watched ...kernel.Ref) {
	t.s.engine.Wait(kernel.Wait{
		Call: "Suspend", Verb: "waits for", Noun: what, Tasks: watched, Ticks: kernel.Forever, Wakeable: true, Lock: lock,
	})
}

// Join ends the step, and blocks until a task is done, whether it returns or is
// cancelled or killed.
func (t *Task) Join(id TaskID) { t.join(id, "", kernel.Forever) }

func (t *Task) join(id TaskID, limit string, ticks int64) {
	t.s.engine.Wait(kernel.Wait{Call: "Join", Verb: "awaits", Noun: id.String() + limit, Tasks: []kernel.Ref{id.ref}, Ticks: ticks})
}

// Shield runs body, and puts off any cancellation until the first scheduling point after it.
func (t *Task) Shield(body func()) { t.s.engine.Shield(body) }

// Checkpoint declares that key, with any handles in it, is all that the task
// remembers. The call site and key replace the task's history, so a loop that
// passes a checkpoint comes back to the same state, and its graph is finite. Within
// [Abstract], it replaces only what happened since that began.
//
// Tasks and Vars stay in the state for good, so a loop that makes them is never a cycle.
func (t *Task) Checkpoint(key any) { t.s.engine.Checkpoint(key) }

// Choose is [Scheduler.Choose].
func (t *Task) Choose(n int) int { return t.s.Choose(n) }

// Failf is [Scheduler.Failf]. The task's deferred calls have no effect on the run.
func (t *Task) Failf(format string, args ...any) { t.s.Failf(format, args...) }
