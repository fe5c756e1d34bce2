package symbolic

import (
	"slices"

	"github.com/ravel/ravel/explore/internal/symbolic/diagram"
	"github.com/ravel/ravel/internal/model"
)

// mayLoop is false if no run can come back to a state. Values are numbered as they are met,
// so on a cycle without rules, some move must give a task a value whose number is no higher than before.
func (p *program) mayLoop() bool {
	return slices.ContainsFunc(p.moves, func(m *move) bool {
		return m.by.IsRule || slices.ContainsFunc(m.writes, func(w write) bool {
			before, known := exactly(m.reads, w.slot)
			return known && before >= w.value
		})
	})
}

// endless returns the states that lead to none of the ends.
func (s *space) endless(ends diagram.Set) diagram.Set {
	if !s.program.mayLoop() {
		return diagram.Empty
	}
	return s.forest.Difference(s.reached, s.forest.Reach(ends, s.backward(), s.reached))
}

// cannotFinish reports whether some endless state leads to none in which every task that is no daemon is done.
func (s *space) cannotFinish(endless diagram.Set) bool {
	if endless == diagram.Empty {
		return false
	}
	finished := s.whereNone(endless, func(c *model.Content) bool { return !c.Daemon && (c.Runnable || c.Blocked) })
	return s.forest.Difference(endless, s.forest.Reach(finished, s.backward(), endless)) != diagram.Empty
}

// stuck returns some of the endless states in which a task can never move again, if
// there are any. A daemon counts only if it is on a cycle of lock waits.
func (s *space) stuck(endless diagram.Set) diagram.Set {
	if endless == diagram.Empty {
		return endless
	}
	f := s.forest
	whereStill := func(task int32, is func(*model.Content) bool) diagram.Set {
		waiting := s.where(endless, task, is)
		if waiting == diagram.Empty {
			return waiting
		}
		return f.Difference(waiting, f.Reach(f.Difference(endless, waiting), s.backward(), endless))
	}
	atLock := map[int32]diagram.Set{}
	for i := range s.program.domains {
		if states := whereStill(int32(i), mustNotStayBlocked); states != diagram.Empty {
			return states
		}
		atLock[int32(i)] = whereStill(int32(i), func(c *model.Content) bool { return c.Daemon && waitsForLock(c) })
	}
	return s.withLockCycle(func(task int32) diagram.Set { return atLock[task] })
}

func waitsForLock(c *model.Content) bool { return c.Lock != 0 }

// where returns the states of a set in which one slot has a content for which is returns true.
func (s *space) where(set diagram.Set, slot int32, is func(*model.Content) bool) diagram.Set {
	values := s.program.domain(slot).values
	if s.levels[slot] == 0 || !slices.ContainsFunc(values, func(v *value) bool { return is(&v.content) }) {
		return diagram.Empty // callers ask for blocked tasks, and no task starts blocked
	}
	return s.forest.Where(set, s.levels[slot], func(value uint32) bool { return is(&values[value].content) })
}

// withLockCycle returns the states in which some tasks each wait for a lock that the next one
// holds. The function gives the states that count for a task, in all of which it waits for a lock.
func (s *space) withLockCycle(waiting func(task int32) diagram.Set) (found diagram.Set) {
	var follow func(states diagram.Set, chain []int32)
	follow = func(states diagram.Set, chain []int32) {
		s.split(states, chain[len(chain)-1], func(waiter *value, states diagram.Set) {
			s.split(states, waiter.content.Lock, func(lock *value, states diagram.Set) {
				for _, holder := range s.program.machine.Holders(waiter.word, lock.word) {
					if holder == chain[0] {
						found = s.forest.Union(found, states)
					} else if holder > chain[0] && !slices.Contains(chain, holder) { // each cycle is followed from its lowest slot
						follow(s.forest.Intersection(states, waiting(holder)), append(chain, holder))
					}
				}
			})
		})
	}
	for i := range s.program.domains {
		follow(waiting(int32(i)), []int32{int32(i)})
	}
	return found
}
