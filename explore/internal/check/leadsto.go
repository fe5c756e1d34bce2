package check

import (
	"slices"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// staysInsideAfter finds a run that comes to a state inside in which a premise holds, and then stays inside for good.
func (r *regions) staysInsideAfter(broke search.Violation, premise func(state uint32) bool) *search.Counterexample {
	t, stays := r.table, r.canStayAt()
	leadsToStay := make([]bool, r.count)
	for _, s := range table.SortedBy(r.of, r.count) { // no edge leads to a region with a higher number
		if stays(s) || slices.ContainsFunc(t.Out(s), func(e table.Edge) bool { return r.keeps(s, e) && leadsToStay[r.of[e.To]] }) {
			leadsToStay[r.of[s]] = true
		}
	}
	stem, at, found := r.wayTo(0, anyEdge, func(s uint32) bool { return premise(s) && leadsToStay[r.of[s]] })
	if !found {
		return nil
	}
	rest, at, _ := r.wayTo(at, r.keeps, stays)
	return along(t, broke, r.keeps, append(stem, rest...), r.fairLoop(at))
}

// onlyUnfairMoves reports whether a fair run may stop where it is, though it has not ended.
func onlyUnfairMoves(run *model.Run) bool {
	for move := range run.Open() {
		if model.IsFair(run.Machine.Actor(move)) {
			return false
		}
	}
	return run.Open() > 0
}
