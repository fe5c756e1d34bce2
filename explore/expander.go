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
	snapshot int           // an offset into the expansion's scratch
	arcs     int           // how many of the expansion's arcs are its own
}

// An arc is a transition from a visited state.
type arc struct {
	id     uint64
	chance float64
	delta  int // an offset into the expansion's scratch
	step   uint32
	to     uint32 // the state's number, once the arc is merged
}

// An expansion is what an expander found.
type expansion struct {
	visits  []visit
	arcs    []arc
	scratch frontier
}

// An expander is a worker whose jobs are the states of a level.
type expander struct {
	*breadth
	expansion
	index   int
	machine model.Machine
	jump    model.Expander
	labels  *labeller
	take    func(*model.Transition)

	snapshot []uint32
	current  *visit
}

func (b *breadth) newExpander(index int) worker[expansion] {
	w := &expander{breadth: b, index: index}
	if b.record != nil {
		w.labels = &labeller{catalog: &b.record.catalog}
	}
	return w
}

func (w *expander) produce(found *expansion, from, to uint64) (err error) {
	w.visits, w.arcs, w.scratch = found.visits[:0], found.arcs[:0], frontier{words: found.scratch.words[:0]}
	defer func() { *found = w.expansion }()
	if w.machine == nil {
		if w.machine, err = w.search.machine(w.index); err != nil {
			return err
		}
		w.jump, w.take = w.machine.(model.Expander), w.addArc
	}
	for _, e := range w.level.entries[w.skip:][from:to] {
		if w.stopped() && !w.closing {
			break
		}
		if w.depth == 0 {
			w.snapshot = append(w.snapshot[:0], w.level.at(e.parent)...)
		} else {
			w.snapshot = w.jump.Apply(w.snapshot[:0], w.level.at(e.parent), w.level.at(e.delta))
		}
		w.visits = append(w.visits, visit{})
		v := &w.visits[len(w.visits)-1]
		if err := w.visit(v); err != nil && w.lenient {
			*v = visit{State: model.State{Moves: 1, Holds: math.MaxUint64}, open: true}
		} else if err != nil {
			w.visits = w.visits[:len(w.visits)-1]
			return err
		}
	}
	return nil
}

func (w *expander) visit(v *visit) (err error) {
	if w.closing {
		if v.State, err = w.jump.Peek(w.snapshot); err != nil || v.Moves > 0 {
			v.open = true
			return err
		}
	}
	w.current, v.snapshot = v, w.scratch.keep(w.snapshot)
	if err := w.jump.Expand(w.snapshot, w.scope, w.take); err != nil {
		return err
	}
	v.State = *w.machine.State()
	arcs := w.arcs[len(w.arcs)-v.arcs:]
	switch {
	case v.Held && (w.spinning[v.ID] || slices.ContainsFunc(arcs, func(a arc) bool { return a.id == v.ID })):
		return w.jump.Expand(w.snapshot, model.HeldMove, w.take)
	case v.Moves == 0 || v.Idle && !v.caveat && !slices.ContainsFunc(arcs, func(a arc) bool { return a.id != v.ID }):
		v.outcome, err = w.machine.Outcome()
	}
	return err
}

func (w *expander) addArc(t *model.Transition) {
	v := w.current
	w.arcs = append(w.arcs, arc{})
	a := &w.arcs[len(w.arcs)-1] // filled in place, as a copy would wait for each of its fields
	a.id, a.chance, a.delta = t.To, t.Chance, w.scratch.keep(t.Delta)
	if w.labels != nil {
		a.step = w.labels.last(w.machine)
	}
	v.arcs++
	v.caveat = v.caveat || t.Caveat != ""
	// A Choose among a billion values must not outlast the limits.
	if v.arcs%crowd == 0 && (v.arcs > w.MaxStates || w.stopped()) {
		v.crowded, t.Enough = true, true
	}
}

// crowd is how many transitions a state may have before the limits are looked at.
const crowd = 1 << 12
