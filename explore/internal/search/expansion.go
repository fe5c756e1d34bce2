package search

import (
	"math"
	"slices"

	"github.com/ravel/ravel/internal/model"
)

// A visit is what a worker found out about one state.
type visit struct {
	state      model.State
	outcome    *model.Outcome // nil unless runs end here
	first, end uint32         // its arcs, among those of the expansion
	unexpanded bool
	overflows  bool // it leads to more states than the search may have, so its transitions were cut short
	caveat     bool // one of its steps has a caveat
}

// unknownVisit stands for a state that could not be looked at. It has one
// unexplored move, and breaks no property.
func unknownVisit() visit {
	return visit{state: model.State{Moves: 1, Holds: math.MaxUint64}, unexpanded: true}
}

type arc = model.Transition

// An expansion is what an expander found in a batch of states. Memory that passes from one core to
// another is slow, so merging reads as little as it can, and the rest stays with the worker.
type expansion struct {
	// Merging reads these.
	visits  []visit
	ids     []uint64  // for each arc, the id of the next state
	steps   []uint32  // for each arc, the number of its step, if edges are kept
	chances []float64 // for each arc, its chance, if edges are not kept and some arc has picks

	// It answers with these.
	added []uint32 // the arcs that were the first to reach their states
	piece *piece   // the part of the frontier that is to hold those states; nil once it is filled in
	end   uint32   // one more than the highest number among those states

	arcs      model.Transitions
	parents   []parent // for each visit
	snapshots []uint32
	store     *pieceStore
}

// A parent says where the snapshot and the arcs of a visit end.
type parent struct{ snapshotEnd, arcsEnd uint32 }

// publish sets what merging reads.
func (x *expansion) publish(visits []visit, withSteps bool) {
	arcs := x.arcs.List
	x.visits = append(x.visits[:0], visits...)
	x.ids, x.steps, x.chances = slices.Grow(x.ids[:0], len(arcs))[:len(arcs)], x.steps[:0], x.chances[:0]
	hasPicks := false
	for i := range arcs {
		x.ids[i], hasPicks = arcs[i].To, hasPicks || arcs[i].Chance != 1
	}
	for i := 0; withSteps && i < len(arcs); i++ {
		x.steps = append(x.steps, arcs[i].Step)
	}
	for i := 0; hasPicks && !withSteps && i < len(arcs); i++ {
		x.chances = append(x.chances, arcs[i].Chance)
	}
}

// fillPiece keeps the states that merging has found to be new. Those below done are not needed again.
func (x *expansion) fillPiece(done uint32) {
	p := x.piece
	words := slices.Grow(x.store.scratch[:0], 2*p.len)[:2*p.len]
	parents, last := x.parents, parent{}
	var snapshot, delta uint32 // offsets
	for i, a := range x.added[:p.len] {
		if a >= last.arcsEnd {
			for ; a >= parents[0].arcsEnd; parents = parents[1:] {
				last = parents[0]
			}
			words, snapshot = appendList(words, x.snapshots[last.snapshotEnd:parents[0].snapshotEnd])
			last, parents = parents[0], parents[1:]
		}
		words, delta = appendList(words, x.arcs.Delta(&x.arcs.List[a]))
		words[2*i], words[2*i+1] = snapshot, delta
	}
	p.words, p.source = x.store.keep(words, x.end, done), nil
	x.piece, x.store.scratch = nil, words
}
