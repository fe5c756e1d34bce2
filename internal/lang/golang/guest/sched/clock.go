package sched

import (
	"slices"
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
)

// A clock is virtual time. It moves to the next deadline when no task can move, or in a stall.
type clock struct {
	now       int64
	epoch     int32 // how often everything has been at rest
	inBubbles int64 // how far the clocks of all bubbles have moved

	// See reading.go.
	readings int64   // how far they have put the time that is shown ahead of now
	lastRead int32   // the last step in which the user's code read the clock
	reader   *task   // the task of that step
	raced    bool    // two readings could have come in the other order
	face     *object // stands for the clock in footprints

	keptWaiting *task // see keepsClockWaiting
	hurried     bool  // time was made to pass for a task that may have been about to finish
}

const (
	never       = 1<<63 - 1
	microsecond = 1000

	// A loop that only polls and sleeps this briefly counts as spinning; see spin.go.
	// Otherwise the clock would creep to the next deadline in a million steps.
	briefSleep = 50 * microsecond
)

// A timer is a time.Timer or a time.Ticker.
type timer struct {
	p, target        unsafe.Pointer // the target is its channel or function
	channel          *object        // nil if it starts a function
	when, period     int64
	armed            bool
	guard            bool // see guards
	passed           bool // see passGuards
	armedAt, firedAt int32
	ticks            int
	slowed           bool
	early            bool
	bubble           *bubble
	site             *site

	sentAt  int32 // the step that put the value into its channel
	resetBy *task // the task whose Reset has made it run out at once

	owner *task // the one that armed it, of which its function becomes a child
	child int32
	task  *task // its function, while that is due and has not started
}

// eager reports whether a wait in a bubble, or outside any, may end at any step.
func eager(b *bubble) bool { return proc.AnyTimers && b == nil }

// full reports whether a timer's channel still has the last value that it was sent.
func (m *timer) full() bool {
	if m.channel == nil {
		return false
	}
	length, _, _ := channelState(m.target)
	return length > 0
}

// now returns the time on a bubble's clock, or on the one outside.
func (r *run) now(b *bubble) int64 {
	if b != nil {
		return b.now
	}
	return r.clock.now
}

func (r *run) deadline(t *task, duration int64) int64 {
	now := r.now(t.bubble)
	if duration >= never-now-microsecond {
		return never
	}
	if t.bubble == nil {
		duration = (duration + microsecond - 1) / microsecond * microsecond
	}
	return now + max(duration, 0)
}

// reach makes the clock show that a deadline has passed, if its wait has ended early.
func (r *run) reach(deadline int64, b *bubble) {
	if eager(b) {
		r.clock.now = max(r.clock.now, deadline)
	}
}

func (r *run) shown(at int64, b *bubble) int64 {
	if b != nil {
		return at
	}
	return at + r.clock.readings
}

// noteWait records that a task has begun a wait for some time.
func (r *run) noteWait(t *task, c *call) {
	if t.bubble != nil {
		return
	}
	if guards(c.site, int64(c.n)) {
		r.note(wire.SetGuard, c.site)
	} else if int64(c.n) > 0 {
		r.note(wire.SetDeadline, c.site)
	}
	r.setsDeadline = true
	r.useEarlyClock(t)
}

func (r *run) newTimer(t *task, c *call) {
	m := &timer{p: c.p, target: c.q, site: c.site}
	r.addTimer(m)
	r.arm(m, t, c)
}

func (r *run) addTimer(m *timer) {
	if r.object(m.p).timer, m.task, m.armedAt, m.sentAt = m, nil, 0, 0; m.armed {
		r.timers = append(r.timers, m)
	}
	if sends, _ := timerKind(m.p); sends {
		m.channel = r.object(m.target)
		m.channel.timer = m
	}
}

func (r *run) arm(m *timer, t *task, c *call) {
	r.noteWait(t, c)
	now := r.now(t.bubble)
	m.when, m.period = r.deadline(t, int64(c.n)), r.deadline(t, int64(c.m))-now
	m.owner, m.bubble, m.armedAt, m.resetBy = t, t.bubble, r.step, nil
	if c.op == hook.ResetTimer && m.when <= now && !proc.booting {
		m.resetBy = t
	}
	m.guard = t.bubble == nil && guards(c.site, int64(c.n))
	if m.channel == nil {
		t.children++
		m.child = t.children
	}
	if m.armed = m.when != never; m.armed && !slices.Contains(r.timers, m) {
		r.timers = append(r.timers, m)
	}
	if m.armed && (m.when <= now || eager(m.bubble) && m.channel == nil) {
		r.fire(m)
	}
}

// setTimer stops or resets a timer, and answers whether it was pending. Without a
// step of its own it cannot take back a function that is due, as the search would
// not see that the function might have come first.
func (r *run) setTimer(t *task, quietly bool) {
	m := r.object(t.call.p).timer
	if m == nil { // it was made and stopped while booting, or by the runtime
		return
	}
	proc.dirty = proc.dirty || m.early
	pending := m.armed || m.passed
	m.passed = false
	if _, drains := timerKind(m.p); drains && drain(m.target) {
		pending = true
	}
	if m.task != nil && !quietly {
		r.Waits[m.task.wait].Until, m.task.self.touched = r.step, r.step
		r.remove(m.task)
		pending = true
	}
	if t.answer, m.armed, m.task = 0, false, nil; pending {
		t.answer = 1
	}
	if t.call.op == hook.ResetTimer {
		r.arm(m, t, &t.call)
	}
}

// fire sends on a timer's channel, or makes a task of its function.
func (r *run) fire(m *timer) {
	proc.dirty = proc.dirty || m.early
	if m.firedAt = r.step; m.channel != nil {
		r.reach(m.when, m.bubble)
	}
	r.noteRunOut(m.site, m.armedAt, m.guard)
	if m.armed = m.period > 0; m.channel != nil {
		if !m.full() {
			m.sentAt = r.step
		}
		sendTime(m.p, r.shown(min(m.when, r.now(m.bubble)), m.bubble))
		if m.armed {
			r.dropTicks(m)
			m.when += m.period * (1 + max(r.now(m.bubble)-m.when, 0)/m.period)
		}
		return
	}
	if m.owner.early || m.early {
		m.owner, m.child = &task{early: true}, r.unusedTopPlace()
	}
	m.task = r.newTask(m.owner, m.child)
	r.name(m.task, proc.sites.ofFunction(m.target), m.site)
	r.arrive(m.task, call{op: hook.Fire, p: m.p, q: m.target, site: m.task.function, object: r.object(m.p), n: uint64(m.when)})
}

// dropTicks slows down a ticker that is too fast for a run ever to get past it. Go too drops ticks that come too fast.
func (r *run) dropTicks(m *timer) {
	const slowest = 100_000_000
	m.ticks++
	if m.ticks > wire.ExactTicks && m.bubble == nil && !proc.AnyTimers && (m.slowed || m.period <= briefSleep) {
		m.slowed, m.period, r.clock.hurried = true, min(2*m.period, slowest), true
		r.note(wire.DroppedTicks, m.site)
	}
}

// sleeps reports whether a task waits for the clock to come to the end of its sleep.
func (r *run) sleeps(t *task) bool {
	return t.call.op == hook.Sleep && t.call.n != never && !eager(t.bubble) && r.spinState(t) != spinsInVain
}

// eachDeadline visits what the clock of a bubble, or the one outside, could move to, and the step that set it.
func (r *run) eachDeadline(b *bubble, visit func(when int64, since int32, sleeps bool)) {
	polled := r.clock.keptWaiting != nil
	for _, t := range r.live {
		polled = polled || t.spin != nil
		if t.bubble == b && r.sleeps(t) {
			visit(int64(t.call.n), t.last, true)
		}
	}
	r.timers = slices.DeleteFunc(r.timers, func(m *timer) bool { return !m.armed && !proc.booting })
	for _, m := range r.timers {
		if !m.armed || m.bubble != b {
			continue
		}
		if m.channel == nil || len(r.waiting(m.channel, false)) > 0 || polled && !m.full() && !eager(b) {
			visit(m.when, m.armedAt, false)
		}
	}
}

func (r *run) nextDeadline(b *bubble) int64 {
	next := int64(never)
	r.eachDeadline(b, func(when int64, _ int32, _ bool) { next = min(next, when) })
	return next
}

// awaitsOldTimer reports whether something has been waiting since before a step for a deadline that is still to come.
func (r *run) awaitsOldTimer(step int32) (found bool) {
	r.eachDeadline(r.root.bubble, func(when int64, since int32, sleeps bool) {
		recurs := slices.ContainsFunc(r.timers, func(m *timer) bool { return m.when == when && m.period > 0 && m.firedAt >= step })
		found = found || since < step && (sleeps || !recurs)
	})
	return found
}

func (r *run) clockMayMove() bool {
	switch next := r.nextDeadline(nil); {
	case proc.booting && proc.entry != nil, r.standstill.returned && !r.leaks():
		return false
	case r.clock.keptWaiting != nil:
		return true
	case r.standstill.returned:
		return r.isInGrace(next) || len(r.dueFinalizers()) > 0
	default:
		return next != never || len(r.dueFinalizers()) > 0
	}
}

// isInGrace reports whether a deadline comes within the time that goroutines have to end after the test.
func (r *run) isInGrace(deadline int64) bool { return deadline-r.standstill.since <= wire.Grace }

// How a task that polls without end lets time pass.
const (
	firstPolls = wire.BusyPolls
	firstSteps = wire.BusySteps // if they are no polls
	laterPolls = 50
	pollTime   = 5_000_000 // what those polls take, in nanoseconds
)

// keepsClockWaiting reports whether a task has polled for so long that time must pass
// before it goes on. Otherwise a busy loop would hide all that follows a timer.
func (r *run) keepsClockWaiting(t *task) bool {
	if t.polls < firstPolls && t.busy < firstSteps || proc.AnyTimers || t.bubble != nil {
		return false
	}
	return t.readings > 0 && t.polls >= firstPolls || len(r.timers) > 0 || r.nextDeadline(nil) != never
}

// headStart returns what is left of a count when the clock moves. A task that has kept it waiting once soon does again.
func headStart(count, limit int) int {
	if count < limit-laterPolls {
		return 0
	}
	return limit - laterPolls
}

// moveClock lets time pass while no task can move.
func (r *run) moveClock() {
	if b := r.idleBubble(); b != nil {
		r.standstill.moves++
		r.moveBubbleClock(b)
		return
	}
	if r.startFinalizers() {
		return
	}
	next := r.nextDeadline(nil)
	if busy := r.clock.keptWaiting; busy != nil {
		// A sleep is there to let others work, so it may pass at once. A timeout is there for when they are stuck.
		next = r.clock.now + pollTime
		sleep, timeout := int64(never), int64(never)
		r.eachDeadline(nil, func(when int64, _ int32, sleeps bool) {
			if sleeps {
				sleep = min(sleep, when)
			} else {
				timeout = min(timeout, when)
			}
		})
		if next = min(next, timeout); sleep <= timeout && sleep != never {
			next = sleep
		}
		r.clock.hurried = r.clock.hurried || busy.polls < firstPolls
		r.note(wire.KeptClockWaiting, busy.call.site)
	}
	if r.clock.keptWaiting == nil && (r.root != nil && r.root.call.op != hook.Sleep || r.standstill.returned) {
		r.standstill.moves++
	}
	r.advanceTo(next)
}

func (r *run) advanceTo(next int64) {
	r.clock.now = max(r.clock.now, next)
	for _, t := range r.live {
		t.readings, t.polls, t.busy = 0, headStart(t.polls, firstPolls), headStart(t.busy, firstSteps)
	}
	r.fireDue(nil)
}

// fireDue fires the timers of a bubble, or those outside, whose deadlines have come.
func (r *run) fireDue(b *bubble) {
	for _, m := range r.timers {
		if m.armed && m.bubble == b && m.when <= r.now(b) {
			r.fire(m)
			if m.channel != nil {
				m.channel.changes++
			}
		}
	}
	for _, t := range r.live {
		// In real time, a task that a timer wakes races with whatever else is due then.
		if slices.ContainsFunc(t.call.cases, channelCase.readyAlone) {
			t.epoch = r.clock.epoch
		}
	}
}
