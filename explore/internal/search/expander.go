package search

import (
	"slices"

	"github.com/ravel/ravel/internal/model"
)

// An expander is a worker whose jobs are the states of a level.
type expander struct {
	search    *bfsSearch
	index     int
	machine   model.Machine
	snapshots model.Expander // the same machine, as one that can load snapshots
	labels    *labeller
	store     *pieceStore
	arcs      model.Transitions // those of the batch in hand; a machine knows the search by this list
	visits    []visit
	firstArc  int // the index in arcs of the first arc of the state that is being expanded
	overflows bool
}

func (b *bfsSearch) newExpander(index int) worker[expansion] {
	w := &expander{search: b, index: index, store: new(pieceStore)}
	w.arcs.Look = w.look
	if edges, kept := b.sink.(*edgeSink); kept {
		w.labels, w.arcs.LookAtAll = &labeller{catalog: &edges.catalog}, true
	}
	return w
}

// statesAfterStop is how many states of a level are still looked at once the session
// is stopped. That runs the program's guards and properties, which takes time and memory.
const statesAfterStop = 1000

func (w *expander) produce(found *expansion, from, to uint64) error {
	if found.piece != nil {
		found.fillPiece(w.search.merged.Load())
	}
	w.visits, w.arcs.List, w.arcs.Deltas = w.visits[:0], found.arcs.List[:0], found.arcs.Deltas[:0]
	found.parents, found.snapshots, found.store = found.parents[:0], found.snapshots[:0], w.store
	err := w.expandAll(found, int(from), int(to))
	found.arcs = w.arcs
	found.publish(w.visits, w.labels != nil)
	return err
}

func (w *expander) expandAll(found *expansion, from, to int) (err error) {
	b := w.search
	if w.machine == nil {
		if w.machine, err = b.space.machines.of(w.index); err != nil {
			return err
		}
		w.snapshots = w.machine.(model.Expander)
		if w.labels != nil {
			w.labels.detail = b.space.detail()
		}
	}
	pieces := b.level.from(b.skip + from)
	for job := from; job < to; job++ {
		stopped, state := b.space.stopped(), b.skip+job
		if stopped && !b.closing {
			break
		}
		if state == pieces[0].first+pieces[0].len {
			pieces = pieces[1:]
		}
		w.visits = append(w.visits, visit{})
		v := &w.visits[len(w.visits)-1]
		w.firstArc, w.arcs.Caveat, w.overflows = len(w.arcs.List), false, false
		if stopped && job >= statesAfterStop {
			*v = unknownVisit()
		} else {
			err = w.visit(v, w.snapshot(found, pieces[0], state))
		}
		w.overflows = w.overflows || len(w.arcs.List)-w.firstArc > b.plan.MaxStates && w.hasTooManyArcs()
		switch {
		case err == nil || w.overflows:
		case b.ignoresErrors || b.space.session.guard.expired.Load():
			*v, w.arcs.List, err = unknownVisit(), w.arcs.List[:w.firstArc], nil
		default:
			w.visits, w.arcs.List = w.visits[:len(w.visits)-1], w.arcs.List[:w.firstArc]
			return err
		}
		v.first, v.end, v.caveat, v.overflows = uint32(w.firstArc), uint32(len(w.arcs.List)), w.arcs.Caveat, w.overflows
		found.parents = append(found.parents, parent{uint32(len(found.snapshots)), v.end})
		if v.overflows {
			break // merging ends here
		}
	}
	return nil
}

// snapshot adds that of a state to the expansion, and returns it.
func (w *expander) snapshot(found *expansion, p *piece, state int) []uint32 {
	start := len(found.snapshots)
	if w.search.depth == 0 {
		found.snapshots = append(found.snapshots, p.words...)
	} else {
		parent, delta := p.at(state)
		found.snapshots = w.snapshots.Apply(found.snapshots, parent, delta)
	}
	return found.snapshots[start:]
}

func (w *expander) visit(v *visit, snapshot []uint32) (err error) {
	b, list := w.search, &w.arcs
	if b.closing {
		v.state, err = w.snapshots.Peek(snapshot)
		if err != nil || v.state.Moves > 0 {
			v.unexpanded = true
			return err
		}
	}
	if err := w.snapshots.Expand(snapshot, b.plan.Scope, list); err != nil {
		return err
	}
	v.state = *w.machine.State()
	s, arcs := &v.state, list.List[w.firstArc:]
	switch {
	case s.TimerWaiting && (b.spinning[s.ID] || s.Moves == 1 && slices.ContainsFunc(arcs, func(a arc) bool { return a.To == s.ID })):
		return w.snapshots.Expand(snapshot, model.HeldMove, list)
	case s.Moves == 0 || s.Idle && !list.Caveat && !slices.ContainsFunc(arcs, func(a arc) bool { return a.To != s.ID }):
		v.outcome = new(model.Outcome)
		*v.outcome, err = w.machine.Outcome()
	}
	return err
}

// manyArcs is how many transitions one state may have whatever the limit on states.
const manyArcs = 1 << 12

// look labels the newest transition. It ends the expansion of a state that would
// outlast the limits, such as one with a Choose among a billion values.
func (w *expander) look() bool {
	arcs := w.arcs.List[w.firstArc:]
	if w.labels != nil {
		arcs[len(arcs)-1].Step = w.labels.last(w.machine)
	}
	if n := len(arcs); n&(n-1) == 0 { // at each power of two
		w.overflows = w.hasTooManyArcs()
	}
	w.overflows = w.overflows || w.search.space.stopped()
	return !w.overflows
}

// hasTooManyArcs reports whether the state that is being expanded passes the limit on states by itself.
// If that is so for some of its arcs it is for all of them, so it does not matter how often look is called.
func (w *expander) hasTooManyArcs() bool {
	arcs, most := w.arcs.List[w.firstArc:], w.search.plan.MaxStates
	if len(arcs) <= most {
		return false
	}
	targets := map[uint64]bool{}
	for _, a := range arcs[:min(len(arcs), manyArcs)] {
		targets[a.To] = true
	}
	return len(arcs) >= manyArcs || len(targets) > most
}
