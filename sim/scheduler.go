package sim

import (
	"github.com/ravel/ravel/sim/internal/kernel"
	"github.com/ravel/ravel/sim/internal/value"
)

// A Scheduler holds the tasks, objects and clock of a run.
//
// While it runs, it may be used only by its own tasks, rules and actions. A call
// from any other goroutine panics.
type Scheduler struct {
	engine     *kernel.Engine     // the first field, for kernel.EngineOf
	standalone *kernel.Standalone // nil in a Program
}

// Spawn makes a task, which first runs on a later step. It does not end the
// caller's step.
func (s *Scheduler) Spawn(name string, body func(*Task)) TaskID { return s.spawn(name, false, body) }

// SpawnDaemon is Spawn for a task, such as a server, that may be left blocked at
// the end of a run without that being a deadlock.
func (s *Scheduler) SpawnDaemon(name string, body func(*Task)) TaskID {
	return s.spawn(name, true, body)
}

func (s *Scheduler) spawn(name string, daemon bool, body func(*Task)) TaskID {
	return TaskID{s.engine.Spawn(name, daemon, func() any {
		body(s.newTask())
		return kernel.NoValue{}
	})}
}

func (s *Scheduler) newTask() *Task { return &Task{s, s.CurrentTask()} }

// CurrentTask returns the running task. In the set-up, a rule or an action it
// returns the zero TaskID.
func (s *Scheduler) CurrentTask() TaskID { return TaskID{s.engine.Current()} }

// TaskName returns the name that a task was spawned with.
func (s *Scheduler) TaskName(id TaskID) string { return id.ref.Name }

// MakeRunnable wakes a task that is blocked in [Task.Suspend], and reports whether
// it was. If so, its Suspend returns normally, even if it is cancelled before it
// runs. Any other task is left alone, and does not remember the call.
func (s *Scheduler) MakeRunnable(id TaskID) bool { return s.engine.Wake(id.ref) }

// Cancel asks a task to stop. At its next scheduling point, or in the wait it is
// in now, the task panics with [ErrCancelled]. Its deferred calls run, and may
// themselves wait: a task is cancelled only once. One that has not started never runs.
//
// A task that is cancelled while it waits in the deferred calls of another panic
// fails the run, as that panic would be lost. If it recovers, let it wait in [Task.Shield].
//
// A deferred call that is already running, as the task returns, is interrupted
// like any other code, unless it is within [Task.Shield].
func (s *Scheduler) Cancel(id TaskID) { s.engine.Cancel(id.ref) }

// Kill ends a task and all its descendants as a crash would: at once, with no
// deferred calls. Locks that they hold stay held.
func (s *Scheduler) Kill(id TaskID) { s.engine.Kill(id.ref) }

// Now returns the virtual time, in ticks since the start. Once a program reads it,
// states that differ only in the time count as different, so a program that
// loops for ever has no finite graph.
func (s *Scheduler) Now() int64 { return s.engine.Now() }

// CallAfter runs an action once the given number of ticks has passed. Actions
// that are due at the same time run in the order in which they were scheduled.
// An action runs within the clock's step, and cannot wait.
func (s *Scheduler) CallAfter(ticks int64, action func()) { s.engine.After(ticks, action) }

// Rule declares an action that may fire whenever its guard holds, as one step and
// any number of times. The guard may only read. Only the set-up may declare rules.
func (s *Scheduler) Rule(name string, guard func() bool, action func()) {
	s.engine.Rule(name, false, guard, action)
}

// UnfairRule is Rule for an action that may never fire, such as a fault or a new request.
// [Scheduler.Eventually] and [Scheduler.LeadsTo] cannot count on it.
func (s *Scheduler) UnfairRule(name string, guard func() bool, action func()) {
	s.engine.Rule(name, true, guard, action)
}

// Result declares what a run has returned when it ends. Without it, that is the
// result of the first task that the set-up made.
func (s *Scheduler) Result(result func() any) { s.engine.ResultFunc(result) }

// Note adds a phrase, such as "locks mu", to what traces and pictures say of
// this step. The verb %v prints a value as traces do, without addresses.
func (s *Scheduler) Note(format string, args ...any) {
	s.engine.Note(value.Sprintf(format, args...), value.SprintfLabelled(format, args...))
}

// Failf ends the run as failed, and formats as Note does. It does not return.
func (s *Scheduler) Failf(format string, args ...any) { s.engine.Fail(value.Sprintf(format, args...)) }

// Abstract runs body, and lets the caller's history keep only its result. Runs
// that differ only in what body saw, such as whether a lock was free at once, then
// meet in the same state. The caller must learn nothing from body but the result.
// The text of the step leaves out the reads, writes, choices and kills of body.
func Abstract[T any](in Scope, body func() T) (result T) {
	in.Scheduler().engine.Abstract(func() any {
		result = body()
		return result
	})
	return result
}
