package explore

import (
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A sketch is a graph in the making, to which whole runs are added.
type sketch struct {
	*table.Builder
	origin    table.Origin
	start     uint64
	maxStates int
	cut       uint64
}

func (s *search) newSketch(origin table.Origin) (*sketch, error) {
	setup, start, err := s.start()
	return &sketch{Builder: table.NewBuilder(origin, setup, start), origin: origin, start: start.ID, maxStates: s.MaxStates}, err
}

// lookahead is how many lookups are started together, so that their cache misses overlap.
const lookahead = 64

// add adds the hops of a run from the given state on, and reports whether there
// was room for them all. If path is not nil, it gets the edges.
func (k *sketch) add(from uint64, hops []hop, end model.Outcome, path *table.Path) bool {
	for i, h := range hops {
		if i%lookahead == 0 {
			k.touch(from, hops[i:min(i+lookahead, len(hops))])
		}
		if k.States() >= k.maxStates && !k.Has(h.id) {
			return false
		}
		edge := k.AddEdge(from, h.step, h.state(), 1)
		if path != nil {
			path.Edges = append(path.Edges, edge)
		}
		from = h.id
	}
	if end.Kind == model.Limit {
		k.cut++
	} else if end.Kind != "" {
		k.AddEnd(from, end, 1)
	}
	return true
}

func (k *sketch) touch(from uint64, hops []hop) {
	for _, h := range hops {
		k.Touch(table.EdgeKey(from, h.step, h.id))
		from = h.id
	}
}

func (k *sketch) table() *table.Table {
	t := k.Table()
	t.Origin, t.Cut = k.origin, k.cut
	return t
}
