package kernel

// Partial-order reduction. A step is local if, whatever it picks, it touches
// nothing but its own task: it may start children, await a task and return, but
// uses no Var, timer or checkpoint, and does not fail. A local step commutes with
// every step that any other actor can take before it, and no property can see it.
// So where a task has one, a search need try nothing else. Every cycle passes a
// checkpoint or a rule, and so has a state in which all moves are tried.
//
// That argument fails in four cases. Under fifo order, and with an Eventually
// property, reduction is off from the start (see program.reducible). The other
// two show only as the program runs, and defeatsReduction finds them. Up to the
// first such step the argument holds, so the reduced search does reach it.

// maxTrials is the most ways to pick that a local step may have. No limit of the
// search is looked at while they are tried, and a Choose may be among a billion values.
const maxTrials = 1 << 12

// ample returns the range of moves that a reduced search must try.
func (m *machine) ample(tail []uint32) (first, end int) {
	for move := range len(m.tasks) {
		before := m.last.traits
		m.last.traits = 0
		if !m.tryMoves(move, move+1, tail, nil) {
			m.picks.Restart(m.state.ID)
			m.last.traits |= shared
		}
		local := m.last.traits == 0
		m.last.traits |= before
		if local {
			return move, move + 1
		}
	}
	return 0, m.state.Moves
}

// defeatsReduction reports whether the steps from this state have cancelled,
// killed or polled a task, which makes its local steps matter; or may be part of a
// busy loop, which lets a held timer fire.
func (m *machine) defeatsReduction() bool {
	return m.last.traits&observesTask != 0 || m.last.traits&looping != 0 && m.state.Held
}
