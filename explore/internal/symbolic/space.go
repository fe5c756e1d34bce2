// Package symbolic finds all reachable states of an isolated sim program at once, as a
// decision diagram with one level for each task and Var. It counts and checks graphs
// that are far too large to enumerate, as long as each step uses only a few slots.
//
// A step's footprint makes it a move: a rule that applies in every state where those few
// slots have the same values. The search works in rounds. It saturates the initial state with
// the moves that it knows, which gives only reachable states. Then it looks among those for one in
// which an actor's step is not known yet, and runs the program there. So the user's code
// never sees values that cannot occur together. The search ends when nothing is left to learn.
package symbolic

import (
	"slices"

	"github.com/ravel/ravel/explore/internal/symbolic/diagram"
	"github.com/ravel/ravel/internal/model"
)

// A space is the set of states that some known moves reach.
type space struct {
	program *program
	forest  *diagram.Forest
	slots   []int32       // by level
	levels  map[int32]int // by slot; one that has no level keeps its initial value
	reached diagram.Set   // the states in which no step has failed
	index   *diagram.Index

	forward  diagram.Relation  // the moves that do not fail
	reversed *diagram.Relation // see backward
}

// The first round starts once this many walks in a row have found few new moves.
const fruitlessWalks = 8

// search returns the whole space of a program. It passes each part of it that it finds on the way to partial.
func search(p *program, partial func(*space)) *space {
	var random model.Random
	for walks, fruitless := 0, 0; fruitless < fruitlessWalks; walks, fruitless = walks+1, fruitless+1 {
		known := len(p.moves)
		p.walk(&random, 1<<(walks%4*2), 32+4*p.movers())
		if len(p.moves) > known+known/100 {
			fruitless = 0
		}
	}
	for {
		s, known := newSpace(p), len(p.moves)
		partial(s)
		if escaped := s.learnMissing(); !escaped && s.isClosedUnder(p.moves[known:]) {
			s.forward = s.forest.Relation(s.compile(p.moves, false))
			return s
		}
		p.followNewMoves()
	}
}

func newSpace(p *program) *space {
	s := &space{program: p, slots: append(p.order(), -1), levels: map[int32]int{}}
	slices.Reverse(s.slots)
	for level := 1; level < len(s.slots); level++ {
		s.levels[s.slots[level]] = level
	}
	s.forest = diagram.NewForest(len(s.levels), p.budget.setNodes)
	s.forward = s.forest.Relation(s.compile(p.moves, false))
	s.reached = s.forest.Reach(s.setOf(p.initial), s.forward, diagram.Everything)
	s.index = s.forest.Index(s.reached)
	p.budget.setNodes(s.forest.Nodes())
	return s
}

func (s *space) tupleOf(st state) diagram.Tuple {
	t := make(diagram.Tuple, len(s.slots))
	for level := 1; level < len(t); level++ {
		t[level] = st.at(s.slots[level])
	}
	return t
}

func (s *space) setOf(st state) diagram.Set { return s.forest.Of(s.tupleOf(st)) }

func (s *space) stateOf(t diagram.Tuple) state {
	st := slices.Clone(s.program.initial)
	for level := 1; level < len(t); level++ {
		st = st.with(s.slots[level], t[level])
	}
	return st
}

// forEachTree calls visit with the tree of each rule and of each runnable value of a task, and the reads that lead to it.
func (s *space) forEachTree(visit func(model.Mover, *decision, []read)) {
	p := s.program
	for i, tree := range p.rules {
		visit(p.mover(i), tree, nil)
	}
	for i := range len(p.domains) {
		slot := int32(i)
		for _, value := range s.valuesOf(slot, nil) {
			if tree := p.value(slot, value).steps; tree != nil {
				visit(model.Mover{Index: slot}, tree, []read{{model.ReadsValue, slot, value}})
			}
		}
	}
}

// conditions says what reads require of the levels.
func (s *space) conditions(reads []read) (conditions []diagram.Condition) {
	for _, r := range reads {
		if level := s.levels[r.slot]; level > 0 {
			allows := func(value uint32) bool { return s.program.answer(r.kind, r.slot, value) == r.answer }
			conditions = append(conditions, diagram.Condition{Level: level, Allows: allows})
		}
	}
	return conditions
}

// valuesOf returns the values of a slot in the reached states that agree with some reads. There must be such a state.
func (s *space) valuesOf(slot int32, reads []read) []uint32 {
	if level := s.levels[slot]; level > 0 {
		return s.index.Values(level, s.conditions(reads)...)
	}
	return []uint32{s.program.initial.at(slot)}
}

// answersTo returns the reads that a decision can make, after the given ones, in some reached state.
func (s *space) answersTo(d *decision, reads []read) (next []read) {
	seen := map[uint32]bool{}
	for _, value := range s.valuesOf(d.asks.Slot, reads) {
		if answer := s.program.answer(d.asks.Kind, d.asks.Slot, value); !seen[answer] {
			seen[answer], next = true, append(next, read{d.asks.Kind, d.asks.Slot, answer})
		}
	}
	return next
}

// learnMissing learns every step from a reached state that is not known yet. It
// reports whether it has seen one lead out of the space.
func (s *space) learnMissing() (escaped bool) {
	p := s.program
	var complete func(model.Mover, *decision, []read)
	complete = func(by model.Mover, d *decision, reads []read) {
		if !d.known {
			p.learn(s.stateOf(s.index.Example(s.conditions(reads)...)), by)
		}
		if d.asks.Kind == model.Picks {
			for _, pick := range d.answers {
				complete(by, d.branches[pick], reads)
			}
		} else if len(d.answers) > 0 {
			for _, r := range s.answersTo(d, reads) {
				complete(by, d.branch(r.answer), append(reads, r))
			}
		}
	}
	s.forEachTree(complete)
	return slices.ContainsFunc(p.unfollowed, func(n step) bool {
		p.budget.poll()
		return !s.forest.Contains(s.reached, s.tupleOf(p.apply(slices.Clone(n.from), n.move)))
	})
}

// isClosedUnder reports whether the space has a level for all that some moves change, and holds all that they lead to.
func (s *space) isClosedUnder(moves []*move) bool {
	for slot, d := range s.program.domains {
		if d.varies && s.levels[int32(slot)] == 0 {
			return false
		}
	}
	image := s.forest.Image(s.reached, s.forest.Relation(s.compile(moves, false)), diagram.Everything)
	return s.forest.Difference(image, s.reached) == diagram.Empty
}
