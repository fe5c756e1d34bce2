package check

import (
	"maps"
	"slices"
	"sync"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// shortestPath returns a run along a shortest path to the first violation. Rounds
// before a held timer make it longer than the path, and perhaps than another run.
func (c *checker) shortestPath(b *search.BFS) (found *search.Counterexample, shortest bool) {
	t, state := b.Table, b.Broken[b.First]
	path := t.ShortestPaths().To(state)
	if !c.judge.State(t.Holds[state], &model.Outcome{}).Found() {
		// It is the end that is wrong, and a run has ended only once every idle rule has changed nothing.
		for e := t.First[state]; e < t.First[state+1]; e++ {
			path = append(path, e)
		}
	}
	found = along(t, b.First, anyEdge, path, nil)
	return found, len(b.Reduced) == 0 && len(found.Choices) == len(path)
}

// along returns the counterexample that takes the given edges. A run may fire a
// held timer only once it has been round a fair loop, so that round is put in, if there
// is one over edges that keep accepts.
func along(t *table.Table, broke search.Violation, keep func(uint32, table.Edge) bool, stem, loop []uint32) *search.Counterexample {
	held := sync.OnceValue(func() *regions {
		return regionsOver(t, func(from uint32, e table.Edge) bool { return t.KeepsTimerHeld(from, e) && keep(from, e) })
	})
	c := &search.Counterexample{Violation: broke}
	at := uint32(0)
	take := func(edges []uint32) {
		for _, e := range edges {
			var round []uint32
			if t.States[at].TimerWaiting && !t.KeepsTimerHeld(at, t.Edges[e]) {
				tasks := held().actorsAt(at)
				maps.DeleteFunc(tasks, func(actor string, _ bool) bool {
					return !model.HoldsClock(actor) || held().isStepOf(t.Edges[e], actor)
				})
				round = held().tour(at, tasks, held().isStepOf)
			}
			for _, e := range append(round, e) {
				c.Choices = append(c.Choices, t.Steps[t.Edges[e].Step].Choice)
			}
			at = t.Edges[e].To
		}
	}
	take(stem)
	before := len(c.Choices)
	take(loop)
	c.Loop = len(c.Choices) - before
	return c
}

func anyEdge(uint32, table.Edge) bool { return true }

// route returns a shortest path over the kept edges whose last edge meets a goal, or nil.
func route(t *table.Table, start uint32, keep func(uint32, table.Edge) bool, goal func(table.Edge) bool) []uint32 {
	reachedBy := map[uint32]uint32{start: 0}
	for queue := []uint32{start}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for i := t.First[from]; i < t.First[from+1]; i++ {
			e := t.Edges[i]
			if !keep(from, e) {
				continue
			}
			if goal(e) {
				path := []uint32{i}
				for ; from != start; from = t.Source(reachedBy[from]) {
					path = append(path, reachedBy[from])
				}
				slices.Reverse(path)
				return path
			}
			if _, seen := reachedBy[e.To]; !seen {
				reachedBy[e.To], queue = i, append(queue, e.To)
			}
		}
	}
	return nil
}
