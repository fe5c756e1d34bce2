package kernel

import (
	"github.com/ravel/ravel/internal/model"
)

// expansion is what a machine needs to implement [model.Expander].
type expansion struct {
	loaded []uint32 // the words of the snapshot that a ranked store holds in place of a run
	picks  model.Odometer
}

// Expand implements [model.Expander].
func (m *machine) Expand(snapshot []uint32, scope model.Scope, to *model.Transitions) error {
	m.last.traits = 0
	if err := m.load(snapshot); err != nil {
		return err
	}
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
	m.try(first, end, tail, to)
	if m.err == nil && reducing && m.defeatsReduction() {
		return model.ErrIrreducible
	}
	return m.err
}

// try makes some moves with every combination of picks, and takes each back. It
// adds them to a list, or with none gives up after maxTrials. It reports whether it came to the end.
func (m *machine) try(move, end int, tail []uint32, to *model.Transitions) bool {
	for goOn, trials := m.err == nil, 0; goOn && move < end; {
		m.move(move, &m.picks)
		timed := m.hasTail()
		if goOn = m.err == nil; goOn && to != nil {
			start, id, chance := len(to.Deltas), m.id(), m.picks.Chance()
			to.Deltas = m.appendDelta(to.Deltas)
			to.Caveat = to.Caveat || chance < 1 && m.caveat() != ""
			goOn = to.Add(id, chance, start)
		} else if trials++; trials == maxTrials {
			goOn = false
		}
		m.undo()
		if timed || len(tail) > 0 {
			m.loadTail(tail)
			if len(m.fronts) > 0 {
				m.fronts = m.clock.fronts()
			}
		}
		if !m.picks.Next() {
			move++
		}
	}
	return move == end
}
