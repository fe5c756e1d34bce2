package sched

import (
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/memory"
	"github.com/ravel/ravel/internal/planned"
)

// This file adds to a state what the scheduler knows of the objects that the program can still use. See state.go.

// The things that go with the spot of an object, or have no place in memory.
const (
	besideSecond = 1 + iota
	besideWaiters
	besideTimer
	besidePool
	unusedTimers
	firstOwnObject
)

// The roles that a task can have at a spot.
const (
	holdsLock = iota
	asksForLock
	changedShared
	sharedStepless
	usedPool
	heldUp
	putItem
	resetTimer
	foundRunOut
	readClock
)

// noteObjects lists the objects that the search has heard of, and adds the state of all.
func (r *run) noteObjects(h *hasher) {
	h.named = h.named[:0]
	own := [...]*object{r.files, r.stdout, r.goroutines, r.clock.face, r.stretch.memory, r.stretch.boundary, r.objects[nil]}
	for i, o := range own {
		h.list(o, memory.FixedSpot(firstOwnObject+i))
	}
	for _, o := range r.spare[:r.used] {
		if o.p == nil {
			continue
		}
		if o.timer != nil && o.timer.p == o.p {
			r.noteTimer(h, o.timer)
		}
		if spot, reachable := h.Locate(o.p); reachable {
			r.noteObject(h, o, spot)
		}
	}
}

// list passes over an object that no step has used and no task has waited for. The standard library has many, and only in
// the first run of a process, in which it fills its caches.
func (h *hasher) list(o *object, spot memory.Spot) {
	if o != nil && (o.touched != 0 || o.wanted) {
		h.named = append(h.named, namedObject{id: o.id, spot: spot})
		h.Note(spot, 0)
	}
}

func (r *run) noteObject(h *hasher, o *object, spot memory.Spot) {
	h.list(o, spot)
	h.list(o.second, spot.Beside(besideSecond))
	r.relate(h, o.holder, holdsLock, spot)
	r.relate(h, o.asker, asksForLock, spot)
	if o.cancelled {
		h.Note(spot, 1)
	}
	if meetsExactly() && o.timer != nil && o.timer.resetBy != nil {
		h.Note(spot, 2)
		r.relate(h, o.timer.resetBy, resetTimer, spot)
	}
	if o.bubble != nil && o.counter() != 0 {
		h.Note(spot, uint64(o.bubble.id))
	}
	if o.waiters != nil {
		for _, block := range o.waiters.blocks {
			h.Attach(unsafe.Pointer(block), spot.Beside(besideWaiters))
		}
	}
	if o.second != nil && o.second.sharing != (sharing{}) {
		r.noteSharing(h, o, spot.Beside(besideSecond))
	}
}

func (r *run) noteSharing(h *hasher, o *object, spot memory.Spot) {
	s := &o.second.sharing
	r.relate(h, s.writers.first, changedShared, spot)
	r.relate(h, s.stepless.first, sharedStepless, spot)
	h.Note(spot, planned.Mix(s.writers.number(), s.stepless.number()))
}

// number returns 0, 1 or 2, which stands for more.
func (u users) number() uint64 {
	switch {
	case u.several:
		return 2
	case u.first != nil:
		return 1
	}
	return 0
}

// noteTimer adds a timer that is still to fire. One that nothing leads to is a deadline to which a stall can go.
func (r *run) noteTimer(h *hasher, m *timer) {
	if !m.armed && !m.passed {
		return
	}
	state := planned.Mix(uint64(m.bubble.identity()), bitsOf(m.armed, m.guard, m.full(), m.slowed, r.setBeforeStall(m.guard, m.armedAt)))
	if m.armed {
		state = planned.Mix(planned.Mix(state, m.site.identity), planned.Mix(uint64(r.timeLeft(m.when, m.bubble)), uint64(m.period)))
	}
	at := m.p
	if m.channel != nil {
		at = m.target
	}
	if spot, reachable := h.Locate(at); reachable {
		h.Note(spot.Beside(besideTimer), state)
	} else if m.armed && proc.MaxStall != 0 && !m.guard && !m.full() {
		h.Note(memory.FixedSpot(unusedTimers), state)
	}
}

func bitsOf(flags ...bool) (bits uint64) {
	for i, flag := range flags {
		if flag {
			bits |= 1 << i
		}
	}
	return bits
}

func (r *run) isLive(t *task) bool { return t != nil && t.index < len(r.live) && r.live[t.index] == t }

func (r *run) relate(h *hasher, t *task, role uint64, spot memory.Spot) {
	if r.isLive(t) {
		h.Relate(t.index, role, spot)
	}
}

// relateTasks adds how tasks stand to time, to pools and to a stall.
func (r *run) relateTasks(h *hasher) {
	r.relateToTimers(h)
	r.relateToClock(h)
	for p, pool := range r.pools {
		spot, reachable := h.Locate(p)
		if !reachable {
			continue
		}
		spot = spot.Beside(besidePool)
		h.Note(spot, uint64(len(pool.items)))
		r.relate(h, pool.user, usedPool, spot)
		for i, item := range pool.items {
			for _, t := range r.live {
				if t.place == item.place {
					r.relate(h, t, planned.Mix(putItem, uint64(i)), spot)
				}
			}
		}
	}
	for _, o := range r.stall.held {
		if r.stall.over {
			break
		}
		partner := memory.FixedSpot(0)
		if r.isLive(o.partner) {
			partner = memory.TaskSpot(o.partner.index)
		}
		r.relate(h, o.task, planned.Mix(heldUp, uint64(o.kase)<<32^uint64(o.partnerCase)), partner)
	}
}
