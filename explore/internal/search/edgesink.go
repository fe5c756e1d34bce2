package search

import (
	"slices"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// An edgeSink is the sink that keeps the graph.
type edgeSink struct {
	setup   model.Step
	catalog table.Catalog
	ends    map[uint32]model.Outcome
	judged  bool // it keeps which properties hold in each state

	// The table's lists, until it is finished.
	states chunkedList[table.State]
	first  chunkedList[uint32]
	edges  chunkedList[table.Edge]
	holds  chunkedList[uint64]
}

func newEdgeSink(setup model.Step, start table.State, judged bool) *edgeSink {
	k := &edgeSink{setup: setup, ends: map[uint32]model.Outcome{}, judged: judged}
	k.states.add(start)
	k.first.add(0)
	return k
}

func (k *edgeSink) beginLevel(uint32, int) {}

func (k *edgeSink) add(number uint32, v *visit, arcs []arc) bool {
	state := k.states.at(number)
	state.Moves, state.TimerWaiting = uint32(v.state.Moves), v.state.TimerWaiting
	for i := range arcs {
		a := &arcs[i]
		if int(a.Target) == k.states.len {
			k.states.add(table.State{ID: a.To})
		}
		k.edges.add(table.Edge{To: a.Target, Step: a.Step})
	}
	k.first.add(uint32(k.edges.len))
	if v.outcome.Kind != "" {
		k.ends[number] = v.outcome
	}
	if k.judged {
		k.holds.add(v.state.Holds)
	}
	return true
}

func (k *edgeSink) finish() *table.Table {
	t := &table.Table{Setup: k.setup}
	t.Edges, t.States, t.First, t.Holds = k.edges.flatten(), k.states.flatten(), k.first.flatten(), k.holds.flatten()
	k.catalog.Fill(t)
	t.SetEnds(k.ends)
	return t
}

// addSpinning adds to known the states whose held timer may fire and was not fired,
// and reports whether any is new.
func addSpinning(t *table.Table, known map[uint64]bool) (found bool) {
	for _, s := range t.StatesOnHeldCycles() {
		fired := slices.ContainsFunc(t.Out(s), func(e table.Edge) bool { return t.Steps[e.Step].Kind == model.ClockActor })
		if id := t.States[s].ID; !fired && !known[id] {
			known[id], found = true, true
		}
	}
	return found
}
