package sched

import (
	"slices"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
)

// A standstill is a stretch at the end of a run in which the test does not move, though
// other tasks do. If it never ends, the run is cut back to near its start, and fails.
type standstill struct {
	returned bool  // the test has
	since    int64 // the time of its last step
	steps    int   // since then
	moves    int   // of the clock

	marked bool
	at     mark

	beyond bool // the run is past its limit, only to see whether the standstill ends
	limit  mark
}

const (
	// How long a standstill lasts before it is marked.
	markedMoves = 3
	markedSteps = 40
	// How many steps it must last after that, at least.
	shortLookahead = 1000

	afterTest = -1 // stands for the line at which a test is stuck, once it has returned
)

// restartStandstill is called when the test has moved, or a stall has held it up.
func (r *run) restartStandstill() {
	s := &r.standstill
	*s = standstill{returned: s.returned, since: r.clock.now, beyond: s.beyond, limit: s.limit}
}

// A mark is the length of a run's record at the end of a step.
type mark struct {
	steps, waits, options, after, accesses, picks, wants, tasks, notes, held int
}

func (r *run) mark() mark {
	return mark{len(r.Steps), len(r.Waits), len(r.Options), len(r.After), len(r.Accesses), len(r.Picks), len(r.Wants), len(r.Tasks), len(r.Notes), len(r.Held)}
}

// truncate forgets what happened after a mark.
func (r *run) truncate(m mark) {
	r.Steps, r.Effects, r.Waits, r.Calls = r.Steps[:m.steps], r.Effects[:m.steps], r.Waits[:m.waits], r.Calls[:m.waits]
	r.Options, r.After, r.Accesses, r.Picks = r.Options[:m.options], r.After[:m.after], r.Accesses[:m.accesses], r.Picks[:m.picks]
	r.Wants, r.Tasks, r.Notes = r.Wants[:m.wants], r.Tasks[:m.tasks], r.Notes[:m.notes]
	r.Held = r.Held[:m.held]
	for i := range r.Waits {
		if int(r.Waits[i].Until) >= m.steps {
			r.Waits[i].Until = 0
		}
		if int(r.Waits[i].Wants.To) > m.wants { // a stretch has extended them
			r.Waits[i].Wants = since(r.Wants, m.wants)
		}
	}
	for i := range r.Tasks {
		if int(r.Tasks[i].Ended) >= m.steps {
			r.Tasks[i].Ended, r.Tasks[i].EndsLater = 0, true
		}
	}
	if m.steps > 0 && int(r.Steps[m.steps-1].Options.To) > m.options {
		r.Steps[m.steps-1].Options = since(r.Options, m.options)
	}
}

// conclude ends a run in which nothing can move.
func (r *run) conclude() {
	switch b := r.idleBubble(); {
	case b != nil:
		r.endInBubble(b)
	case proc.booting && proc.entry != nil, r.standstill.returned && !r.leaks():
		r.end(wire.Returned)
	case !r.standstill.returned:
		r.end(wire.Deadlock)
	case r.nextDeadline(nil) != never:
		r.end(wire.Lingered)
	default:
		r.end(wire.Leaked)
	}
}

// leaks reports whether a task that is no daemon is alive.
func (r *run) leaks() bool {
	return slices.ContainsFunc(r.live, func(t *task) bool { return !t.daemon })
}

// atLimit keeps track of standstills, and ends a run that has gone on for long enough.
func (r *run) atLimit() bool {
	s := &r.standstill
	if s.steps++; !s.marked && !proc.booting && r.standsStill() {
		s.marked, s.at = true, r.mark()
	}
	if !s.beyond && (int(r.step) >= r.plan.MaxSteps || len(r.Options) > maxOptions) {
		s.beyond, s.limit = true, r.mark()
		r.improvise()
	}
	const often = 64
	lasted := int(r.step) - s.at.steps
	switch {
	case s.beyond && (!s.marked || s.at.steps > s.limit.steps || len(r.Options) > 2*maxOptions || s.returned && !r.leaks()):
		r.end(wire.Cut)
	case !s.marked || lasted < shortLookahead || lasted%often != 0:
	case s.returned && !s.ticks(lasted) && !r.hopeless():
		if s.beyond { // work that does not wait for the clock may end at any moment, so it is never called a leak
			r.end(wire.Cut)
		}
	case s.returned:
		if (lasted >= wire.Lookahead || r.plan.StallsAt == afterTest) && r.leaks() {
			r.end(wire.Lingered)
			r.Line = afterTest
		}
	case r.hopeless() || r.timedOut(lasted):
		r.end(wire.Stalled)
		r.Line = int32(r.root.call.site.user.line)
	case s.beyond && lasted >= wire.Lookahead:
		r.end(wire.Cut)
	}
	return r.over
}

// standsStill reports whether a standstill has lasted for as long as a report shows of it. That
// is to where the tasks are at rest, if they ever are.
func (r *run) standsStill() bool {
	s := &r.standstill
	resting := r.options[0].task == nil
	return resting && s.moves >= markedMoves || s.steps > markedSteps && (s.returned || s.steps%markedSteps == 1 && r.hopeless())
}

// timedOut reports whether the first task has waited, with no deadline to hope for, while
// the clock went on for as long as go test would let it, or for very many steps.
func (r *run) timedOut(steps int) bool {
	s := &r.standstill
	long := r.clock.now-s.since >= wire.Grace && !slices.ContainsFunc(r.live, func(t *task) bool { return t.bubble != nil })
	known := r.plan.StallsAt != 0 && r.plan.StallsAt == r.root.call.site.user.line
	return (long || known || steps >= wire.Lookahead) && s.ticks(steps) && !r.awaitsOldTimer(int32(s.at.steps))
}

// ticks reports whether the tasks that have taken some steps mostly waited for the clock, and did little work.
func (s *standstill) ticks(steps int) bool {
	const stepsPerMove = 200
	return s.moves*stepsPerMove > steps
}

// hopeless reports whether a task that must end waits on no channel at all, or in a cycle of locks.
func (r *run) hopeless() bool {
	return slices.ContainsFunc(r.live, func(t *task) bool {
		if c := &t.call; c.cases != nil && !c.polls && !slices.ContainsFunc(c.cases, func(k channelCase) bool { return k.channel != nil }) {
			return t == r.root || proc.Test && !t.daemon
		}
		other := r.blocker(t)
		for i := 0; other != nil && other != t && i < len(r.live); i++ {
			other = r.blocker(other)
		}
		return other == t
	})
}

// blocker returns a task that keeps another from a lock, or nil.
func (r *run) blocker(t *task) *task {
	switch c := &t.call; {
	case c.op != hook.Lock && c.op != hook.Once && (c.op < hook.ReadLock || c.op > hook.WriteLock), r.ready(t, c):
		return nil
	case c.object.asker != nil && c.op != hook.WriteLock:
		return c.object.asker
	default:
		return c.object.holder
	}
}

// cutBack drops the steps that were only taken to see whether a standstill ends.
func (r *run) cutBack() {
	switch s := &r.standstill; {
	case (r.End == wire.Stalled || r.End == wire.Lingered) && s.marked && (!s.beyond || s.at.steps <= s.limit.steps):
		r.truncate(s.at)
	case s.beyond && r.End != wire.Refused:
		r.End = wire.Cut
		r.truncate(s.limit)
	case r.End == wire.Failed && r.clock.hurried:
		r.End = wire.Cut // the test may only have found that work was unfinished, which a real run would have had time for
	}
}
