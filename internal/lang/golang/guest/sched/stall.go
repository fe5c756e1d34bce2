package sched

import (
	"slices"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// A stall is a series of moves of the clock that overtake tasks. A run has at most one.
//
// Its first move may come at any time. A task that could go on at one of its moves is held up,
// which means that it takes no step from the first move to the last. So all other tasks have to
// come to rest between two moves, and the stall is over once a task that is held up has moved.
//
// A stall settles no task (see channel.go). One that stands before a wait may be held up just
// there, and so is not yet in the queue.
type stall struct {
	began  int32 // the step of its first move, or 0
	latest int32 // and of its last so far
	over   bool
	length int64
	held   []option      // those that it has overtaken
	rounds map[*site]int // how often it has gone on to a deadline that was set there

	// If the test has failed under the stall, and the run goes on to see whether worse follows.
	failed    bool
	message   planned.Span
	traceback []int32

	guardFired bool           // a guard has run out, and part of its time went to the stall
	fired      map[*site]bool // where the waits were set that have run out so far
	recurs     bool           // the stall has brought on another round of a ticker or loop
}

// stallCase tells the option of a stall from that of the clock. Neither has a task.
const stallCase = -4

func (o option) stalls() bool { return o.task == nil && o.kase == stallCase }

// guards reports whether a wait is there to end a hung test. No stall overtakes such a wait.
func guards(at *site, duration int64) bool { return at.inTest && duration >= shortestGuard }

// shortestGuard allows for the time that passes while a timeout is turned into a deadline and back, as in a context.
const shortestGuard = wire.Guard - 1000*microsecond

// movedInStall reports whether a task has taken a step since the stall began.
func (r *run) movedInStall(t *task) bool {
	return r.stall.began != 0 && t.steps > 0 && t.last > r.stall.began
}

// holdsUp returns the task that the stall can hold up so that an option is not taken, or nil.
// To keep two tasks from meeting it is enough to hold up either.
func (r *run) holdsUp(o option) *task {
	switch {
	case !r.movedInStall(o.task):
		return o.task
	case o.partner != nil && !r.movedInStall(o.partner) && !r.settled(o.partner):
		return o.partner
	}
	return nil
}

// mayBeLate reports whether it would show if a task came to its wait only after the clock has moved.
func (r *run) mayBeLate(t *task) bool {
	if r.movedInStall(t) || r.settled(t) {
		return false
	}
	shared := func(k channelCase) bool { return k.channel != nil && k.channel.timer == nil }
	return t.call.op == hook.ReadLock || slices.ContainsFunc(t.call.cases, shared)
}

// stallCouldCome reports whether the run may still stall, and has a deadline that a stall could pass.
func (r *run) stallCouldCome() bool {
	if proc.MaxStall == 0 || proc.booting || r.stall.over {
		return false
	}
	if r.stall.began != 0 {
		return true // a task that it has woken may yet set one
	}
	runs := func(m *timer) bool { return m.armed && m.bubble == nil && !m.guard }
	sleeps := func(t *task) bool {
		c := &t.call
		return c.op == hook.Sleep && t.bubble == nil && int64(c.n) > r.clock.now && !guards(c.site, int64(c.m))
	}
	return slices.ContainsFunc(r.timers, runs) || slices.ContainsFunc(r.live, sleeps)
}

// stallDeadline returns the time to which a stall would move the clock, where that deadline was set,
// and the first deadline of a guard. A timer counts even if nobody waits for it, as the task that is
// held up may be about to look. A guard does not count then; see passGuards.
func (r *run) stallDeadline() (next int64, at *site, guard int64) {
	next, guard = never, never
	visit := func(when int64, set *site, isGuard bool) {
		if isGuard {
			guard = min(guard, when)
		} else if when < next {
			next, at = when, set
		}
	}
	for _, t := range r.live {
		if t.bubble == nil && r.sleeps(t) && int64(t.call.n) > r.clock.now {
			visit(int64(t.call.n), t.call.site, guards(t.call.site, int64(t.call.m)))
		}
	}
	for _, m := range r.timers {
		if m.armed && m.bubble == nil && !m.full() && (!m.guard || r.watched(m)) {
			visit(m.when, m.site, m.guard)
		}
	}
	return next, at, guard
}

// watched reports whether a timer starts a function, or some task stands before its channel.
func (r *run) watched(m *timer) bool {
	return m.channel == nil || slices.ContainsFunc(r.live, func(t *task) bool {
		return slices.ContainsFunc(t.call.cases, func(k channelCase) bool { return k.channel == m.channel })
	})
}

// offersStall reports whether a stall can begin or go on, given the options of the tasks.
func (r *run) offersStall() bool {
	s := &r.stall
	if slices.ContainsFunc(s.held, func(o option) bool { return r.holdsUp(o) == nil }) {
		s.over = true
	}
	r.Steps[r.step].MayStall = r.stallCouldCome()
	if !r.Steps[r.step].MayStall || r.standstill.returned && !r.leaks() {
		return false
	}
	next, _, guard := r.stallDeadline()
	switch {
	case next >= guard || next-r.clock.now > proc.MaxStall-s.length:
		return false
	case len(r.options) > 0:
		return !slices.ContainsFunc(r.options, func(o option) bool { return r.holdsUp(o) == nil })
	}
	return r.idleBubble() == nil && r.clockMayMove() && slices.ContainsFunc(r.live, r.mayBeLate)
}

// stallRepeats reports whether the stall's next move is one more round of a ticker or a loop than
// the search tries. Such a stall could go on for ever, so the rest is left to samples.
func (r *run) stallRepeats() bool {
	_, at, _ := r.stallDeadline()
	if r.stall.rounds[at] < wire.StallRounds {
		return false
	}
	r.note(wire.StallRepeated, at)
	return true
}

// moveInStall takes the step of a stall.
func (r *run) moveInStall() {
	s := &r.stall
	next, at, _ := r.stallDeadline()
	r.recordHeld()
	if s.began == 0 {
		s.began, s.rounds = r.step, map[*site]int{}
	}
	s.latest = r.step
	s.rounds[at]++
	s.recurs = s.recurs || s.fired[at]
	s.length += next - r.clock.now
	r.Effects[r.step].Stall = s.length
	r.fold(uint64(s.length))
	r.sleepers = r.sleepers[:0] // a stall conflicts with every step
	r.passGuards(next)
	r.advanceTo(next)
	r.restartStandstill() // a test that is held up is not stuck
}

// recordHeld notes which options the stall overtakes, and which tasks a report is to name.
func (r *run) recordHeld() {
	from := len(r.Held)
	name := func(t *task) {
		if !slices.Contains(r.Held[from:], t.id) {
			r.Held = append(r.Held, t.id)
		}
	}
	for _, o := range r.overtaken {
		if !slices.Contains(r.stall.held, o) {
			r.stall.held = append(r.stall.held, o)
		}
		name(r.holdsUp(o))
	}
	for _, t := range r.live {
		if len(r.overtaken) == 0 && r.mayBeLate(t) {
			name(t)
		}
	}
	r.Effects[r.step].Held = since(r.Held, from)
}

// passGuards lets a stall go past the guards that nobody waits for. Most are left over from a
// select that has ended, and must not shield the rest of the test.
func (r *run) passGuards(next int64) {
	for _, m := range r.timers {
		if m.armed && m.guard && m.when <= next {
			m.armed, m.passed = false, true
		}
	}
}

// meetsPassedGuard reports whether a call waits for a guard that the stall has gone past. The
// stall has then overtaken a guard after all, so the run does not count.
func (c *call) meetsPassedGuard() bool {
	return slices.ContainsFunc(c.cases, func(k channelCase) bool {
		return k.channel != nil && k.channel.timer != nil && k.channel.timer.passed
	})
}

// endStall is called when the clock moves because nothing else can.
func (r *run) endStall() { r.stall.over = r.stall.began != 0 }

// noteRunOut is called when a timer or sleep runs out, with the place and the step that set it.
func (r *run) noteRunOut(at *site, set int32, guard bool) {
	s := &r.stall
	if proc.MaxStall == 0 {
		return
	}
	if s.fired == nil {
		s.fired = map[*site]bool{}
	}
	s.fired[at] = true
	s.guardFired = s.guardFired || guard && set < s.latest
}

func (f frame) testFile() bool {
	const suffix = "_test.go"
	return len(f.file) > len(suffix) && f.file[len(f.file)-len(suffix):] == suffix
}

// calledByTest reports whether a test file itself makes a call, if need be through the standard
// library or one of the common libraries of assertions, which wait on the test's behalf.
func calledByTest(frames []frame) bool {
	for _, f := range frames {
		asserts := hasPrefix(f.function, "github.com/stretchr/testify/") || hasPrefix(f.function, "github.com/onsi/gomega") ||
			hasPrefix(f.function, "gotest.tools/")
		if f.testFile() || !f.standard() && !asserts {
			return f.testFile()
		}
	}
	return false
}
