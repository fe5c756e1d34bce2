package explore

import (
	"slices"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A counterexample is a schedule that breaks something.
type counterexample struct {
	violation
	choices []model.Choice
	loop    int // how many of the last choices repeat for ever

	// One that was run while a graph was being sketched has these too.
	hops    []hop
	outcome model.Outcome
}

// attempt runs a schedule, and returns it if it breaks something.
func (r *runner) attempt(choose strategy, maxSteps int) (*counterexample, error) {
	notes := scribe{strategy: choose}
	r.hops = r.hops[:0]
	end, err := r.play(&notes, maxSteps)
	if err != nil || !end.broke.found() {
		return nil, err
	}
	return r.witness(end, &notes), nil
}

func (r *runner) witness(end ending, notes *scribe) *counterexample {
	return &counterexample{violation: end.broke, choices: notes.choices, hops: slices.Clone(r.hops), outcome: end.outcome}
}

// along returns the counterexample that takes the given edges. A run may fire a
// held timer only once it has been round a loop, so that round is put in, if there
// is one over edges that keep accepts.
func along(t *table.Table, broke violation, keep func(uint32, table.Edge) bool, stem, loop []uint32) *counterexample {
	spins := func(from uint32, e table.Edge) bool { return t.Spins(from, e) && keep(from, e) }
	c := &counterexample{violation: broke}
	at := uint32(0)
	take := func(edges []uint32) {
		for _, e := range edges {
			var round []uint32
			if t.States[at].Held && !t.Spins(at, t.Edges[e]) {
				round = route(t, at, spins, func(e table.Edge) bool { return e.To == at })
			}
			for _, e := range append(round, e) {
				c.choices = append(c.choices, t.Steps[t.Edges[e].Step].Choice)
			}
			at = t.Edges[e].To
		}
	}
	take(stem)
	before := len(c.choices)
	take(loop)
	c.loop = len(c.choices) - before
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

// mark marks the counterexample in a graph, if all of it is there.
func (c *counterexample) mark(t *table.Table) {
	mark := &table.Mark{Loop: c.loop, Note: c.kind + ": " + c.message}
	at := uint32(0)
	for i, choice := range c.choices {
		k := slices.IndexFunc(t.Out(at), func(e table.Edge) bool {
			return model.CompareChoices(t.Steps[e.Step].Choice, choice) == 0 && (t.Isolated || t.States[e.To].ID == c.hops[i].id)
		})
		if k < 0 {
			return
		}
		mark.Edges, at = append(mark.Edges, t.First[at]+uint32(k)), t.Out(at)[k].To
	}
	t.Mark = mark
}

// A scribe notes the choices that another strategy makes.
type scribe struct {
	strategy
	choices []model.Choice
}

func (s *scribe) Move(run *model.Run) int {
	move := s.strategy.Move(run)
	if move != giveUp {
		s.choices = append(s.choices, model.Choice{Actor: run.Machine.Actor(move)})
	}
	return move
}

func (s *scribe) Pick(question model.Pick) int64 {
	question.Value = s.strategy.Pick(question)
	last := &s.choices[len(s.choices)-1]
	last.Picks = append(last.Picks, question)
	return question.Value
}
