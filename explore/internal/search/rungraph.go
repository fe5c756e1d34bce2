package search

import (
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A RunGraph is a graph that is built by adding whole runs.
type RunGraph struct {
	builder   *table.Builder
	origin    table.Origin
	start     uint64
	maxStates int
	cut       uint64   // runs that reached the limit on steps
	keys      []uint64 // scratch
	paths     table.PathFilter
}

// NewRunGraph returns a graph that has only the initial state.
func (s *Space) NewRunGraph() (*RunGraph, error) { return s.newRunGraph(s.origin()) }

func (s *Space) newRunGraph(origin table.Origin) (*RunGraph, error) {
	setup, start, err := s.start()
	return &RunGraph{
		builder: table.NewBuilder(origin, setup, start), origin: origin, start: start.ID, maxStates: s.Limits.MaxStates,
	}, err
}

// Add adds a run that was noted for this graph, even beyond the limit on states.
func (g *RunGraph) Add(c *Counterexample) {
	outcome := c.outcome
	if outcome.Kind == model.Limit {
		outcome = model.Outcome{} // it is the schedule that ends here, and not the run
	}
	g.maxStates += len(c.taken)
	g.add(g.start, c.taken, outcome, nil)
}

// AddRun adds a counterexample to a graph, unless that is nil, and returns it in the form that can be marked there.
func (s *Space) AddRun(g *RunGraph, found *Counterexample) *Counterexample {
	if g == nil {
		return found
	}
	runner := s.Runner()
	runner.NoteFor(g)
	noted, _, err := runner.Record(&Replayer{Choices: found.Choices}, len(found.Choices))
	if err != nil || noted.Violation != found.Violation {
		return found
	}
	g.Add(noted)
	return noted
}

// add adds the steps of a run from the given state on, and reports whether there
// was room for them all. If path is not nil, it gets the edges.
func (g *RunGraph) add(start uint64, taken []takenStep, end model.Outcome, path *table.Path) bool {
	b, last := g.builder, start
	g.keys = g.keys[:0]
	for _, t := range taken {
		g.keys, last = append(g.keys, table.EdgeKey(last, t.step, t.id)), t.id
	}
	fitting := g.fitting(taken)
	edges := b.AddRun(start, g.keys[:fitting], func(i int) (uint32, table.State) { return taken[i].step, taken[i].state() })
	switch {
	case fitting < len(taken):
		return false
	case end.Kind == model.Limit:
		g.cut++
	case end.Kind != "":
		b.AddEnd(last, end, 1)
	}
	if path != nil {
		path.Edges = append(path.Edges, edges...)
	}
	return true
}

// fitting returns how many of the first steps of a run can be added within the limit on states.
func (g *RunGraph) fitting(taken []takenStep) int {
	room := g.maxStates - g.builder.States()
	if len(taken) <= room {
		return len(taken)
	}
	added := map[uint64]bool{}
	for i, t := range taken {
		if !added[t.id] && !g.builder.Has(t.id) {
			if len(added) >= room {
				return i
			}
			added[t.id] = true
		}
	}
	return len(taken)
}

// Table returns the graph. Nothing can be added afterwards.
func (g *RunGraph) Table() *table.Table {
	t := g.builder.Table()
	t.Origin, t.Cut = g.origin, g.cut
	return t
}
