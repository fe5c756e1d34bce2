package sched

import (
	"slices"
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/planned"
)

// A task spins if it comes back to a call with the same stack, and has written nothing
// else on the way: no memory that the race detector sees, and no shared object. Until
// something that it read changes, it would only go the same way round again.

// loop is what a task has done since it last made progress.
type loop struct {
	laps       []lap
	spin       []lap  // the round that it is about to repeat, if it spins
	stack      uint64 // a hash, as it came to its call
	progressed uint64 // how often
	locks      int    // that it holds
	busy       int    // steps since the clock moved
	polls      int    // those of them that changed nothing
	ranged     bool   // over a map, in an order that it can see
	reader
}

// A lap is a step that changed nothing.
type lap struct {
	call
	kase    int32
	stack   uint64
	locks   int
	failed  bool // to take a lock
	version uint64
}

const (
	maxLaps       = 128
	maxStackWords = 4096
)

func (l *loop) progress() {
	l.laps, l.spin, l.progressed, l.ranged = l.laps[:0], nil, l.progressed+1, false
}

// findSpin reports whether a task that has come to a call spins.
func (l *loop) findSpin(c *call, frame unsafe.Pointer) bool {
	if l.spin, l.stack = nil, 0; len(l.laps) == 0 {
		return false
	}
	words := (stackTop() - uintptr(frame)) / 8
	if words > maxStackWords {
		return false
	}
	for _, word := range unsafe.Slice((*uint64)(frame), words) {
		l.stack = (l.stack^word)*0x9e3779b97f4a7c15 + l.stack>>32
	}
	// The first round may have left old values in the stack, so only a later one counts.
	for i := len(l.laps) - 1; 2*i >= len(l.laps); i-- {
		if l.laps[i].stack == l.stack && l.laps[i].site == c.site && l.laps[i].object == c.object {
			l.spin = l.laps[i:]
			return true
		}
	}
	return false
}

// noteLap keeps track of whether a step changes anything. Its uses are in r.uses.
func (r *run) noteLap(o option) {
	t := o.task
	switch t.call.op {
	case hook.Lock, hook.Unlock, hook.TryLock, hook.ReadLock, hook.ReadUnlock, hook.TryReadLock,
		hook.WriteAsk, hook.WriteLock, hook.WriteUnlock, hook.TryWriteLock:
	case hook.Sleep:
		if !eager(t.bubble) && (t.bubble != nil || int64(t.call.m) > briefSleep) {
			t.progress()
			return
		}
		t.polls++
	case hook.Start, hook.CondWake, hook.BubbleRun, hook.BubbleWait:
		t.progress()
		return
	default:
		if slices.ContainsFunc(r.uses, func(u use) bool { return u.mode != planned.Read }) {
			for _, u := range r.uses {
				u.object.changes++
			}
			if t.progress(); o.partner != nil {
				o.partner.progress()
			}
			return
		}
		t.polls++
	}
	if len(t.laps) == maxLaps {
		t.laps = t.laps[:0]
	}
	l := lap{call: t.call, kase: o.kase, stack: t.stack, locks: t.locks, failed: t.call.changesNothing()}
	l.version = l.currentVersion()
	t.laps, t.spin = append(t.laps, l), nil
}

func (o *object) version(strict bool) uint64 {
	switch {
	case o == nil:
		return 0
	case strict:
		return o.writes + o.second.version(true)
	}
	return o.changes + o.second.version(false)
}

// currentVersion is a number that grows when what a lap has read changes.
func (l *lap) currentVersion() uint64 {
	version := l.object.version(l.failed)
	for _, k := range l.cases {
		version += k.channel.version(false)
	}
	return version
}

// mayDiffer reports whether a lap could go another way if it were repeated now.
func (l *lap) mayDiffer() bool {
	tries := l.op == hook.TryLock || l.op == hook.TryReadLock || l.op == hook.TryWriteLock
	return l.currentVersion() != l.version || tries && l.changesNothing() != l.failed
}

type spinState uint8

const (
	movesOn            spinState = iota
	spinsInVain                  // it waits for a change
	spinsPastReadyCase           // its select must take another case than last time
)

func (r *run) spinState(t *task) spinState {
	if t.spin == nil || slices.ContainsFunc(t.spin, func(l lap) bool { return l.mayDiffer() }) {
		return movesOn
	}
	for i := range t.spin {
		switch l := &t.spin[i]; {
		case !r.hasOtherCase(t, l):
		case i == 0:
			return spinsPastReadyCase
		default:
			return movesOn
		}
	}
	if slices.ContainsFunc(t.spin, func(l lap) bool { return l.locks < t.locks }) || t.call.op == hook.WriteLock {
		return movesOn // it must not keep others from a lock while it waits
	}
	return spinsInVain
}

func (r *run) hasOtherCase(t *task, l *lap) bool {
	for i, k := range l.cases {
		if int32(i) == l.kase || k.channel == nil {
			continue
		}
		met := !k.channel.buffered() && slices.ContainsFunc(r.waiting(k.channel, !k.send), func(w waiter) bool { return w.task != t })
		if met || k.readyAlone() {
			return true
		}
	}
	return false
}
