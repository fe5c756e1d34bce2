package sim

// call makes a call on an object. A task ends its step first, and its history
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
	if t := in.task(); t != nil {
		t.Shield(body)
	} else {
		body()
	}
}

// tell says what a task's call did. A call with the scheduler is a part of
// something larger, which speaks for itself.
func tell(in Scope, format string, args ...any) {
	if t := in.task(); t != nil {
		t.s.Note(format, args...)
	}
}
