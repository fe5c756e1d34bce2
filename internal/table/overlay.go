package table

import (
	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// MaxOverlay is the most views that an overlay can tell apart.
const MaxOverlay = 64

// Overlay returns the union of 1 to [MaxOverlay] tasks views. Bit i of stateIn and
// edgeIn says that views[i] has that state or edge. An edge has the words of the
// first view that has it, and the overlay has the first view's Origin and Full,
// but no Runs, Paths or Mark.
//
// Views that start with different tasks may have no state in common. Then state 0
// is one that no view has, with no tasks, and each set-up is an edge from it.
func Overlay(views ...*Table) (overlay *Table, stateIn, edgeIn []uint64) {
	overlay = unite(views)
	overlay.Full, overlay.untaken = views[0].Full, make([]uint32, len(overlay.States))
	overlay.countMoves()
	states, edges := overlay.index()
	stateIn, edgeIn = make([]uint64, len(overlay.States)), make([]uint64, len(overlay.Edges))
	ends := jointEnds{}
	for i, view := range views {
		if e, found := edges.Find(hash.Join(overlay.States[0].ID, view.States[0].ID)); found {
			edgeIn[e] |= 1 << i
		}
		for s, untaken := range view.Untaken() {
			at, _ := states.Find(view.States[s].ID)
			stateIn[at] |= 1 << i
			overlay.addUntaken(at, untaken)
			for outcome := range view.ends[uint32(s)] {
				ends.add(at, outcome, 0)
			}
		}
		view.eachPair(func(pair uint64) {
			e, _ := edges.Find(pair)
			edgeIn[e] |= 1 << i
		})
	}
	ends.fill(overlay)
	return overlay, stateIn, edgeIn
}

// Shared counts the states and edges that all of some tasks views have.
func Shared(views ...*Table) (states, edges int) {
	if len(views) == 0 {
		return 0, 0
	}
	stateIndex, edgeIndex := views[0].index()
	stateCounts, edgeCounts := make([]int32, stateIndex.Len()), make([]int32, edgeIndex.Len())
	inAll := func(index *hash.Index, counts []int32, key uint64) int {
		if n, found := index.Find(key); found {
			if counts[n]++; int(counts[n]) == len(views) {
				return 1
			}
		}
		return 0
	}
	for _, view := range views {
		for _, state := range view.States {
			states += inAll(stateIndex, stateCounts, state.ID)
		}
		view.eachPair(func(pair uint64) { edges += inAll(edgeIndex, edgeCounts, pair) })
	}
	return states, edges
}

// eachPair visits, for each edge of a view in order, a hash of the ids of its states.
func (t *Table) eachPair(visit func(pair uint64)) {
	for s, from := range t.States {
		for _, e := range t.Out(uint32(s)) {
			visit(hash.Join(from.ID, t.States[e.To].ID))
		}
	}
}

// index finds a view's states by id, and its edges by the hashes of eachPair.
func (t *Table) index() (states, edges *hash.Index) {
	states, edges = &hash.Index{}, &hash.Index{}
	for _, state := range t.States {
		states.Add(state.ID)
	}
	t.eachPair(func(pair uint64) { edges.Add(pair) })
	return states, edges
}

// unite returns the states and edges of all views.
func unite(views []*Table) *Table {
	origin := views[0].Origin
	origin.Exhaustive = true // runs of different programs do not add up
	setup, start := views[0].Setup, views[0].States[0].ID
	for _, view := range views {
		if view.States[0].ID != start {
			setup, start = model.Step{Kind: model.SetupActor}, 0 // the id of no tasks
		}
	}
	b := NewBuilder(origin, setup, State{ID: start})
	var pairs hash.Index
	isNew := func(from, to uint64) bool {
		_, added := pairs.Add(hash.Join(from, to))
		return added
	}
	for _, view := range views {
		if first := view.States[0].ID; first != start && isNew(start, first) {
			b.AddEdge(start, b.AddStep(view.Setup), State{ID: first}, 0)
		}
		steps := b.stepCopier(view, viewStep)
		view.eachState(func(s uint32) {
			for _, e := range view.Out(s) {
				if from, to := view.States[s].ID, view.States[e.To].ID; isNew(from, to) {
					b.AddEdge(from, steps(e.Step), State{ID: to}, 0)
				}
			}
		})
	}
	return b.Table()
}
