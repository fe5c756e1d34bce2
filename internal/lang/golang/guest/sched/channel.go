package sched

import (
	"slices"
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/memory"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// A task that stands before a blocking channel operation may or may not have entered
// it: in a real run it could be delayed for any time. So it is served in any order,
// and a select with a default may miss it. But once everything has been at rest, as
// when the clock moves, it is settled. It is then in the channel's queue, ahead of
// those that come later, and is served in the very step that makes that possible.

// channel is the part of an object that only a channel has.
type channel struct {
	listed             int32 // the listing in which the next two were filled in
	senders, receivers []waiter
	filled, freed      []int32 // the steps that sent the values in the buffer, and made the room in it
	cancelled          bool    // it is the Done channel of a context
	closedAt           int32
}

type channelCase struct {
	p       unsafe.Pointer
	channel *object // nil for a nil channel
	send    bool
	value   memory.Value
}

func (r *run) newCase(p unsafe.Pointer, send bool, value unsafe.Pointer) channelCase {
	if p == nil {
		return channelCase{send: send}
	}
	k := channelCase{p: p, channel: r.object(p), send: send}
	k.value.Pointer, k.value.Depth = stackDepth(value)
	return k
}

func (o *object) buffered() bool {
	_, capacity, _ := channelState(o.p)
	return capacity > 0
}

// readyAlone reports whether a case can go ahead without a partner.
func (k channelCase) readyAlone() bool {
	if k.channel == nil {
		return false
	}
	length, capacity, closed := channelState(k.p)
	if k.send {
		return closed || length < capacity
	}
	return closed || length > 0 || k.channel.mayFire()
}

func (o *object) mayFire() bool { return o.timer != nil && o.timer.armed && eager(o.timer.bubble) }

// listWaiters tells each channel who waits on it.
func (r *run) listWaiters() {
	r.listings++
	for _, t := range r.live {
		for i, k := range t.call.cases {
			switch c := k.channel; {
			case c == nil || t.call.polls:
			case k.send:
				c.senders = append(r.waiting(c, true), waiter{t, int32(i)})
			default:
				c.receivers = append(r.waiting(c, false), waiter{t, int32(i)})
			}
		}
	}
}

// waiting returns the tasks that wait on a channel to send, or to receive.
func (r *run) waiting(c *object, toSend bool) []waiter {
	if c.listed != r.listings {
		c.listed, c.senders, c.receivers = r.listings, c.senders[:0], c.receivers[:0]
	}
	if toSend {
		return c.senders
	}
	return c.receivers
}

func (r *run) settled(t *task) bool { return t.epoch < r.clock.epoch && !t.call.polls }

// atFront reports whether nobody is ahead of a task in a queue, apart from its partner.
func (r *run) atFront(t *task, queue []waiter, partner *task) bool {
	return !slices.ContainsFunc(queue, func(w waiter) bool { return w.task.epoch < t.epoch && w.task != partner })
}

// addChannelOptions lists the ways in which a task can do its channel operation, other than by the given case.
func (r *run) addChannelOptions(t *task, except int32) {
	certain := false
	for i, k := range t.call.cases {
		if k.channel != nil && int32(i) != except {
			certain = r.addCaseOptions(waiter{t, int32(i)}, k) || certain
		}
	}
	if t.call.polls && !certain && except != planned.NoCase {
		r.options = append(r.options, option{task: t, kase: planned.NoCase})
	}
}

// addCaseOptions reports whether the case is certain to be ready.
func (r *run) addCaseOptions(w waiter, k channelCase) (certain bool) {
	t, others, alone := w.task, r.waiting(k.channel, !k.send), k.readyAlone()
	length, capacity, closed := channelState(k.p)
	if closed || capacity > 0 && !alone {
		others = nil
	}
	front := r.clock.epoch
	for _, other := range others {
		if other.task != t {
			front = min(front, other.task.epoch)
		}
	}
	served := false
	for _, other := range others {
		u := other.task
		if u == t || u.epoch > front {
			continue
		}
		certain = certain || r.settled(u)
		// The sender leads a meeting, unless the receiver is known to come second.
		leads := r.settled(u) && !r.settled(t) || t.call.polls || k.send && r.settled(u) == r.settled(t)
		if capacity > 0 {
			leads = r.settled(u) && !u.call.cases[other.kase].readyAlone()
		}
		if leads && (capacity > 0 || r.atFront(t, r.waiting(k.channel, k.send), u)) {
			r.options, served = append(r.options, option{t, u, w.kase, other.kase}), true
		}
	}
	if alone && !served {
		r.options = append(r.options, option{task: t, kase: w.kase})
	}
	return certain || alone && (length > 0 || !k.channel.mayFire())
}

// wokenBy returns the settled tasks that a task's call would wake by closing a channel.
func (r *run) wokenBy(t *task) (woken []waiter) {
	if c := t.call.object; t.call.op == hook.Close || t.call.op == hook.Cancel {
		for _, w := range slices.Concat(r.waiting(c, false), r.waiting(c, true)) {
			if r.settled(w.task) && !slices.ContainsFunc(woken, func(v waiter) bool { return v.task == w.task }) {
				woken = append(woken, w)
			}
		}
	}
	return woken
}

func (r *run) channelUses(o option, uses []use) []use {
	cases := o.task.call.cases
	if o.kase == planned.NoCase {
		for _, k := range cases {
			if k.channel != nil {
				uses = append(uses, use{k.channel, planned.Read, sends | closes, 0}, use{r.secondOf(k.channel), planned.Read, receives, 0})
			}
		}
		return uses
	}
	k := cases[o.kase]
	length, _, closed := channelState(k.p)
	switch {
	case o.partner != nil:
		return append(uses, use{k.channel, planned.Write, anyKind, 0}, use{r.secondOf(k.channel), planned.Write, 0, 0})
	case k.send:
		return append(uses, use{k.channel, planned.Write, sends | closes | pollsToReceive | measures, 0})
	case closed && length == 0:
		return append(uses, use{r.secondOf(k.channel), planned.Read, 0, 0})
	}
	return append(uses, use{r.secondOf(k.channel), planned.Write, receives | pollsToSend | measures | timerKinds(k.channel), 0})
}

func timerKinds(c *object) planned.Kinds {
	if c.timer != nil {
		return closes
	}
	return 0
}

func (r *run) addChannelWants(c *call, own bool) {
	for i, k := range c.cases {
		if k.channel == nil {
			continue
		}
		want := planned.Want{Object: k.channel.id, Case: int32(i), Kind: receives, Meets: sends}
		polls := pollsToReceive
		if k.send {
			want.Kind, want.Meets, polls = sends, receives, pollsToSend
		}
		if c.polls {
			want.Kind |= polls
		}
		if k.channel.buffered() {
			want.Meets = 0
		}
		if !own {
			want.Kind, want.Case = 0, watchedCase
		}
		r.Wants = append(r.Wants, want, planned.Want{Object: r.secondOf(k.channel).id, Case: want.Case, Kind: want.Kind})
	}
}

// applyCase records which earlier step has made a case ready.
func (r *run) applyCase(k channelCase, quietly bool) {
	c := k.channel
	if !k.send && c.mayFire() {
		if length, _, _ := channelState(k.p); length == 0 {
			r.fire(c.timer)
		}
	}
	if c.timer != nil && k.value != (memory.Value{}) && (quietly || r.stretch.active || r.lastStateUnread()) { // no hash has seen it wait
		r.needs(wire.Times)
	}
	var enabler int32
	switch length, capacity, closed := channelState(k.p); {
	case closed && (k.send || length == 0):
		enabler = c.closedAt
	case capacity == 0:
	case k.send:
		if len(c.freed) > 0 && length+len(c.freed) >= capacity {
			enabler, c.freed = c.freed[0], c.freed[1:]
		}
		c.filled = append(c.filled, r.step)
	default:
		if len(c.filled) >= length {
			enabler, c.filled = c.filled[0], c.filled[1:]
		} else if !quietly {
			r.Effects[r.step].TakesOlder = true
		}
		c.freed = append(c.freed, r.step)
	}
	if !quietly {
		r.comesAfter(enabler)
	}
}
