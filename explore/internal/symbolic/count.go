package symbolic

import (
	"math/big"

	"github.com/ravel/ravel/explore/internal/symbolic/diagram"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A Size is what [Count] found.
type Size struct {
	States      *big.Int // under a limit, a lower bound
	Transitions *big.Int // nil under a limit
	Outcomes    []model.Outcome
	Limit       table.Limit
}

// Count returns the exact size of a program's graph, and its outcomes.
func Count(m model.SlotMachine, limits Limits) (Size, error) {
	size := initialSize()
	limit, err := attempt(func() { size.measure(newProgram(m, &budget{limits: limits})) })
	size.Limit = limit
	return size, err
}

func initialSize() Size { return Size{States: big.NewInt(1)} }

// measure searches a program, and fills in the size as it goes.
func (size *Size) measure(p *program) *space {
	s := search(p, func(part *space) { size.States = part.index.Count() })
	size.States = s.countStates()
	size.Transitions, size.Outcomes = s.countTransitions(), s.outcomes()
	return s
}

// failed returns the states in which a step has failed.
func (s *space) failed() diagram.Set {
	return s.forest.Image(s.reached, s.forest.Relation(s.compile(s.program.moves, true)), diagram.Everything)
}

func (s *space) countStates() *big.Int {
	count := s.index.Count()
	if failed := s.failed(); failed != diagram.Empty {
		count.Add(count, s.forest.Index(failed).Count())
	}
	return count
}

// countTransitions adds up, for each move, the states in which it is possible.
func (s *space) countTransitions() *big.Int {
	total := new(big.Int)
	var count func(model.Mover, *decision, []read)
	count = func(by model.Mover, d *decision, reads []read) {
		if moves, same := d.movesInEachState(); same {
			if moves > 0 {
				states := s.index.Count(s.conditions(reads)...)
				total.Add(total, states.Mul(states, big.NewInt(moves)))
			}
			return
		}
		for _, answer := range d.answers {
			if d.asks.Kind == model.Picks {
				count(by, d.branches[answer], reads)
			} else {
				count(by, d.branches[answer], append(reads, read{d.asks.Kind, d.asks.Slot, answer}))
			}
		}
	}
	s.forEachTree(count)
	return total
}

// movesInEachState returns how many moves a complete tree has in a state, if that is the same whatever it reads.
func (d *decision) movesInEachState() (moves int64, same bool) {
	if d.move != nil {
		return 1, true
	}
	for i, answer := range d.answers {
		n, same := d.branches[answer].movesInEachState()
		switch {
		case !same || d.asks.Kind != model.Picks && i > 0 && n != moves:
			return 0, false
		case d.asks.Kind == model.Picks:
			moves += n
		default:
			moves = n
		}
	}
	return moves, true
}
