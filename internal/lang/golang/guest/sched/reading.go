package sched

import (
	"slices"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/memory"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// This file is about reading the clock. Outside synctest, each reading is a nanosecond later
// than the last, as code that measures or orders events expects. The durations of timers are
// rounded up to a microsecond, so that this does not decide which of two is first.

// A reader is what a task has done with the clock.
type reader struct {
	readings int   // since the clock last moved
	readAt   int32 // the last step in which the user's code read it
	timed    bool  // that was done twice in that step
	pause    int64 // how long it last had to sleep for reading too often
}

// readClock returns the time in nanoseconds since 1970.
func (r *run) readClock(t *task, at *site) int64 {
	setsTimeout := at.user.file == "" && hasPrefix(at.callee, "testing.") // as each run does first
	if at.class != ignored && !setsTimeout {
		r.needs(wire.Times)
		r.seeEarlyClock(t)
	}
	if t.bubble != nil {
		return t.bubble.now
	}
	if at.class == ignored {
		return r.shown(r.clock.now, nil)
	}
	if t.readings++; t.readings > wire.MaxReadings {
		r.letTimePass(t, at)
	}
	r.clock.readings++
	if at.class == visible {
		r.note(wire.ReadClock, at)
		r.orderReading(t, at)
		r.chargeForWork(t)
	} else if !hasPrefix(at.callee, "testing.") && !hasPrefix(at.callee, "context.") {
		r.note(wire.ReadDate, at)
	}
	return r.shown(r.clock.now, nil)
}

// letTimePass makes a task sleep that reads the clock again and again, as one does that waits in a
// loop for some time to come. Timers then fire as the readings pass their deadlines.
func (r *run) letTimePass(t *task, at *site) {
	const shortest, longest = 50 * microsecond, 1000 * microsecond
	t.pause, t.readings = min(max(2*t.pause, shortest), longest), 0
	r.note(wire.WaitedOnClock, at)
	sleep := call{op: hook.Sleep, n: uint64(t.pause), site: at}
	r.complete(t, &sleep)
	r.arrive(t, sleep)
	switchTo(proc.controller)
}

// chargeForWork makes a microsecond pass when a task reads the clock a second time within a step. It
// is timing a computation, and ordinary code takes a result of zero to mean that nothing was measured.
func (r *run) chargeForWork(t *task) {
	if t.readAt != r.step {
		t.readAt, t.timed = r.step, false
	} else if !t.timed {
		t.timed = true
		r.clock.readings += microsecond
	}
}

// orderReading deals with the order in which tasks read the clock. To search it is costly, and most
// programs have one order only. So a search without stalls merely notes that two readings
// could have been the other way round, and in one with stalls all readings conflict.
//
// A hash of memory does not say which steps follow which. So a run that merges notes any two tasks that read the clock.
func (r *run) orderReading(t *task, at *site) {
	c := &r.clock
	if proc.booting || c.lastRead == r.step {
		return
	}
	if !c.raced && c.lastRead > r.barrier && (r.merges() && c.reader != t || !r.follows(c.lastRead)) {
		c.raced = true
		r.note(wire.RacedToClock, at)
	}
	c.lastRead, c.reader = r.step, t
	if proc.MaxStall != 0 {
		r.useClock(t)
	}
}

// relateToClock adds to a state which task has read the clock, for as long as a reading by another is yet to be noted.
func (r *run) relateToClock(h *hasher) {
	c := &r.clock
	if proc.MaxStall != 0 || c.raced || c.lastRead <= r.barrier {
		return
	}
	h.Note(memory.FixedSpot(0), readClock)
	r.relate(h, c.reader, readClock, memory.FixedSpot(0))
}

// seeEarlyClock is called when a task learns the time. If waits may end early, that depends on which of them have.
func (r *run) seeEarlyClock(t *task) {
	if eager(t.bubble) {
		r.Needs |= wire.EarlyClock
		r.useEarlyClock(t)
	}
}

// useEarlyClock is called when a task reads the clock, sets a deadline by it, or moves it by ending a wait early.
func (r *run) useEarlyClock(t *task) {
	if eager(t.bubble) && proc.Points&wire.EarlyClock != 0 && !proc.booting {
		r.useClock(t)
	}
}

// useTimerCase is called when a task takes a case, which may be that of a timer.
func (r *run) useTimerCase(t *task, k channelCase) {
	switch {
	case k.channel.timer == nil:
	case k.value != (memory.Value{}):
		r.seeEarlyClock(t)
	default:
		r.useEarlyClock(t)
	}
}

// useClock makes the step being taken conflict with all others that call it.
func (r *run) useClock(t *task) {
	c := &r.clock
	if c.face == nil {
		c.face = r.newObject(nil)
	}
	if c.face.touched == r.step {
		return
	}
	r.sleepers = r.sleepers[:0] // any of them may be about to read the clock too
	reading := use{object: c.face, mode: planned.Write, rivals: writes}
	if r.stretch.active {
		r.stretch.use(reading)
		return
	}
	r.access(reading)
	// Nobody could tell before the step that it would read the clock. So its wait comes to want it only now.
	wait, from := &r.Waits[t.wait], len(r.Wants)
	r.Wants = append(r.Wants, planned.In(r.Wants, wait.Wants)...)
	r.Wants = append(r.Wants, planned.Want{Object: c.face.id, Case: t.took, Kind: writes})
	wait.Wants = since(r.Wants, from)
}

// follows reports whether the step being taken must come after an earlier one.
func (r *run) follows(earlier int32) bool {
	needed := make([]bool, r.step-earlier)
	need := func(steps []int32) {
		for _, step := range steps {
			if step >= earlier {
				needed[step-earlier] = true
			}
		}
	}
	need(r.After[r.after:])
	for step := r.step - 1; step > earlier; step-- {
		if needed[step-earlier] {
			need(planned.In(r.After, r.Steps[step].After))
		}
	}
	return needed[0]
}

// couldShow reports whether a number is near a time that the clock has shown, in one of the units of package time.
func (c *clock) couldShow(n uint64) bool {
	const day = 24 * 3600 * 1e9
	return slices.ContainsFunc([]uint64{1, 1e3, 1e6, 1e9}, func(unit uint64) bool {
		return n >= uint64(proc.Start)/unit && n <= (uint64(c.now)+day)/unit
	})
}
