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
	ends    map[uint32]model.Outcome
	checked bool

	// The table's lists, until it is finished.
	states pile[table.State]
	first  pile[uint32]
	edges  pile[table.Edge]
	holds  pile[uint64]
}

func newRecord(origin table.Origin, setup model.Step, start table.State, checked bool) *record {
	origin.Exhaustive = true
	r := &record{table: &table.Table{Origin: origin, Setup: setup}, ends: map[uint32]model.Outcome{}, checked: checked}
	r.states.add(start)
	r.first.add(0)
	return r
}

func (r *record) deepen(uint32, int) {}

func (r *record) add(number uint32, v *visit, arcs []arc) bool {
	state := r.states.at(number)
	state.Moves, state.Held = uint32(v.Moves), v.Held
	for i := range arcs {
		a := &arcs[i]
		if int(a.Target) == r.states.len {
			r.states.add(table.State{ID: a.To})
		}
		r.edges.add(table.Edge{To: a.Target, Step: a.Step})
	}
	r.first.add(uint32(r.edges.len))
	if v.outcome.Kind != "" {
		r.ends[number] = v.outcome
	}
	if r.checked {
		r.holds.add(v.Holds)
	}
	return true
}

func (r *record) finish(limit table.Limit, cut uint64) {
	t := r.table
	t.Edges, t.States, t.First, t.Holds = r.edges.spend(), r.states.spend(), r.first.spend(), r.holds.spend()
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
