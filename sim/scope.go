package sim

// A Scope is a *Scheduler or a *Task. Either will do to make an object, or for a
// call that never blocks. The set-up, rules and actions have only the scheduler.
type Scope interface {
	Scheduler() *Scheduler
	// Before starts a call on an object. If a task is running, it ends that task's step.
	Before(what string)

	// task returns the task whose step a call must end, or nil if the call takes effect at once.
	task() *Task
}

// taskOf is in.task() for the named call, which must come from a goroutine that the scheduler runs.
func taskOf(in Scope, what string) *Task {
	in.Scheduler().engine.CheckCaller(what)
	return in.task()
}

// Scheduler returns s.
func (s *Scheduler) Scheduler() *Scheduler { return s }

// Before is [Task.Before] if a task is running, so that a call ends the step whichever
// scope it is given. It does nothing in the set-up, a rule or an action, or within
// [Abstract], where the call is a part of a larger one.
func (s *Scheduler) Before(what string) {
	if t := taskOf(s, what); t != nil {
		t.Before(what)
	}
}

func (s *Scheduler) task() *Task {
	if s.engine.CallerEndsStep() {
		return s.newTask()
	}
	return nil
}

// Scheduler returns the scheduler that runs the task.
func (t *Task) Scheduler() *Scheduler { return t.s }

// Before is Yield for the start of a call on a shared object, which takes effect
// only when the task is next picked. Traces say that the task "is about to" do
// what: "lock mu", for example. Within [Atomically] it does nothing.
func (t *Task) Before(what string) { t.s.engine.Before(what) }

func (t *Task) task() *Task {
	if t.s.engine.IsAtomic("the simulator") {
		return nil
	}
	return t
}
