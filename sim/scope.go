package sim

// A Scope is a *Scheduler or a *Task. Either will do to make an object, or for a
// call that never blocks.
type Scope interface {
	Scheduler() *Scheduler
	// Before starts a call on an object. It ends the step of a task, and does nothing for the scheduler.
	Before(what string)

	// task is nil for the scheduler. It is a method because a type assertion would not
	// recognise a user's struct that embeds a *Task, and its calls would not end the step.
	task() *Task
}

// Scheduler returns s.
func (s *Scheduler) Scheduler() *Scheduler { return s }

// Before is [Task.Before] for a call that takes effect at once. It ends no step.
func (s *Scheduler) Before(what string) { s.engine.CheckCaller(what) }

func (s *Scheduler) task() *Task { return nil }

// Scheduler returns the scheduler that runs the task.
func (t *Task) Scheduler() *Scheduler { return t.s }

// Before is Yield for the start of a call on a shared object, which takes effect
// only when the task is next picked. Traces say that the task "is about to" do
// what: "lock mu", for example.
func (t *Task) Before(what string) { t.s.engine.Yield(what, "is about to "+what) }

func (t *Task) task() *Task { return t }
