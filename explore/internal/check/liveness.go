package check

import (
	"maps"
	"slices"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// findLasso returns a run that never does what it must: one that ends too soon,
// or a stem and a weakly fair loop. It looks only at states in which every choice
// was taken, so a run that a limit has cut is never blamed.
func (j *judge) findLasso(t *table.Table, mustEnd bool) *search.Counterexample {
	if j.of[model.Eventually] == 0 && !mustEnd {
		return nil
	}
	untaken := t.Untaken()
	var best *search.Counterexample
	consider := func(c *search.Counterexample) {
		if c != nil && (best == nil || len(c.Choices) < len(best.Choices)) {
			best = c
		}
	}
	for i, p := range j.properties {
		if p.Kind == model.Eventually {
			waiting := func(s uint32) bool { return untaken[s] == 0 && t.Holds[s]>>i&1 == 0 }
			consider(newRegions(t, waiting).staysInside(j.unmet(model.Eventually, ^(uint64(1) << i))))
		}
	}
	if mustEnd {
		consider(newRegions(t, func(s uint32) bool { return untaken[s] == 0 }).cannotEnd())
	}
	return best
}

// regions are the strongly connected components of a part of a graph.
type regions struct {
	table  *table.Table
	inside func(state uint32) bool
	of     []uint32
	count  int
}

func newRegions(t *table.Table, inside func(uint32) bool) *regions {
	r := &regions{table: t, inside: inside}
	r.of, r.count = t.Components(r.keeps)
	return r
}

func (r *regions) keeps(from uint32, e table.Edge) bool { return r.inside(from) && r.inside(e.To) }

func (r *regions) stays(from uint32, e table.Edge) bool {
	return r.keeps(from, e) && r.of[from] == r.of[e.To]
}

func (r *regions) actor(e table.Edge) string { return r.table.Steps[e.Step].Actor }

func (r *regions) canMove(state uint32, actor string) bool {
	return slices.ContainsFunc(r.table.Out(state), func(e table.Edge) bool { return r.actor(e) == actor })
}

// staysInside finds a run that stays inside for good.
func (r *regions) staysInside(broke search.Violation) *search.Counterexample {
	fair := r.fair()
	return r.lasso(broke, r.keeps, func(s uint32) bool { return r.inside(s) && (r.table.States[s].End != 0 || fair[r.of[s]]) })
}

// cannotEnd finds a run into a region that has no end and no way out.
func (r *regions) cannotEnd() *search.Counterexample {
	escapes := make([]bool, r.count)
	for s := range uint32(len(r.table.States)) {
		leaves := slices.ContainsFunc(r.table.Out(s), func(e table.Edge) bool { return !r.stays(s, e) })
		escapes[r.of[s]] = escapes[r.of[s]] || leaves || !r.inside(s) || r.table.States[s].End != 0
	}
	return r.lasso(endless(), anyEdge, func(s uint32) bool { return !escapes[r.of[s]] })
}

// fair tells the regions in which a run can stay for ever and be fair: each actor
// that can move in all their states has a move that stays.
func (r *regions) fair() []bool {
	starved := map[uint32][]string{}
	for s := range uint32(len(r.table.States)) {
		if !slices.ContainsFunc(r.table.Out(s), func(e table.Edge) bool { return r.stays(s, e) }) {
			continue
		}
		actors, begun := starved[r.of[s]]
		if !begun {
			for _, e := range r.table.Out(s) {
				actors = append(actors, r.actor(e))
			}
		}
		starved[r.of[s]] = slices.DeleteFunc(actors, func(actor string) bool {
			return !r.canMove(s, actor) ||
				slices.ContainsFunc(r.table.Out(s), func(e table.Edge) bool { return r.actor(e) == actor && r.stays(s, e) })
		})
	}
	fair := make([]bool, r.count)
	for region, actors := range starved {
		fair[region] = len(actors) == 0
	}
	return fair
}

// lasso returns a shortest stem to a goal, and a fair loop there if anything can move.
func (r *regions) lasso(broke search.Violation, keep func(uint32, table.Edge) bool, goal func(uint32) bool) *search.Counterexample {
	var stem []uint32
	at := uint32(0)
	if !goal(at) {
		if stem = route(r.table, 0, keep, func(e table.Edge) bool { return goal(e.To) }); stem == nil {
			return nil
		}
		at = r.table.Edges[stem[len(stem)-1]].To
	}
	return along(r.table, broke, keep, stem, r.fairLoop(at))
}

// fairLoop goes round a fair region until each actor has moved or been unable to.
func (r *regions) fairLoop(start uint32) (loop []uint32) {
	waiting := map[string]bool{}
	for _, e := range r.table.Out(start) {
		waiting[r.actor(e)] = true
	}
	serves := func(e table.Edge, actor string) bool { return r.actor(e) == actor || !r.canMove(e.To, actor) }
	for at := start; len(waiting) > 0 || at != start; {
		for _, i := range route(r.table, at, r.stays, func(e table.Edge) bool {
			for actor := range waiting {
				if serves(e, actor) {
					return true
				}
			}
			return len(waiting) == 0 && e.To == start
		}) {
			maps.DeleteFunc(waiting, func(actor string, _ bool) bool { return serves(r.table.Edges[i], actor) })
			loop, at = append(loop, i), r.table.Edges[i].To
		}
	}
	return loop
}
