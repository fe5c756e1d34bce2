package sched

import (
	"slices"

	"github.com/ravel/ravel/internal/planned"
)

// An option is a way to take the next step. Those of the clock and of a stall have no task.
type option struct {
	task, partner     *task
	kase, partnerCase int32
}

// A sleeper is an option that is not to be taken until a step conflicts with it.
type sleeper struct {
	option
	uses []use
}

// listOptions finds what can happen next, and records it with the last step.
func (r *run) listOptions() {
	r.options = r.options[:0]
	r.listWaiters()
	r.clock.keptWaiting = nil
	for _, t := range r.live {
		r.addOptions(t)
	}
	stalls := r.offersStall()
	if stalls {
		r.overtaken = append(r.overtaken[:0], r.options...)
	}
	if proc.FIFO {
		r.keepOldest()
	}
	if len(r.options) == 0 {
		if b := r.idleBubble(); b != nil {
			r.addBubbleOption(b)
		} else if r.clockMayMove() {
			r.options = append(r.options, option{})
		}
	}
	if stalls {
		r.options = append(r.options, option{kase: stallCase})
	}
	from := len(r.Options)
	for _, o := range r.options {
		record := planned.Option{Case: o.kase, PartnerCase: o.partnerCase, Stall: o.stalls(), Asleep: r.asleep(o)}
		if o.task != nil {
			record.Task = o.task.id
		}
		if o.partner != nil {
			record.Partner = o.partner.id
		}
		r.Options = append(r.Options, record)
	}
	r.Steps[r.step].Options = since(r.Options, from)
}

func (r *run) addOptions(t *task) {
	const none = -3
	except := int32(none)
	switch r.spinState(t) {
	case spinsInVain:
		return
	case spinsPastReadyCase:
		except = t.spin[0].kase
	}
	switch {
	case r.keepsClockWaiting(t):
		r.clock.keptWaiting = t
	case t.call.cases != nil:
		from := len(r.options)
		r.addChannelOptions(t, except)
		if meetsExactly() {
			r.options = r.options[:from+len(slices.DeleteFunc(r.options[from:], r.isTooLate))]
		}
	case r.ready(t, &t.call):
		r.options = append(r.options, option{task: t})
	}
}

// keepOldest leaves only the options of the task that has had one for longest.
func (r *run) keepOldest() {
	var oldest *task
	for _, t := range r.live {
		if !slices.ContainsFunc(r.options, func(o option) bool { return o.task == t }) {
			t.since = 0
			continue
		}
		if t.since == 0 {
			t.since = 2*r.step + 1
			if t.last == r.step && t.started {
				t.since++ // it goes behind the tasks that it has just started or woken
			}
		}
		if oldest == nil || t.since < oldest.since {
			oldest = t
		}
	}
	r.options = slices.DeleteFunc(r.options, func(o option) bool { return o.task != oldest })
}

func (r *run) asleep(o option) bool {
	if o.stalls() {
		return r.stallRepeats()
	}
	for i := range r.sleepers {
		if r.sleepers[i].option == o {
			return true
		}
	}
	return false
}

func (r *run) putToSleep(o option) {
	uses := append(r.usesOf(o, nil), use{object: &o.task.self})
	if o.partner != nil {
		uses = append(uses, use{object: &o.partner.self})
	}
	for _, w := range r.wokenBy(o.task) {
		uses = append(uses, use{object: &w.task.self})
	}
	r.sleepers = append(r.sleepers, sleeper{o, r.stretchUses(o, uses)})
}

func (r *run) wakeSleepers() {
	r.sleepers = slices.DeleteFunc(r.sleepers, func(s sleeper) bool { return slices.ContainsFunc(s.uses, r.conflicts) })
}
