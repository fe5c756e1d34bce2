package symbolic

import (
	"slices"

	"github.com/ravel/ravel/explore/internal/symbolic/diagram"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/secret"
	"github.com/ravel/ravel/internal/table"
)

// whereNone returns the states of a set in which no slot has a content for which is returns true.
func (s *space) whereNone(set diagram.Set, is func(*model.Content) bool) diagram.Set {
	for slot, value := range s.program.initial {
		if s.levels[int32(slot)] == 0 && is(&s.program.value(int32(slot), value).content) {
			return diagram.Empty
		}
	}
	return s.forest.Filter(set, func(level int, value uint32) bool { return !is(&s.program.value(s.slots[level], value).content) })
}

func isRunnable(c *model.Content) bool { return c.Runnable }

func mustNotStayBlocked(c *model.Content) bool { return c.Blocked && !c.Daemon }

// ends returns the states in which a run ends without having failed: no task can move, and no rule changes anything.
func (s *space) ends() (returned, deadlocked diagram.Set) {
	var changing []diagram.Move
	for _, m := range s.program.moves {
		if m.by.IsRule {
			changing = append(changing, s.wherePossibleAndChanging(m)...)
		}
	}
	idle := s.whereNone(s.reached, isRunnable)
	ends := s.forest.Difference(idle, s.forest.Image(idle, s.forest.Relation(changing), diagram.Everything))
	finished := s.whereNone(ends, mustNotStayBlocked)
	inLockCycle := s.withLockCycle(func(task int32) diagram.Set { return s.where(finished, task, waitsForLock) })
	returned = s.forest.Difference(finished, inLockCycle)
	return returned, s.forest.Difference(ends, returned)
}

// split calls visit with each value that a slot has in a set, and the part of the set that has it.
func (s *space) split(set diagram.Set, slot int32, visit func(*value, diagram.Set)) {
	switch level := s.levels[slot]; {
	case set == diagram.Empty:
	case level == 0:
		visit(s.program.value(slot, s.program.initial.at(slot)), set)
	default:
		for _, value := range s.forest.Values(set, level) {
			visit(s.program.value(slot, value), s.forest.Where(set, level, func(v uint32) bool { return v == value }))
		}
	}
}

// evaluate runs a property or the result function on all states of a set, and calls visit with each
// result and the states that give it. Where the function forgets what it has read, as it
// does after sim.Abstract, the states that have come to the same point go on together.
func (s *space) evaluate(set diagram.Set, start func() (model.Query, error), visit func(model.Query, diagram.Set)) {
	var queue []model.Query
	waiting := map[uint32]diagram.Set{}
	arrive := func(q model.Query, err error, states diagram.Set) {
		abandonIf(err)
		s.program.budget.spend()
		if q.Done {
			visit(q, states)
			return
		}
		if waiting[q.ID] == diagram.Empty {
			queue = append(queue, q)
		}
		waiting[q.ID] = s.forest.Union(waiting[q.ID], states)
	}
	if set != diagram.Empty {
		q, err := start()
		arrive(q, err, set)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		at, states := queue[0], waiting[queue[0].ID]
		delete(waiting, at.ID)
		s.split(states, at.Slot, func(v *value, part diagram.Set) {
			q, err := s.program.machine.Answer(at, v.word)
			arrive(q, err, part)
		})
	}
}

func (s *space) outcomes() (outcomes []model.Outcome) {
	returned, deadlocked := s.ends()
	s.evaluate(returned, s.program.machine.Result, func(q model.Query, _ diagram.Set) {
		outcomes = append(outcomes, model.Outcome{Kind: model.Returned, Value: secret.Mask(q.Text)})
	})
	if deadlocked != diagram.Empty {
		outcomes = append(outcomes, model.Outcome{Kind: model.Deadlock})
	}
	for _, failure := range s.program.domain(model.FailureSlot).values[1:] {
		outcomes = append(outcomes, model.Outcome{Kind: model.Failed, Value: secret.Mask(failure.content.Failure)})
	}
	slices.SortFunc(outcomes, table.CompareOutcomes)
	return slices.Compact(outcomes)
}
