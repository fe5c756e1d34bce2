package symbolic

import (
	"slices"

	"github.com/ravel/ravel/explore/internal/symbolic/diagram"
)

// slotsOf returns the slots that vary and that a move reads, writes or may wake.
func (p *program) slotsOf(m *move) (slots []int32) {
	add := func(slot int32) {
		if p.domain(slot).varies && !slices.Contains(slots, slot) {
			slots = append(slots, slot)
		}
	}
	for _, r := range m.reads {
		add(r.slot)
	}
	for _, w := range m.writes {
		add(w.slot)
	}
	for _, task := range m.finishes {
		for _, waiter := range p.domains[task].waiters {
			add(waiter)
		}
	}
	return slots
}

// compile says what either the moves that fail or the others do to the levels of the diagram.
func (s *space) compile(moves []*move, failing bool) (compiled []diagram.Move) {
	for _, m := range moves {
		if m.fails == failing {
			compiled = append(compiled, s.compileMove(m))
		}
	}
	return compiled
}

func (s *space) compileMove(m *move) (effects diagram.Move) {
	s.program.budget.poll()
	for _, slot := range s.program.slotsOf(m) {
		effects = append(effects, diagram.Effect{Level: s.levels[slot], Pairs: s.program.pairs(m, slot)})
	}
	return effects
}

// pairs returns each value of a slot in which a move is possible, with the value that it leaves there.
func (p *program) pairs(m *move, slot int32) (pairs []diagram.Pair) {
	written := slices.IndexFunc(m.writes, func(w write) bool { return w.slot == slot })
	pair := func(from uint32) diagram.Pair {
		if written >= 0 {
			return diagram.Pair{From: from, To: m.writes[written].value}
		}
		return diagram.Pair{From: from, To: p.afterWaking(m, slot, from)}
	}
	if value, ok := exactly(m.reads, slot); ok {
		return []diagram.Pair{pair(value)}
	}
	if written >= 0 && !slices.ContainsFunc(m.reads, func(r read) bool { return r.slot == slot }) {
		return []diagram.Pair{pair(diagram.Any)}
	}
	for i := range p.domains[slot].values {
		value := uint32(i)
		if !slices.ContainsFunc(m.reads, func(r read) bool { return r.slot == slot && p.answer(r.kind, slot, value) != r.answer }) {
			pairs = append(pairs, pair(value))
		}
	}
	return pairs
}

// wherePossibleAndChanging returns moves that change nothing, and that are possible
// in just the states that the given move changes.
func (s *space) wherePossibleAndChanging(m *move) (tests []diagram.Move) {
	guard := s.compileMove(&move{reads: m.reads})
	for _, w := range m.writes {
		level := s.levels[w.slot]
		if before, ok := exactly(m.reads, w.slot); level == 0 || ok && before == w.value {
			continue
		} else if ok {
			return []diagram.Move{guard}
		}
		pairs := s.program.pairs(&move{reads: m.reads}, w.slot)
		others := slices.DeleteFunc(pairs, func(p diagram.Pair) bool { return p.From == w.value })
		test := slices.DeleteFunc(slices.Clone(guard), func(e diagram.Effect) bool { return e.Level == level })
		tests = append(tests, append(test, diagram.Effect{Level: level, Pairs: others}))
	}
	return tests
}
