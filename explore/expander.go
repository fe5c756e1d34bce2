package explore

import (
	"math"
	"slices"

	"github.com/ravel/ravel/internal/model"
)

// A visit is what a worker found out about one state.
type visit struct {
	model.State
	outcome  model.Outcome // zero unless runs end here
	open     bool          // it was not expanded
	crowded  bool          // it has more transitions than the search may have states
	caveat   bool          // one of its steps has one
	snapshot []uint32
	arcs     int // how many of the expansion's transitions are its own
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
	*breadth
	expansion
	index    int
	machine  model.Machine
	jump     model.Expander
	labels   *labeller
	firstArc int // of the state that it expands
	crowded  bool
}

func (b *breadth) newExpander(index int) worker[expansion] {
	w := &expander{breadth: b, index: index}
	if b.record != nil {
		w.labels = &labeller{catalog: &b.record.catalog}
	}
	return w
}

func (w *expander) produce(found *expansion, from, to uint64) (err error) {
	w.visits, w.snapshots = found.visits[:0], found.snapshots[:0]
	w.arcs = model.Transitions{List: found.arcs.List[:0], Deltas: found.arcs.Deltas[:0], Look: w.look, LookAtAll: w.labels != nil}
	defer func() { *found = w.expansion }()
	if w.machine == nil {
		if w.machine, err = w.search.machine(w.index); err != nil {
			return err
		}
		w.jump = w.machine.(model.Expander)
	}
	for _, e := range w.level.entries[w.skip:][from:to] {
		if w.stopped() && !w.closing {
			break
		}
		start := len(w.snapshots)
		if w.depth == 0 {
			w.snapshots = append(w.snapshots, w.level.at(e.parent)...)
		} else {
			w.snapshots = w.jump.Apply(w.snapshots, w.level.at(e.parent), w.level.at(e.delta))
		}
		w.visits = append(w.visits, visit{})
		v := &w.visits[len(w.visits)-1]
		v.snapshot, w.firstArc, w.arcs.Caveat, w.crowded = w.snapshots[start:], len(w.arcs.List), false, false
		if err := w.visit(v); err != nil && w.lenient {
			*v, w.arcs.List = visit{State: model.State{Moves: 1, Holds: math.MaxUint64}, open: true}, w.arcs.List[:w.firstArc]
		} else if err != nil {
			w.visits = w.visits[:len(w.visits)-1]
			return err
		}
		if v.arcs, v.caveat, v.crowded = len(w.arcs.List)-w.firstArc, w.arcs.Caveat, w.crowded; v.crowded {
			break // merging ends here
		}
	}
	return nil
}

func (w *expander) visit(v *visit) (err error) {
	if w.closing {
		if v.State, err = w.jump.Peek(v.snapshot); err != nil || v.Moves > 0 {
			v.open = true
			return err
		}
	}
	if err := w.jump.Expand(v.snapshot, w.scope, &w.arcs); err != nil {
		return err
	}
	v.State = *w.machine.State()
	arcs := w.arcs.List[w.firstArc:]
	switch {
	case v.Held && (w.spinning[v.ID] || slices.ContainsFunc(arcs, func(a arc) bool { return a.To == v.ID })):
		return w.jump.Expand(v.snapshot, model.HeldMove, &w.arcs)
	case v.Moves == 0 || v.Idle && !w.arcs.Caveat && !slices.ContainsFunc(arcs, func(a arc) bool { return a.To != v.ID }):
		v.outcome, err = w.machine.Outcome()
	}
	return err
}

// crowd is how many transitions a state may have before the limits are looked at.
const crowd = 1 << 12

// look labels the newest transition, and keeps a Choose among a billion values from outlasting the limits.
func (w *expander) look() bool {
	list := w.arcs.List
	if w.labels != nil {
		list[len(list)-1].Step = w.labels.last(w.machine)
	}
	if n := len(list) - w.firstArc; n%crowd == 0 && (n > w.MaxStates || w.stopped()) {
		w.crowded = true
	}
	return !w.crowded
}
