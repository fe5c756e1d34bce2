package symbolic

import (
	"slices"

	"github.com/ravel/ravel/internal/model"
)

// A decision is a node of the tree of one actor's moves. The actor reads a slot or makes
// a pick, and each answer leads to another node. A node that has no answers is a leaf.
type decision struct {
	known    bool
	asks     model.Access
	branches map[uint32]*decision
	answers  []uint32 // the keys of the branches, in the order in which they were learned
	move     *move    // of a leaf, unless a guard does not hold there
}

func (d *decision) branch(answer uint32) *decision {
	if d.branches[answer] == nil {
		if d.branches == nil {
			d.branches = map[uint32]*decision{}
		}
		d.branches[answer], d.answers = new(decision), append(d.answers, answer)
	}
	return d.branches[answer]
}

// A move is a step that is possible in every state that gives the same answers to its reads.
type move struct {
	by       model.Mover
	reads    []read
	writes   []write
	finishes []int32 // the tasks that it ends
	fails    bool
	choice   model.Choice // known only in a check
}

type read struct {
	kind   model.AccessKind
	slot   int32
	answer uint32
}

type write struct {
	slot  int32
	value uint32
}

// exactly returns the value that the reads leave a slot, if they leave it only one.
func exactly(reads []read, slot int32) (value uint32, ok bool) {
	for _, r := range reads {
		if r.slot == slot && (r.kind == model.ReadsValue || r.kind == model.ReadsExists && r.answer == empty) {
			return r.answer, true
		}
	}
	return 0, false
}

// A program is what has been learned of a program's slots and moves. It is
// learned only from states that are known to be reachable.
type program struct {
	machine    model.SlotMachine
	budget     *budget
	initial    state
	domains    []*domain // by slot
	rules      []*decision
	moves      []*move
	unfollowed []step      // the new moves that followNewMoves has not followed yet
	onMove     func(*move) // if set, is called for each new move while the machine can describe it
}

// A step is a move in a state.
type step struct {
	from state
	move *move
}

func newProgram(m model.SlotMachine, b *budget) *program {
	p := &program{machine: m, budget: b}
	words, err := m.InitialWords()
	abandonIf(err)
	for _, word := range words {
		w := p.intern(word, 0)
		p.initial = p.initial.with(w.slot, w.value)
	}
	for range m.Rules() {
		p.rules = append(p.rules, new(decision))
	}
	return p
}

// treeOf returns the root of the moves that an actor has in a state, or nil for a task that cannot run.
func (p *program) treeOf(s state, by model.Mover) *decision {
	if by.IsRule {
		return p.rules[by.Index]
	}
	return p.value(by.Index, s.at(by.Index)).steps
}

// movesOf appends the moves of an actor in a reachable state, and learns them if need be.
func (p *program) movesOf(moves []*move, s state, by model.Mover) []*move {
	if root := p.treeOf(s, by); root != nil {
		return p.movesBelow(moves, root, s, by)
	}
	return moves
}

func (p *program) movesBelow(moves []*move, d *decision, s state, by model.Mover) []*move {
	if !d.known {
		p.learn(s, by)
	}
	switch {
	case d.move != nil:
		return append(moves, d.move)
	case d.asks.Kind == model.Picks:
		for _, pick := range d.answers {
			moves = p.movesBelow(moves, d.branches[pick], s, by)
		}
	case len(d.answers) > 0:
		return p.movesBelow(moves, d.branch(p.answer(d.asks.Kind, d.asks.Slot, s.at(d.asks.Slot))), s, by)
	}
	return moves
}

func (p *program) allMoves(s state) (moves []*move) {
	p.budget.poll()
	for i := 0; i < p.movers(); i++ {
		moves = p.movesOf(moves, s, p.mover(i))
	}
	return moves
}

// try has the machine take an actor's steps from a reachable state.
func (p *program) try(s state, by model.Mover, look func()) (enabled bool) {
	words := make([]uint32, 0, len(s))
	for slot, value := range s {
		if value != empty {
			words = append(words, p.domains[slot].values[value].word)
		}
	}
	enabled, err := p.machine.Try(words, by, look)
	abandonIf(err)
	return enabled
}

// learn adds an actor's steps from a reachable state to its tree.
func (p *program) learn(s state, by model.Mover) {
	root, s := p.treeOf(s, by), slices.Clone(s)
	enabled := p.try(s, by, func() {
		footprint := p.machine.Footprint(nil)
		if leaf, reads := p.addPath(root, s, by, footprint); leaf.move == nil {
			leaf.move = p.newMove(s, by, reads, footprint)
			p.moves = append(p.moves, leaf.move)
			if !leaf.move.fails {
				p.unfollowed = append(p.unfollowed, step{s, leaf.move})
			}
			if p.onMove != nil {
				p.onMove(leaf.move)
			}
		}
	})
	if !enabled {
		p.addPath(root, s, by, p.machine.GuardFootprint(nil, int(by.Index)))
	}
}

// addPath adds the reads and picks of a footprint to a tree. It leaves out a read that an earlier one has answered.
func (p *program) addPath(d *decision, s state, by model.Mover, footprint []model.Access) (leaf *decision, reads []read) {
	p.budget.spend()
	if !by.IsRule {
		reads = []read{{model.ReadsValue, by.Index, s.at(by.Index)}}
	}
	for _, a := range footprint {
		answer := a.Value
		if a.Kind > model.Picks {
			continue
		} else if a.Kind != model.Picks {
			r := read{a.Kind, a.Slot, p.answer(a.Kind, a.Slot, s.at(a.Slot))}
			if _, fixed := exactly(reads, a.Slot); fixed || slices.Contains(reads, r) {
				continue
			}
			reads, answer = append(reads, r), r.answer
		}
		d.known, d.asks = true, a
		d = d.branch(answer)
	}
	d.known = true
	return d, reads
}

func (p *program) newMove(s state, by model.Mover, reads []read, footprint []model.Access) *move {
	m, depth := &move{by: by, reads: reads}, 0
	for _, r := range reads {
		depth = max(depth, p.value(r.slot, s.at(r.slot)).depth)
	}
	for _, a := range footprint {
		switch a.Kind {
		case model.Writes:
			w := p.intern(a.Value, depth+1)
			m.writes, m.fails = append(m.writes, w), m.fails || w.slot == model.FailureSlot
			p.domains[w.slot].varies = p.domains[w.slot].varies || w.value != p.initial.at(w.slot)
		case model.Finishes:
			m.finishes = append(m.finishes, a.Slot)
		}
	}
	return m
}

// afterWaking returns the value of a task once a move has ended some others.
func (p *program) afterWaking(m *move, slot int32, number uint32) uint32 {
	v := p.value(slot, number)
	if slices.ContainsFunc(v.content.Awaits, func(task int32) bool { return slices.Contains(m.finishes, task) }) {
		return v.woken
	}
	return number
}

// apply changes a state by a move, and returns it.
func (p *program) apply(s state, m *move) state {
	for _, task := range m.finishes {
		for _, waiter := range p.domains[task].waiters {
			s = s.with(waiter, p.afterWaking(m, waiter, s.at(waiter)))
		}
	}
	for _, w := range m.writes {
		s = s.with(w.slot, w.value)
	}
	return s
}

// movers returns how many actors there may be, and mover one of them by its number.
func (p *program) movers() int { return len(p.rules) + len(p.domains) }

func (p *program) mover(i int) model.Mover {
	if i < len(p.rules) {
		return model.Mover{IsRule: true, Index: int32(i)}
	}
	return model.Mover{Index: int32(i - len(p.rules))}
}
