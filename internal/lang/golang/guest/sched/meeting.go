package sched

import (
	"slices"

	"github.com/ravel/ravel/internal/lang/golang/guest/memory"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// Two tasks meet on an unbuffered channel only if one of them has blocked there. A select does not block if it has a
// default or a case that is ready, and one that has blocked is woken by whatever first makes a case ready (see selectgo
// in the runtime). So a worker and a sender that both select on "done" cannot meet after its close.
//
// To search by that rule, a meeting must conflict with the steps on all other channels of its selects, which costs
// ordinary programs many schedules. So the rule is applied only once a run has shown that it matters. See [wire.Meetings].

func meetsExactly() bool { return proc.Points&wire.Meetings != 0 }

// isMeeting reports whether an option passes a value over an unbuffered channel.
func (o option) isMeeting() bool {
	return o.partner != nil && !o.task.call.cases[o.kase].channel.buffered()
}

// isTooLate reports whether an option is a meeting of two tasks of which neither can block.
func (r *run) isTooLate(o option) bool {
	return o.isMeeting() && !r.canBlock(o.task) && !r.canBlock(o.partner)
}

func (r *run) canBlock(t *task) bool {
	return r.settled(t) || !t.call.polls && !slices.ContainsFunc(t.call.cases, func(k channelCase) bool { return r.isReady(t, k) })
}

// isReady reports whether a task is certain to find that a case can go ahead.
func (r *run) isReady(t *task, k channelCase) bool {
	switch {
	case k.channel == nil:
		return false
	case k.channel.timer != nil:
		return r.hadRunOut(t, k.channel.timer)
	case k.readyAlone():
		return true
	}
	isQueued := func(w waiter) bool { return w.task != t && r.settled(w.task) }
	return !k.channel.buffered() && slices.ContainsFunc(r.waiting(k.channel, !k.send), isQueued)
}

// hadRunOut reports whether a timer had sent its value when a task came to its call. The runtime takes a moment to
// wake a task that has blocked before that, and meanwhile a partner can still meet it.
func (r *run) hadRunOut(t *task, m *timer) bool {
	if m.resetBy != nil && m.resetBy != t {
		return false // no conflict tells whether the Reset or the task came first
	}
	return m.full() && m.sentAt <= r.Waits[t.wait].Since
}

// checkMeeting is called before a step's tasks move. It asks for the exact rule if no real run can have the step.
// A meeting that merely comes after a close is harmless, as it could as well have come before.
func (r *run) checkMeeting(o option) {
	if !r.isTooLate(o) {
		return
	}
	r.metLate = true
	r.comesAfter(o.task.last)
	r.comesAfter(o.partner.last)
	if !r.couldBlockEarlier(o.task) && !r.couldBlockEarlier(o.partner) {
		r.Needs |= wire.Meetings
	}
}

// couldBlockEarlier reports whether all that keeps a task from blocking are closes which the step need not follow.
func (r *run) couldBlockEarlier(t *task) bool {
	return !t.call.polls && !slices.ContainsFunc(t.call.cases, func(k channelCase) bool {
		if !r.isReady(t, k) {
			return false
		}
		_, _, closed := channelState(k.p)
		at := k.channel.closedAt
		return !closed || k.channel.buffered() || at <= r.barrier || at == r.step || r.follows(at)
	})
}

// concludeMeetings asks for the exact rule if a run has failed after a late meeting. Several of them may each be
// harmless alone, and yet have no order in which all come in time.
func (r *run) concludeMeetings() {
	if r.metLate && r.End.IsFailure() {
		r.Needs |= wire.Meetings
	}
}

// meetingUses adds that a meeting depends on whether the other cases of its selects are ready. A select that takes
// another case is made a rival of those that it might have met, so that the search looks for what would let it block.
func (r *run) meetingUses(o option, uses []use) []use {
	if !meetsExactly() || o.kase == planned.NoCase {
		return uses
	}
	taken := o.task.call.cases[o.kase].channel
	if !o.isMeeting() {
		for _, k := range o.task.call.cases {
			if k.channel != nil && k.channel != taken && !k.channel.buffered() {
				uses = append(uses, use{k.channel, planned.Read, k.partnerKind() | closes, 0})
			}
		}
		return uses
	}
	for _, k := range slices.Concat(o.task.call.cases, o.partner.call.cases) {
		if k.channel != nil && k.channel != taken {
			uses = append(uses, use{k.channel, planned.Read, sends | closes, 0}, use{r.secondOf(k.channel), planned.Read, receives, 0})
		}
	}
	return uses
}

func (k channelCase) partnerKind() planned.Kinds {
	if k.send {
		return receives
	}
	return sends
}

// addMeetingWants makes each case of a select that needs a partner poll the channels of the other cases.
func (r *run) addMeetingWants(c *call) {
	if !meetsExactly() {
		return
	}
	for i, meeting := range c.cases {
		if meeting.channel == nil || meeting.channel.buffered() {
			continue
		}
		for _, k := range c.cases {
			if k.channel == nil || k.channel == meeting.channel {
				continue
			}
			const polls = pollsToSend | pollsToReceive
			r.Wants = append(r.Wants,
				planned.Want{Object: k.channel.id, Case: int32(i), Kind: polls},
				planned.Want{Object: r.secondOf(k.channel).id, Case: int32(i), Kind: polls})
		}
	}
}

// relateToTimers adds to a state which timers keep a task from blocking.
func (r *run) relateToTimers(h *hasher) {
	if !meetsExactly() {
		return
	}
	for _, t := range r.live {
		for i, k := range t.call.cases {
			if k.channel != nil && k.channel.timer != nil && r.hadRunOut(t, k.channel.timer) {
				r.relate(h, t, planned.Mix(foundRunOut, uint64(i)), memory.FixedSpot(0))
			}
		}
	}
}
