package sim

// Atomically runs body within the current step. Its calls on channels, networks and disks
// take effect at once, and it cannot wait. It gets a task for those calls also in the set-up,
// a rule or an action, though only a real task can hold a lock.
func Atomically(in Scope, body func(*Task)) {
	s := in.Scheduler()
	s.engine.Atomically(func() { body(s.newTask()) })
}
