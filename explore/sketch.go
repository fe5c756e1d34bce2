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
	keys      []uint64 // scratch
}

func (s *search) newSketch(origin table.Origin) (*sketch, error) {
	setup, start, err := s.start()
	return &sketch{Builder: table.NewBuilder(origin, setup, start), origin: origin, start: start.ID, maxStates: s.MaxStates}, err
}

// add adds the hops of a run from the given state on, and reports whether there
// was room for them all. If path is not nil, it gets the edges.
func (k *sketch) add(start uint64, hops []hop, end model.Outcome, path *table.Path) bool {
	last := start
	k.keys = k.keys[:0]
	for _, h := range hops {
		k.keys, last = append(k.keys, table.EdgeKey(last, h.step, h.id)), h.id
	}
	fits := k.Retake(k.keys, func(i int) bool {
		from := start
		if i > 0 {
			from = hops[i-1].id
		}
		if k.States() >= k.maxStates && !k.Has(hops[i].id) {
			return false
		}
		k.AddEdge(from, hops[i].step, hops[i].state(), 1)
		return true
	})
	switch {
	case !fits:
		return false
	case end.Kind == model.Limit:
		k.cut++
	case end.Kind != "":
		k.AddEnd(last, end, 1)
	}
	for i := 0; path != nil && i < len(hops); i++ {
		path.Edges, start = append(path.Edges, k.AddEdge(start, hops[i].step, hops[i].state(), 0)), hops[i].id
	}
	return true
}

func (k *sketch) table() *table.Table {
	t := k.Table()
	t.Origin, t.Cut = k.origin, k.cut
	return t
}
