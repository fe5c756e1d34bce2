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

// try makes a call that gives up rather than wait. The attempt gets the task whose
// step the call has ended, even if the caller passed the scheduler.
func try(in Scope, what string, attempt func(Scope) bool) bool {
	if t := taskOf(in, "try to "+what); t != nil {
		in = t
	}
	return call(in, "try to "+what, func() bool {
		succeeded := attempt(in)
		if !succeeded {
			noteIfTask(in, "cannot %s", what)
		}
		return succeeded
	})
}

// callShielded makes a call that a cancellation does not interrupt, because others may be
// waiting for it: a deferred Unlock must not be skipped. The body gets its scope as in try.
func callShielded[T any](in Scope, what string, body func(Scope) T) (result T) {
	t := taskOf(in, what)
	if t == nil {
		return Abstract(in, func() T { return body(in) })
	}
	t.Shield(func() { result = call(t, what, func() T { return body(t) }) })
	return result
}

// doShielded is callShielded for a body that has no result.
func doShielded(in Scope, what string, body func(Scope)) {
	callShielded(in, what, func(in Scope) bool { body(in); return true })
}

// noteIfTask adds what a task's call did to the text of the step. Any other
// call is part of a larger operation, which adds its own text.
func noteIfTask(in Scope, format string, args ...any) {
	if t, isTask := in.(*Task); isTask {
		t.s.Note(format, args...)
	}
}
