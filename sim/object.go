package sim

// call makes a call on a lock, channel or other object. A task ends its step first, and its history
// keeps only the result.
func call[T any](in Scope, what string, body func() T) T {
	in.Before(what)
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
			noteIfTask(in, "cannot %s", what)
		}
		return succeeded
	})
}

// doShielded is do for a call that others may be waiting for. A cancellation
// does not interrupt such a call, because a deferred Unlock could then be skipped.
func doShielded(in Scope, what string, body func()) {
	withShield(in, what, func() { do(in, what, body) })
}

func withShield(in Scope, what string, body func()) {
	in.Scheduler().engine.CheckCaller(what)
	if t := in.task(); t != nil {
		t.Shield(body)
	} else {
		body()
	}
}

// noteIfTask adds what a task's call did to the text of the step. A call made with
// the scheduler is part of a larger operation, which adds its own text.
func noteIfTask(in Scope, format string, args ...any) {
	if t := in.task(); t != nil {
		t.s.Note(format, args...)
	}
}
