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
	var ids hash.Index
	for _, state := range overlay.States {
		ids.Add(state.ID)
	}
	stateIn, edgeIn = make([]uint64, len(overlay.States)), make([]uint64, len(overlay.Edges))
	ends := jointEnds{}
	for i, view := range views {
		number := func(s uint32) uint32 {
			n, _ := ids.Find(view.States[s].ID)
			return n
		}
		if start := number(0); start != 0 {
			edgeIn[overlay.edgeBetween(0, start)] |= 1 << i
		}
		for s, untaken := range view.Untaken() {
			at := number(uint32(s))
			stateIn[at] |= 1 << i
			overlay.addUntaken(at, untaken)
			if end := view.States[s].End; end != 0 {
				ends.add(at, view.Outcomes[end-1], 0)
			}
			for _, e := range view.Out(uint32(s)) {
				edgeIn[overlay.edgeBetween(at, number(e.To))] |= 1 << i
			}
		}
	}
	ends.fill(overlay)
	return overlay, stateIn, edgeIn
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
