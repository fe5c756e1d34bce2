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
	snapshot int           // an offset into the worker's scratch
	arcs     int           // how many of the worker's arcs are its own
}

// An arc is a transition from a visited state.
type arc struct {
	id     uint64
	chance float64
	delta  int // an offset into the worker's scratch
	step   uint32
	to     uint32 // the state's number, once the arc is merged
}

// An expander is a worker whose jobs are the states of a level.
type expander struct {
	*breadth
	index   int
	machine model.Machine
	jump    model.Expander
	labels  labeller
	take    func(*model.Transition)

	visits   []visit
	arcs     []arc
	scratch  frontier
	snapshot []uint32
	current  *visit
}

func (w *expander) produce(from, to uint64) (err error) {
	w.visits, w.arcs = w.visits[:0], w.arcs[:0]
	w.scratch.clear()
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
	a := arc{id: t.To, chance: t.Chance, delta: w.scratch.keep(t.Delta)}
	if w.labels.catalog != nil {
		a.step = w.labels.last(w.machine)
	}
	w.arcs = append(w.arcs, a)
	v.arcs++
	v.caveat = v.caveat || t.Caveat != ""
	// A Choose among a billion values must not outlast the limits.
	if v.arcs%crowd == 0 && (v.arcs > w.MaxStates || w.stopped()) {
		v.crowded, t.Enough = true, true
	}
}

// crowd is how many transitions a state may have before the limits are looked at.
const crowd = 1 << 12

// lookahead is how many lookups are started together, so that their cache misses overlap.
const lookahead = 64

func (w *expander) merge() bool {
	if !w.closing {
		if w.limit = w.stoppedBy(); w.limit != "" {
			return false
		}
	}
	defer func() { w.states.Store(int64(w.seen.Len())) }()
	done, touched := 0, 0
	for i := range w.visits {
		v := &w.visits[i]
		if done += v.arcs; done > touched {
			ahead := min(done+lookahead, len(w.arcs))
			for ; touched < ahead; touched++ {
				w.seen.Touch(w.arcs[touched].id)
			}
		}
		if !w.admit(v, w.arcs[done-v.arcs:done], &w.scratch) {
			return false
		}
	}
	return true
}
