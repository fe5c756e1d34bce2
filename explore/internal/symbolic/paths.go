package symbolic

import (
	"fmt"
	"slices"

	"github.com/ravel/ravel/explore/internal/symbolic/diagram"
)

// backward returns the relation that undoes a move that does not fail.
func (s *space) backward() diagram.Relation {
	if s.reversed == nil {
		moves := s.compile(s.program.moves, false)
		for i, m := range moves {
			moves[i] = m.Reversed()
		}
		s.reversed = new(s.forest.Relation(moves))
	}
	return *s.reversed
}

// nearest returns a function that finds the state of a set that seems closest to the given one.
func (s *space) nearest(to state) func(diagram.Set) state {
	lightest := s.forest.Lightest(func(level int, value uint32) int {
		slot := s.slots[level]
		if value == to.at(slot) {
			return 0
		}
		gap := s.program.value(slot, value).depth - s.program.value(slot, to.at(slot)).depth
		return 1 + max(gap, -gap)
	})
	return func(set diagram.Set) state { return s.stateOf(lightest(set)) }
}

// path returns moves that lead from a state to one in a set, and that state. Within holds all that can be
// reached from the start. It searches backwards from the goal, where every predecessor within that bound leads on to
// the start, and tries first the state that seems closest to it. So the path is short, but not always the shortest.
func (s *space) path(from state, goals, within diagram.Set) (moves []*move, end state) {
	f, p, nearest := s.forest, s.program, s.nearest(from)
	name := func(st state) string { return fmt.Sprint(s.tupleOf(st)) }
	ranks := map[string]int{} // each visited state but the first has a successor of a lower rank
	end = nearest(goals)
	var open, closed diagram.Set
	for at, start := end, s.setOf(from); ; at = nearest(open) {
		p.budget.spend()
		ranks[name(at)] = len(ranks)
		visited := s.setOf(at)
		if visited == start {
			break
		}
		closed = f.Union(closed, visited)
		open = f.Difference(f.Union(open, f.Image(visited, s.backward(), within)), closed)
	}
	for at, rank := from, len(ranks)-1; rank > 0; {
		var best *move
		for _, m := range p.allMoves(at) {
			next := p.apply(slices.Clone(at), m)
			if m.fails || !f.Contains(closed, s.tupleOf(next)) {
				continue
			}
			if r := ranks[name(next)]; r < rank {
				best, rank = m, r
			}
		}
		at, moves = p.apply(slices.Clone(at), best), append(moves, best)
	}
	return moves, end
}

// runTo returns a whole run through one of some states: it fails there if it can, and ends there if nothing can change.
func (s *space) runTo(goals diagram.Set) []*move {
	run, end := s.path(s.program.initial, goals, s.reached)
	moves := s.program.allMoves(end)
	if i := slices.IndexFunc(moves, func(m *move) bool { return m.fails }); i >= 0 {
		return append(run, moves[i])
	}
	changes := func(m *move) bool {
		return !m.by.IsRule || s.setOf(s.program.apply(slices.Clone(end), m)) != s.setOf(end)
	}
	if slices.ContainsFunc(moves, changes) {
		return run
	}
	return append(run, moves...) // a run has ended only once every idle rule has changed nothing
}

// lassoIn returns a run into a set that no move leaves, and a loop there in which no actor is starved.
func (s *space) lassoIn(trap diagram.Set) (stem, loop []*move) {
	f, p, nearest := s.forest, s.program, s.nearest(s.program.initial)
	// Go on to a region in which every state can reach every other.
	var start state
	var region diagram.Set
	for beyond := trap; beyond != diagram.Empty; {
		start = nearest(beyond)
		region = f.Reach(s.setOf(start), s.forward, diagram.Everything)
		beyond = f.Difference(region, f.Reach(s.setOf(start), s.backward(), region))
	}
	stem, _ = s.path(p.initial, s.setOf(start), s.reached)
	at := slices.Clone(start)
	for i := range p.movers() {
		if moves := p.movesOf(nil, at, p.mover(i)); len(moves) > 0 {
			at, loop = p.apply(at, moves[0]), append(loop, moves[0])
		}
	}
	back, _ := s.path(at, s.setOf(start), region)
	return stem, append(loop, back...)
}
