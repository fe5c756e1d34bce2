package sched

import (
	"slices"
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
)

// A clock is virtual time. It moves when no task can, to the next deadline.
type clock struct {
	now   int64
	epoch int32 // how often everything has been at rest

	// Outside synctest, each reading is a nanosecond later than the last, as code that
	// measures or orders events expects. Durations are rounded up to a microsecond, so
	// that this does not decide which of two timers is first.
	readings int64

	keptWaiting *task // see keepsClockWaiting
	hurried     bool  // time was made to pass for a task that may have been about to finish
}

const (
	// 17 June 2026, 10:24:36.437 UTC. At a round time, a program's whole seconds, days and years would all begin at once.
	startOfTime = 1781691876_437 * 1e6
	never       = 1<<63 - 1
	microsecond = 1000
)

// couldShow reports whether a number is near a time that the clock has shown, in one of the units of package time.
func (c *clock) couldShow(n uint64) bool {
	const day = 24 * 3600 * 1e9
	return slices.ContainsFunc([]uint64{1, 1e3, 1e6, 1e9}, func(unit uint64) bool {
		return n >= startOfTime/unit && n <= (uint64(c.now)+day)/unit
	})
}

// A timer is a time.Timer or a time.Ticker.
type timer struct {
	p, target        unsafe.Pointer // the target is its channel or function
	channel          *object        // nil if it starts a function
	when, period     int64
	eager            bool // it may fire at any step
	armed            bool
	armedAt, firedAt int32
	ticks            int
	slowed           bool
	early            bool
	bubble           *bubble
	site             *site

	owner *task // the one that armed it, of which its function becomes a child
	child int32
	task  *task // its function, while that is due and has not started
}

func (r *run) deadline(t *task, duration int64) int64 {
	if duration >= never-r.clock.now-microsecond {
		return never
	}
	if t.bubble == nil {
		duration = (duration + microsecond - 1) / microsecond * microsecond
	}
	return r.clock.now + max(duration, 0)
}

// eager reports whether a wait may end at any step, and not only when the clock comes to its deadline.
func (t *task) eager(duration int64) bool {
	return proc.AnyTimers || t.bubble == nil && duration <= wire.Instant
}

// reach makes the clock show that a deadline has passed. A wait that is too short to
// order anything must not move the deadlines of others, so it shows only in readings.
func (r *run) reach(deadline int64) {
	if proc.AnyTimers {
		r.clock.now = max(r.clock.now, deadline)
	} else {
		r.clock.readings += max(deadline-r.clock.now, 0)
	}
}

func (r *run) shown(at int64, b *bubble) int64 {
	if b != nil {
		return at + b.offset
	}
	return at + r.clock.readings
}

func (r *run) readClock(t *task, at *site) int64 {
	const impatient = 1000 // readings by one task while time stands still
	if t.bubble == nil {
		if t.readings++; t.readings > impatient {
			r.clock.readings += microsecond // it may be waiting in a loop that has no step
		}
		if r.clock.readings++; at.class == visible {
			r.note(wire.ReadClock, at)
		}
	}
	return r.shown(r.clock.now, t.bubble)
}

func (r *run) newTimer(t *task, c *call) {
	m := &timer{p: c.p, target: c.q, site: c.site}
	r.note(wire.SetTimer, c.site)
	r.addTimer(m)
	r.arm(m, t, c)
}

func (r *run) addTimer(m *timer) {
	if r.object(m.p).timer, m.task, m.armedAt = m, nil, 0; m.armed {
		r.timers = append(r.timers, m)
	}
	if sends, _ := timerKind(m.p); sends {
		m.channel = r.object(m.target)
		m.channel.timer = m
	}
}

func (r *run) arm(m *timer, t *task, c *call) {
	m.when, m.period, m.armedAt, m.bubble = r.deadline(t, int64(c.n)), r.deadline(t, int64(c.m))-r.clock.now, r.step, t.bubble
	if m.owner, m.eager = t, t.eager(int64(c.n)); m.channel == nil {
		t.children++
		m.child = t.children
	}
	if m.armed = m.when != never; m.armed && !slices.Contains(r.timers, m) {
		r.timers = append(r.timers, m)
	}
	if m.armed && (m.when <= r.clock.now || m.eager && m.channel == nil) {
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
	pending := m.armed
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
	if m.firedAt, m.eager = r.step, proc.AnyTimers; m.channel != nil { // only a ticker's first tick is eager, or it would never let a run end
		r.reach(m.when)
	}
	if m.armed = m.period > 0; m.channel != nil {
		sendTime(m.p, r.shown(min(m.when, r.clock.now), m.bubble))
		if m.armed {
			r.dropTicks(m)
			m.when += m.period * (1 + max(r.clock.now-m.when, 0)/m.period)
		}
		return
	}
	if m.owner.early || m.early {
		m.owner, m.child = &task{early: true}, int32(len(proc.early.tasks)+2+len(r.Tasks))
	}
	m.task = r.newTask(m.owner, m.child)
	r.name(m.task, proc.sites.ofFunction(m.target), m.site)
	r.arrive(m.task, call{op: hook.Fire, p: m.p, q: m.target, site: m.task.function, object: r.object(m.p), n: uint64(m.when)})
}

// dropTicks slows down a ticker that is too fast for a run ever to get past it. Go too drops ticks that come too fast.
func (r *run) dropTicks(m *timer) {
	const exactTicks, slowest = 100, 100_000_000
	if m.ticks++; m.ticks > exactTicks && m.bubble == nil && !proc.AnyTimers && (m.slowed || m.period <= wire.Instant) {
		m.slowed, m.period, r.clock.hurried = true, min(2*m.period, slowest), true
		r.note(wire.KeptClockWaiting, m.site)
	}
}

// eachDeadline visits what the clock could move to, and the step that set it.
func (r *run) eachDeadline(visit func(when int64, since int32, sleeps bool)) {
	polled := r.clock.keptWaiting != nil
	for _, t := range r.live {
		if polled = polled || t.spin != nil; t.call.op == hook.Sleep && t.call.n != never && !t.eager(int64(t.call.m)) {
			visit(int64(t.call.n), t.last, true)
		}
	}
	r.timers = slices.DeleteFunc(r.timers, func(m *timer) bool { return !m.armed && !proc.booting })
	for _, m := range r.timers {
		if m.armed && (m.channel == nil || len(r.waiting(m.channel, false)) > 0 || polled && !(channelCase{m.target, m.channel, false}).readyAlone()) {
			visit(m.when, m.armedAt, false)
		}
	}
}

func (r *run) nextDeadline() int64 {
	next := int64(never)
	r.eachDeadline(func(when int64, _ int32, _ bool) { next = min(next, when) })
	return next
}

// awaitsOldTimer reports whether something has been waiting since before a step for a deadline that is still to come.
func (r *run) awaitsOldTimer(step int32) (found bool) {
	r.eachDeadline(func(when int64, since int32, sleeps bool) {
		recurs := slices.ContainsFunc(r.timers, func(m *timer) bool { return m.when == when && m.period > 0 && m.firedAt >= step })
		found = found || since < step && (sleeps || !recurs)
	})
	return found
}

func (r *run) clockMayMove() bool {
	switch next := r.nextDeadline(); {
	case proc.booting && proc.entry != nil, r.stall.returned && !r.leaks():
		return false
	case r.clock.keptWaiting != nil:
		return true
	case r.stall.returned:
		return next-r.stall.since <= wire.Grace
	default:
		return next != never
	}
}

// How a task that polls without end lets time pass.
const (
	firstPolls = 200
	firstSteps = 1500 // if they are no polls
	laterPolls = 50
	pollTime   = 5_000_000 // what those polls take, in nanoseconds
)

// keepsClockWaiting reports whether a task has polled for so long that time must pass
// before it goes on. Otherwise a busy loop would hide all that follows a timer.
func (r *run) keepsClockWaiting(t *task) bool {
	return (t.polls >= firstPolls || t.busy >= firstSteps) && !proc.AnyTimers && (t.readings > 0 && t.polls >= firstPolls || len(r.timers) > 0 || r.nextDeadline() != never)
}

// headStart returns what is left of a count when the clock moves. A task that has kept it waiting once soon does again.
func headStart(count, limit int) int {
	if count < limit-laterPolls {
		return 0
	}
	return limit - laterPolls
}

func (r *run) moveClock() {
	next := r.nextDeadline()
	if busy := r.clock.keptWaiting; busy != nil {
		// A sleep is there to let others work, so it may pass at once. A timeout is there for when they are stuck.
		next = r.clock.now + pollTime
		sleep, timeout := int64(never), int64(never)
		r.eachDeadline(func(when int64, _ int32, sleeps bool) {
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
	r.clock.now = max(r.clock.now, next)
	if r.clock.keptWaiting == nil && (r.root != nil && r.root.call.op != hook.Sleep || r.stall.returned) {
		r.stall.moves++
	}
	for _, m := range r.timers {
		if m.armed && m.when <= r.clock.now {
			r.fire(m)
			if m.channel != nil {
				m.channel.changes++
			}
		}
	}
	for _, t := range r.live {
		t.readings, t.polls, t.busy = 0, headStart(t.polls, firstPolls), headStart(t.busy, firstSteps)
		// In real time, a task that a timer wakes races with whatever else is due then.
		if slices.ContainsFunc(t.call.cases, channelCase.readyAlone) {
			t.epoch = r.clock.epoch
		}
	}
}
