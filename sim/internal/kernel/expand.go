package kernel

import (
	"github.com/ravel/ravel/internal/model"
)

// expansion is what a machine needs to implement [model.Expander].
type expansion struct {
	expanding  bool     // the slots hold loaded, rather than a run
	loaded     []uint32 // the words of the current snapshot
	picks      model.Odometer
	transition model.Transition
}

// Expand implements [model.Expander].
func (m *machine) Expand(snapshot []uint32, scope model.Scope, visit func(*model.Transition)) error {
	m.last.traits, m.transition.Enough = 0, false
	if err := m.load(snapshot); err != nil {
		return err
	}
	m.sortRunnable()
	m.picks.Restart(m.state.ID)

	_, tail := split(snapshot)
	first, end := 0, m.state.Moves
	reducing := scope == model.ReducedMoves && m.reducible
	if scope == model.HeldMove {
		first, end = end, end+1
	} else if reducing {
		first, end = m.ample(tail)
		m.state.Reduced = end-first < m.state.Moves
	}
	for move := first; move < end; move++ {
		m.try(move, tail, visit)
	}
	if m.err == nil && reducing && m.defeatsReduction() {
		return model.ErrIrreducible
	}
	return m.err
}

// try makes a move with every combination of picks, and takes it back each time.
func (m *machine) try(move int, tail []uint32, visit func(*model.Transition)) {
	for more := true; more && m.err == nil && !m.transition.Enough; more = m.picks.Next() {
		m.move(move, &m.picks)
		if t := &m.transition; m.err == nil && visit != nil {
			t.To, t.Delta, t.Chance, t.Caveat = m.id(), m.appendDelta(t.Delta[:0]), m.picks.Chance(), ""
			if t.Chance < 1 {
				t.Caveat = m.caveat()
			}
			visit(t)
		}
		m.undo()
		if len(tail) > 0 || m.hasTail() {
			m.loadTail(tail)
		}
		if len(m.fronts) > 0 {
			m.fronts = m.clock.fronts()
		}
	}
}
