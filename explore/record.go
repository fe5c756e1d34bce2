package explore

import (
	"slices"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A record is the ledger that keeps the graph.
type record struct {
	table   *table.Table
	catalog table.Catalog
	blocks  [][]table.Edge // growing one array would hold several copies of it
	edges   uint32
	ends    map[uint32]model.Outcome
	checked bool
}

const edgeBlock = 1 << 14

func newRecord(origin table.Origin, setup model.Step, start table.State, checked bool) *record {
	origin.Exhaustive = true
	return &record{
		table:  &table.Table{Origin: origin, Setup: setup, States: []table.State{start}, First: []uint32{0}},
		blocks: [][]table.Edge{nil}, ends: map[uint32]model.Outcome{}, checked: checked,
	}
}

func (r *record) deepen(uint32, int) {}

func (r *record) add(number uint32, v *visit, arcs []arc) bool {
	t := r.table
	t.States[number].Moves, t.States[number].Held = uint32(v.Moves), v.Held
	if len(r.blocks[len(r.blocks)-1])+len(arcs) > edgeBlock {
		r.blocks = append(r.blocks, make([]table.Edge, 0, edgeBlock))
	}
	block := &r.blocks[len(r.blocks)-1]
	for _, a := range arcs {
		if int(a.Target) == len(t.States) {
			t.States = append(t.States, table.State{ID: a.To})
		}
		*block = append(*block, table.Edge{To: a.Target, Step: a.Step})
	}
	r.edges += uint32(len(arcs))
	t.First = append(t.First, r.edges)
	if v.outcome.Kind != "" {
		r.ends[number] = v.outcome
	}
	if r.checked {
		t.Holds = append(t.Holds, v.Holds)
	}
	return true
}

func (r *record) finish(limit table.Limit, cut uint64) {
	t := r.table
	t.Edges, r.blocks = slices.Concat(r.blocks...), nil
	if t.Cut = cut; limit != enough {
		t.Limit = limit
	}
	r.catalog.Fill(t)
	t.SetEnds(r.ends)
}

// findSpinning adds the states whose held timer may fire and was not fired, and
// reports whether any is new.
func (r *record) findSpinning(known map[uint64]bool) (found bool) {
	t := r.table
	for _, s := range t.Spinning() {
		fired := slices.ContainsFunc(t.Out(s), func(e table.Edge) bool { return t.Steps[e.Step].Kind == model.ClockActor })
		if id := t.States[s].ID; !fired && !known[id] {
			known[id], found = true, true
		}
	}
	return found
}
