package search

import (
	"math"
	"slices"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// A visit is what a worker found out about one state.
type visit struct {
	state      model.State
	outcome    model.Outcome // zero unless runs end here
	unexpanded bool
	overflows  bool // it leads to more states than the search may have, so its transitions were cut short
	caveat     bool // one of its steps has one
	snapshot   []uint32
	arcs       int // how many of the expansion's transitions are its own
}

// unknownVisit stands for a state that could not be looked at. It has one
// unexplored move, and breaks no property.
func unknownVisit() visit {
	return visit{state: model.State{Moves: 1, Holds: math.MaxUint64}, unexpanded: true}
}

type arc = model.Transition

// An expansion is what an expander found.
type expansion struct {
	visits    []visit
	arcs      model.Transitions
	snapshots []uint32
}

// An expander is a worker whose jobs are the states of a level.
type expander struct {
	search    *bfsSearch
	found     expansion
	index     int
	machine   model.Machine
	jumper    model.Expander // the same machine
	labels    *labeller
	firstArc  int // of the state that it expands
	overflows bool
}

func (b *bfsSearch) newExpander(index int) worker[expansion] {
	w := &expander{search: b, index: index}
	if edges, kept := b.sink.(*edgeSink); kept {
		w.labels = &labeller{catalog: &edges.catalog}
	}
	return w
}

// statesAfterStop is how many states of a level are still looked at once the session
// is stopped. That runs the program's guards and properties, which takes time and memory.
const statesAfterStop = 1000

func (w *expander) produce(batch *expansion, from, to uint64) (err error) {
	b, found := w.search, &w.found
	found.visits, found.snapshots = batch.visits[:0], batch.snapshots[:0]
	found.arcs = model.Transitions{List: batch.arcs.List[:0], Deltas: batch.arcs.Deltas[:0], Look: w.look, LookAtAll: w.labels != nil}
	defer func() { *batch = *found }()
	if w.machine == nil {
		if w.machine, err = b.space.machines.of(w.index); err != nil {
			return err
		}
		w.jumper = w.machine.(model.Expander)
		if w.labels != nil {
			w.labels.detail = b.space.detail()
		}
	}
	for job := from; job < to; job++ {
		if stopped := b.space.stopped(); stopped && !b.closing {
			break
		} else if stopped && job >= statesAfterStop {
			found.visits = append(found.visits, unknownVisit())
			continue
		}
		found.visits = append(found.visits, visit{snapshot: w.snapshot(b.level.entries[b.skip:][job])})
		v := &found.visits[len(found.visits)-1]
		w.firstArc, found.arcs.Caveat, w.overflows = len(found.arcs.List), false, false
		if err := w.visit(v); err != nil && (b.lenient || b.space.session.guard.expired.Load()) {
			*v, found.arcs.List = unknownVisit(), found.arcs.List[:w.firstArc]
		} else if err != nil {
			found.visits = found.visits[:len(found.visits)-1]
			return err
		}
		v.arcs, v.caveat, v.overflows = len(found.arcs.List)-w.firstArc, found.arcs.Caveat, w.overflows
		if v.overflows {
			break // merging ends here
		}
	}
	if w.index > 0 { // the first worker merges, and would only look everything up twice
		w.findTargets()
	}
	return nil
}

// findTargets numbers the next states that are already known, which leaves merging only
// the new ones. Those get their numbers in order there, whatever was found here.
func (w *expander) findTargets() {
	arcs, seen := w.found.arcs.List, &w.search.seen
	for i := range arcs {
		if i+lookahead/4 < len(arcs) {
			seen.Touch(arcs[i+lookahead/4].To)
		}
		if number, found := seen.Find(arcs[i].To); found {
			arcs[i].Target = number
		}
	}
}

func (w *expander) snapshot(e entry) []uint32 {
	level, found := &w.search.level, &w.found
	start := len(found.snapshots)
	if w.search.depth == 0 {
		found.snapshots = append(found.snapshots, level.at(e.parent)...)
	} else {
		found.snapshots = w.jumper.Apply(found.snapshots, level.at(e.parent), level.at(e.delta))
	}
	return found.snapshots[start:]
}

func (w *expander) visit(v *visit) (err error) {
	b, list := w.search, &w.found.arcs
	if b.closing {
		v.state, err = w.jumper.Peek(v.snapshot)
		if err != nil || v.state.Moves > 0 {
			v.unexpanded = true
			return err
		}
	}
	if err := w.jumper.Expand(v.snapshot, b.plan.Scope, list); err != nil {
		return err
	}
	v.state = *w.machine.State()
	s, arcs := &v.state, list.List[w.firstArc:]
	switch {
	case s.TimerWaiting && (b.spinning[s.ID] || s.Moves == 1 && slices.ContainsFunc(arcs, func(a arc) bool { return a.To == s.ID })):
		return w.jumper.Expand(v.snapshot, model.HeldMove, list)
	case s.Moves == 0 || s.Idle && !list.Caveat && !slices.ContainsFunc(arcs, func(a arc) bool { return a.To != s.ID }):
		v.outcome, err = w.machine.Outcome()
	}
	return err
}

// manyArcs is how many transitions one state may have whatever the limit on states.
const manyArcs = 1 << 12

// look labels the newest transition. It ends the expansion of a state that would
// outlast the limits, such as one with a Choose among a billion values.
func (w *expander) look() bool {
	arcs := w.found.arcs.List[w.firstArc:]
	if w.labels != nil {
		arcs[len(arcs)-1].Step = w.labels.last(w.machine)
	}
	b, n := w.search, len(arcs)
	if n > b.plan.MaxStates && n&(n-1) == 0 { // at each power of two
		w.overflows = n >= manyArcs || countTargets(arcs, new(hash.Index)) > b.plan.MaxStates
	}
	w.overflows = w.overflows || b.space.stopped()
	return !w.overflows
}
