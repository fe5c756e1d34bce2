package sched

import (
	"slices"

	"github.com/ravel/ravel/programs/goroutine/internal/wire"
)

// A stall is a stretch at the end of a run in which the test does not move, though
// other tasks do. If it never ends, the run is cut back to near its start, and fails.
type stall struct {
	returned   bool // the test has
	returnedAt int64
	steps      int // since then
	moves      int // of the clock

	marked bool
	at     mark

	beyond bool // the run is past its limit, only to see whether the stall ends
	limit  mark
}

// How long a stall lasts before it is marked: what a report shows of it.
const (
	stallMoves = 3
	stallSteps = 40
)

// A mark is the length of a run's record at the end of a step.
type mark struct {
	steps, waits, options, after, accesses, picks, wants, tasks, notes int
}

func (r *run) mark() mark {
	return mark{len(r.Steps), len(r.Waits), len(r.Options), len(r.After), len(r.Accesses), len(r.Picks), len(r.Wants), len(r.Tasks), len(r.Notes)}
}

// truncate forgets what happened after a mark.
func (r *run) truncate(m mark) {
	r.Steps, r.Effects, r.Waits, r.Calls = r.Steps[:m.steps], r.Effects[:m.steps], r.Waits[:m.waits], r.Calls[:m.waits]
	r.Options, r.After, r.Accesses, r.Picks = r.Options[:m.options], r.After[:m.after], r.Accesses[:m.accesses], r.Picks[:m.picks]
	r.Wants, r.Tasks, r.Notes = r.Wants[:m.wants], r.Tasks[:m.tasks], r.Notes[:m.notes]
	for i := range r.Waits {
		if int(r.Waits[i].Until) >= m.steps {
			r.Waits[i].Until = 0
		}
	}
	for i := range r.Tasks {
		if int(r.Tasks[i].Ended) >= m.steps {
			r.Tasks[i].Ended = 0
		}
	}
	if m.steps > 0 && int(r.Steps[m.steps-1].Options.To) > m.options {
		r.Steps[m.steps-1].Options = since(r.Options, m.options)
	}
}

// conclude ends a run in which nothing can move.
func (r *run) conclude() {
	switch {
	case proc.booting && proc.entry != nil, r.stall.returned && !r.leaks():
		r.end(wire.Returned)
	case !r.stall.returned:
		r.end(wire.Deadlock)
	case r.nextDeadline() != never:
		r.end(wire.Lingered)
	default:
		r.end(wire.Leaked)
	}
}

// leaks reports whether a task that is no daemon is alive.
func (r *run) leaks() bool {
	return slices.ContainsFunc(r.live, func(t *task) bool { return !t.daemon })
}

// atLimit keeps track of stalls, and ends a run that has gone on for long enough.
func (r *run) atLimit() bool {
	s := &r.stall
	if s.returned {
		s.steps++
	}
	// A mark is where the tasks are at rest, if they ever are.
	resting := r.options[0].task == nil
	if !s.marked && !proc.booting && (resting && s.moves >= stallMoves || s.steps > stallSteps) {
		s.marked, s.at = true, r.mark()
	}
	if !s.beyond && (int(r.step) >= r.plan.MaxSteps || len(r.Options) > mostOptions) {
		s.beyond, s.limit = true, r.mark()
		r.Task = r.Steps[r.step].Task
		r.chooser.improvise()
	}
	switch {
	case !s.beyond:
	case !s.marked || s.at.steps > s.limit.steps || len(r.Options) > 2*mostOptions || s.returned && !r.leaks():
		r.end(wire.Cut)
	case int(r.step) < s.limit.steps+wire.Lookahead:
	case s.returned:
		r.end(wire.Lingered)
	case s.moves > wire.Lookahead/200 && !r.awaitsOldTimer(int32(s.limit.steps)):
		r.end(wire.Stalled)
	default:
		r.end(wire.Cut)
	}
	return r.over
}

// cutBack drops the steps that were only taken to see whether a stall ends.
func (r *run) cutBack() {
	switch s := &r.stall; {
	case (r.End == wire.Stalled || r.End == wire.Lingered) && s.marked && (!s.beyond || s.at.steps <= s.limit.steps):
		r.truncate(s.at)
	case s.beyond && r.End != wire.Refused:
		r.End = wire.Cut
		r.truncate(s.limit)
	}
}
