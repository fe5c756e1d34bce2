package sched

import (
	"slices"

	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
)

// A run keeps the order of maps and the like at its usual value (see varied.go). A task that tries again until chance
// goes its way would then seem to be stuck. So in the steps that are only taken to see whether a run can still end,
// all of that is random. If the run does get on, it counts as cut, and is no failure.

// lookAheadAtRandom returns a random number, and true, if the step being taken is one of those.
func (r *run) lookAheadAtRandom() (uint64, bool) {
	if !r.standstill.beyond {
		return 0, false
	}
	return uint64(r.stream.below(1 << 62)), true
}

// spinsOnChance reports whether a task spins in a loop that ranges over a map.
func (t *task) spinsOnChance() bool { return t.spin != nil && t.ranged }

// retrySpins is called for a run in which nothing can move. It lets the tasks that spin on chance go round
// for a while, and makes it a run that was cut if any gets on.
func (r *run) retrySpins() {
	if r.End != wire.Deadlock && r.End != wire.Leaked || r.standstill.beyond || !slices.ContainsFunc(r.live, (*task).spinsOnChance) {
		return
	}
	end, at, progress := r.End, r.mark(), r.progress()
	r.improvise()
	r.standstill.beyond, r.over = true, false
	for i := 0; i < shortLookahead && end != wire.Cut; i++ {
		for _, t := range r.live {
			if t.spinsOnChance() {
				t.spin = nil
			}
		}
		if r.listOptions(); len(r.options) == 0 {
			break
		}
		if r.take(r.choose()); r.over || r.progress() != progress {
			end = wire.Cut
		}
	}
	r.standstill.beyond, r.over, r.End = false, true, end
	r.truncate(at)
}

// progress returns a value that changes when any task ends, or does more than go round.
func (r *run) progress() (sums [2]uint64) {
	for _, t := range r.live {
		sums[0]++
		sums[1] += t.progressed
	}
	return sums
}
