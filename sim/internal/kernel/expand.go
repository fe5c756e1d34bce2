package kernel

import "github.com/ravel/ravel/internal/model"

// Expand implements [model.Expander].
func (m *machine) Expand(snapshot []uint32, scope model.Scope, to *model.Transitions) error {
	m.last.traits = 0
	if err := m.load(snapshot); err != nil {
		return err
	}
	m.picks.Restart(m.state.ID)

	_, tail := split(snapshot)
	first, end := 0, m.state.Moves
	reducing := scope == model.ReducedMoves && m.program.reducible
	if scope == model.HeldMove {
		first, end = end, end+1
	} else if reducing {
		first, end = m.ample(tail)
		m.state.Reduced = end-first < m.state.Moves
	}
	m.tryMoves(first, end, tail, to)
	if m.err == nil && reducing && m.defeatsReduction() {
		return model.ErrIrreducible
	}
	return m.err
}

// tryMoves makes a range of moves with every combination of picks, and undoes each. It adds
// the transitions to a list; with no list, it gives up after maxTrials. It reports whether it tried all.
func (m *machine) tryMoves(move, end int, tail []uint32, to *model.Transitions) bool {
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
		m.store.undo()
		if timed || len(tail) > 0 {
			m.loadTail(tail)
			if len(m.timerMoves) > 0 {
				m.timerMoves = m.clock.moves()
			}
		}
		if !m.picks.Next() {
			move++
		}
	}
	return move == end
}
