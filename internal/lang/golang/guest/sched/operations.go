package sched

import (
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// This file says of each operation when it can go ahead, what it depends on, and what
// the scheduler must keep track of. Channels and timers have files of their own.

func (o *object) locked() bool    { return *(*int32)(o.p)&1 != 0 }
func (o *object) readers() int32  { return *(*int32)(o.p) } // negative while a writer holds the lock
func (o *object) counter() int32  { return int32(*(*uint64)(o.p) >> 32) }
func (o *object) hasWriter() bool { return o.asker != nil || o.readers() < 0 }

func (o *object) notified(ticket uint32) bool { return int32(ticket-*(*uint32)(o.p)) < 0 }

// holds reports whether an atomic variable has the value that a call names.
func (c *call) holds() bool {
	if c.m == 4 {
		return *(*uint32)(c.p) == uint32(c.n)
	}
	return *(*uint64)(c.p) == c.n
}

// ready reports whether a call that is no channel operation can go ahead.
func (r *run) ready(t *task, c *call) bool {
	switch o := c.object; c.op {
	case hook.Lock, hook.Once:
		return !o.locked()
	case hook.ReadLock, hook.WriteAsk:
		return t.admitted || !o.hasWriter()
	case hook.WriteLock:
		return o.readers() == 0 && o.admitted == 0
	case hook.CondWake:
		return o.notified(uint32(c.n))
	case hook.GroupWait:
		return o.counter() == 0
	case hook.WriteFile:
		return c.mayGetFileLock()
	case hook.Sleep:
		return int64(c.n) <= r.now(t.bubble) || eager(t.bubble) && c.n != never
	case hook.IO:
		return c.ioReady()
	case hook.BubbleRun:
		return (*bubble)(c.q).live == 0
	case hook.BubbleWait:
		return false // until nothing else can move
	}
	return true
}

// changesNothing reports whether a call would fail, or find its work done.
func (c *call) changesNothing() bool {
	switch o := c.object; c.op {
	case hook.TryLock:
		return o.locked()
	case hook.TryReadLock:
		return o.hasWriter()
	case hook.TryWriteLock:
		return o.asker != nil || o.readers() != 0 || o.admitted != 0
	case hook.Once:
		return *(*uint32)(c.q) != 0
	case hook.Swap:
		return c.holds()
	case hook.CompareAndSwap:
		return !c.holds()
	case hook.Cancel:
		_, _, closed := channelState(c.p)
		return closed
	}
	return false
}

// A rule says how an operation uses its object.
type rule struct {
	kind   planned.Kinds // what it is to others
	mode   planned.Mode
	rivals planned.Kinds
}

func ruleOf(op hook.Op) rule {
	switch op {
	case hook.Close, hook.Cancel:
		return rule{closes, planned.Write, sends | closes | pollsToReceive}
	case hook.StopTimer, hook.ResetTimer, hook.Fire:
		return rule{closes, planned.Write, anyKind}
	case hook.Len:
		return rule{measures, planned.Read, sends | receives}
	case hook.ContextErr:
		return rule{pollsToReceive, planned.Read, closes}
	case hook.Lock:
		return rule{acquires, planned.Write, acquires | tries | releases}
	case hook.WriteAsk, hook.Once:
		return rule{acquires, planned.Write, acquires | shares | tries}
	case hook.Unlock, hook.WriteUnlock:
		return rule{releases, planned.Write, tries | releases}
	case hook.TryLock, hook.TryWriteLock:
		return rule{tries, planned.Write, anyKind}
	case hook.ReadLock:
		return rule{shares, planned.Read, acquires | tries}
	case hook.TryReadLock:
		return rule{tries, planned.Read, acquires | tries | releases}
	case hook.ReadUnlock:
		return rule{shares, planned.Count, tries}
	case hook.WriteLock:
		return rule{writes, planned.Write, tries}
	case hook.GroupAdd, hook.Birth, hook.End:
		return rule{writes, planned.Count, reads}
	case hook.GroupWait, hook.Load, hook.MapRead, hook.ReadFile, hook.TestLog, hook.SharedRead, hook.CountGoroutines:
		return rule{reads, planned.Read, writes}
	}
	return rule{writes, planned.Write, reads | writes}
}

// usesOf appends the accesses that an option would make.
func (r *run) usesOf(o option, uses []use) []use {
	c := &o.task.call
	if c.cases != nil {
		return r.channelUses(o, r.meetingUses(o, uses))
	}
	if c.op == hook.IO {
		return r.ioUses(c, uses)
	}
	if c.object == nil || c.op == hook.CondWake {
		return uses
	}
	if parent := r.parentContext(c); parent != nil {
		uses = append(uses, use{object: parent, mode: planned.Read, rivals: closes})
	}
	if u, _, ok := r.openFileUse(c); ok {
		uses = append(uses, u)
	}
	rule := ruleOf(c.op)
	u := use{object: c.object, mode: rule.mode, rivals: rule.rivals}
	switch c.op {
	case hook.TryLock, hook.Swap, hook.CompareAndSwap, hook.Once, hook.Cancel:
		if c.changesNothing() {
			u.mode, u.rivals = planned.Read, writes|releases
		}
	case hook.GroupAdd:
		if u.delta = int32(c.n); u.delta < 0 {
			u.rivals = 0 // no Wait can return before it
		}
	case hook.ReadLock, hook.TryReadLock:
		if !c.changesNothing() {
			uses = append(uses, use{object: r.secondOf(c.object), mode: planned.Count, rivals: tries})
		}
	case hook.ReadUnlock, hook.WriteLock:
		u.object = r.secondOf(c.object)
	case hook.Len, hook.TryWriteLock, hook.StopTimer, hook.ResetTimer:
		if c.changesNothing() {
			u.mode = planned.Read
		}
		uses = append(uses, use{r.secondOf(c.object), u.mode, u.rivals, 0})
	}
	return append(uses, u)
}

// parentContext returns the parent of a context that a call cancels. The context then
// leaves its parent, so if that is cancelled later, no step shows that the two conflict.
func (r *run) parentContext(c *call) *object {
	if c.op != hook.Cancel || c.q == nil {
		return nil
	}
	return r.object(c.q)
}

// watchedCase is the case of a want that is not the call's own: a change to the object ends a spin.
const watchedCase = -2

func (r *run) addWants(c *call, own bool) {
	if c.op == hook.IO {
		r.addIOWants(c)
	}
	r.addChannelWants(c, own)
	if own {
		r.addMeetingWants(c)
	}
	if c.object == nil || c.op == hook.CondWake {
		return
	}
	want := planned.Want{Object: c.object.id, Kind: ruleOf(c.op).kind}
	if c.op == hook.GroupAdd && int32(c.n) < 0 {
		want.Kind = 0
	}
	if !own {
		want.Kind, want.Case = 0, watchedCase
	}
	r.Wants = append(r.Wants, want)
	if u, kind, ok := r.openFileUse(c); ok && own {
		r.Wants = append(r.Wants, planned.Want{Object: u.object.id, Kind: kind})
	}
	if parent := r.parentContext(c); parent != nil && own {
		r.Wants = append(r.Wants, planned.Want{Object: parent.id, Kind: pollsToReceive})
	}
	switch c.op {
	case hook.Len, hook.StopTimer, hook.ResetTimer, hook.ReadLock, hook.ReadUnlock, hook.TryReadLock, hook.WriteLock, hook.TryWriteLock:
		want.Object = r.secondOf(c.object).id
		r.Wants = append(r.Wants, want)
	}
}

// apply does the scheduler's part of a task's call, just before Go's own code does the rest.
func (r *run) apply(t *task, kase int32) {
	c := &t.call
	if t.answer = uint64(int64(kase)); c.cases != nil {
		if kase != planned.NoCase {
			r.useTimerCase(t, c.cases[kase])
			r.applyCase(c.cases[kase], false)
		}
		return
	}
	if c.changesNothing() {
		r.Effects[r.step].NoOp = true
	}
	switch c.op {
	case hook.Exit:
		r.exit(t)
	case hook.Print:
		r.print(*(*[]byte)(c.p))
		t.answer = 1
	case hook.ReadFile:
		r.useFiles()
	case hook.WriteFile:
		r.useFiles()
		r.seeEarlyClock(t) // files have times
		t.answer = 1
	case hook.Load, hook.Store, hook.Update, hook.Swap, hook.CompareAndSwap:
		t.answer = uint64(c.site.pc)
	case hook.Sleep:
		r.useEarlyClock(t)
		r.reach(int64(c.n), t.bubble)
		r.noteRunOut(c.site, r.Waits[t.wait].Since, t.bubble == nil && guards(c.site, int64(c.m)))
	case hook.Fire:
		r.useEarlyClock(t)
		r.reach(int64(c.n), t.bubble)
		c.object.timer.task = nil
		t.g = newGoroutine(*(*func())(unsafe.Pointer(&c.q)), c.p)
	case hook.Once:
		// A wait for a lock within the standard library gets no such edge: the task could
		// have passed that lock first, without a step, so what it does next still races.
		r.comesAfter(c.object.released)
	case hook.CondWake:
		r.comesAfter(t.notified)
	case hook.GroupAdd, hook.GroupWait:
		r.showWaitGroup(t)
	case hook.SharedRead, hook.SharedWrite:
		r.share(t, c)
	case hook.CountGoroutines:
		t.answer = r.countGoroutines()
	case hook.BubbleRun:
		for _, end := range (*bubble)(c.q).ends {
			r.comesAfter(end)
		}
		raceAcquire(t.g)
	case hook.BubbleWait:
		for _, other := range r.live {
			if other.bubble == t.bubble && other.g != nil {
				raceRelease(other.g)
			}
		}
		raceAcquire(t.g)
	}
	r.keepTrack(t, false)
}

func (r *run) applyQuietly(t *task) {
	if t.answer = 0; t.call.cases != nil {
		r.useTimerCase(t, t.call.cases[0])
		r.applyCase(t.call.cases[0], true)
		return
	}
	switch t.call.op {
	case hook.Unlock, hook.WriteUnlock, hook.ReadUnlock:
		t.call.object.released = r.step
	}
	r.keepTrack(t, true)
}

// keepTrack does what is the same whether or not a call is a step.
func (r *run) keepTrack(t *task, quietly bool) {
	c, o, locks := &t.call, t.call.object, 0
	r.admitReaders(t)
	switch c.op {
	case hook.GroupAdd:
		if o.counter() == 0 {
			o.bubble = t.bubble
		}
	case hook.Close, hook.Cancel:
		if o.closedAt == 0 {
			o.closedAt, o.cancelled = r.step, c.op == hook.Cancel
		}
	case hook.TryLock, hook.TryReadLock, hook.TryWriteLock:
		if c.changesNothing() {
			t.answer = hook.Default
			break
		}
		fallthrough
	case hook.Lock, hook.ReadLock, hook.WriteLock:
		o.holder, o.progress, locks = t, t.progressed, 1
		if c.op == hook.WriteLock {
			o.asker = nil
		}
	case hook.Unlock, hook.ReadUnlock, hook.WriteUnlock:
		if locks = -1; c.op != hook.ReadUnlock && (o.holder != t || o.progress != t.progressed) {
			o.changes++
		}
		if o.holder == t {
			o.holder = nil
		}
	case hook.WriteAsk:
		o.asker = t
	case hook.CondJoin:
		t.cond, t.ticket = o, *(*uint32)(unsafe.Add(o.p, -4)) // the count of tickets given out comes before
	case hook.Signal, hook.Broadcast:
		r.notify(o, c.op == hook.Broadcast)
	case hook.StopTimer, hook.ResetTimer:
		r.setTimer(t, quietly)
	}
	if t.locks += locks; c.site.foreign && c.site.class == quiet {
		t.foreignLocks += locks
	}
}

// admitReaders keeps the rule of an RWMutex that the readers who waited for one writer go before
// the next. Only a reader that is settled (see channel.go) is known to have waited.
func (r *run) admitReaders(t *task) {
	lock := t.call.object
	if t.admitted {
		t.admitted = false
		lock.admitted--
	}
	if t.call.op != hook.WriteUnlock {
		return
	}
	for _, reader := range r.live {
		if reader.call.op == hook.ReadLock && reader.call.object == lock && reader != t && r.settled(reader) {
			reader.admitted = true
			lock.admitted++
		}
	}
}

func (r *run) notify(cond *object, all bool) {
	for _, t := range r.live {
		if t.cond == cond && (all || t.ticket == *(*uint32)(cond.p)) {
			t.cond, t.notified = nil, r.step
		}
	}
}

func (r *run) print(output []byte) {
	r.printed = append(r.printed, output...)
	r.Text = append(r.Text, output...)
	r.Effects[r.step].Output = since(r.Text, len(r.Text)-len(output))
	for _, b := range output {
		r.fold(uint64(b))
	}
}

func (r *run) exit(t *task) {
	r.Status = int32(t.call.n)
	if r.Status == 0 && !proc.Test && !proc.booting {
		r.end(wire.Returned)
	}
	r.fail(wire.Failed, t, string(t.complaint))
	r.Exited = true
}
