package sched

import (
	"slices"
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// A long stall excuses a failed assertion, and nothing else. This file tells what is part of
// such a failure from what is a fault of its own.

// goesOnAfterFailure reports whether a run goes on after its test has failed. A long stall excuses the
// failure but not a leak or a race that follows it, so both ways are tried. Once a test has
// given up with FailNow it has skipped its own tidying up, and nothing that follows counts.
func (r *run) goesOnAfterFailure(t *task, message string) bool {
	s := &r.stall
	switch {
	case s.began == 0 || calledFrom(t.g, "testing.(*common).FailNow"):
		return false
	case s.failed:
		return true
	}
	if r.note(wire.FailedInStall, proc.sites.unknown()); r.pick(planned.Pick{Of: 2}) == 0 {
		return false
	}
	s.failed, s.message, s.traceback = true, r.text(message), proc.sites.traceback(t.g)
	return true
}

func calledFrom(g unsafe.Pointer, name string) bool {
	pcs := make([]uintptr, deepest)
	return slices.ContainsFunc(framesOf(pcs[:callers(g, pcs)]), func(f frame) bool { return f.function == name })
}

// concludeStall puts the stall's length on the ending. If nothing worse has followed a failure
// under the stall, that failure is the ending. It is no worse that the test then blocks, unless a lock
// is the cause: it waits for something that it has just said it did not get. Nor is a leak, if the
// test gave up because a guard ran out.
func (r *run) concludeStall() {
	s := &r.stall
	r.Stall = 0
	for _, effect := range r.Effects {
		r.Stall = max(r.Stall, effect.Stall)
	}
	if r.End == wire.Panicked && r.panicIsTestsWord() {
		r.End = wire.Failed
	}
	if !s.failed {
		return
	}
	lockedOut := slices.ContainsFunc(r.live, func(t *task) bool { return r.blocker(t) != nil })
	blocks := (r.End == wire.Deadlock || r.End == wire.Stalled) && !lockedOut
	gaveUp := s.guardFired && (r.End == wire.Leaked || r.End == wire.Lingered)
	if r.End == wire.Returned || r.End == wire.Failed || blocks || gaveUp {
		r.End, r.Message, r.Traceback, r.Line = wire.Failed, s.message, s.traceback, 0
	}
}

// panicIsTestsWord reports whether a panic only says that the test did not expect the stall. That is so
// if it is in the test's own file, and the test had failed already, or a guard had run out, or a
// periodic job has run once too often for a test that was held up as long as a guard lasts.
func (r *run) panicIsTestsWord() bool {
	s := &r.stall
	if len(r.Traceback) == 0 || !proc.sites.all[r.Traceback[0]].user.testFile() {
		return false
	}
	return s.failed || s.guardFired || s.recurs && s.length >= shortestGuard
}
