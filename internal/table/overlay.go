package table

import (
	"slices"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// MaxOverlay is the most views that an overlay can tell apart.
const MaxOverlay = 64

// Overlay returns the union of 1 to [MaxOverlay] tasks views. Bit i of stateIn and
// edgeIn says that views[i] has that state or edge. As the programs have different
// words for a step, an edge has only its births and ends. The overlay has the first
// view's Origin and Full, but no Runs, Paths or Mark.
//
// Views that start with different tasks may have no state in common. Then state 0
// is one that no view has, with no tasks, and each set-up is an edge from it.
func Overlay(views ...*Table) (overlay *Table, stateIn, edgeIn []uint64) {
	origin, setup, start := views[0].Origin, views[0].Setup, views[0].States[0].ID
	origin.Exhaustive = true // runs of different programs do not add up
	if slices.ContainsFunc(views, func(view *Table) bool { return view.States[0].ID != start }) {
		setup, start = model.Step{Kind: model.SetupActor}, 0 // the id of no tasks
	}
	b := NewBuilder(origin, setup, State{ID: start})
	states, pairs := map[uint64]uint64{}, map[uint64]uint64{} // the views that have each, by hash
	nodes := map[uint64]Node{}
	for i, view := range views {
		addEdge := func(from, to uint64, step *model.Step) {
			if pairs[hash.Join(from, to)] == 0 {
				b.AddEdge(from, b.AddStep(model.Step{Kind: step.Kind, Tasks: step.Tasks}), State{ID: to}, 0)
			}
			pairs[hash.Join(from, to)] |= 1 << i
		}
		if view.States[0].ID != start {
			addEdge(start, view.States[0].ID, &view.Setup)
		}
		view.eachStateBreadthFirst(func(s uint32) {
			id := view.States[s].ID
			states[id] |= 1 << i
			node := nodes[id]
			node.Untaken += view.View.Nodes[s].Untaken
			for _, end := range view.Ends(s) {
				end.In, end.Partly = 1<<i, end.States < view.View.Nodes[s].States
				node.Ends = append(node.Ends, end)
			}
			nodes[id] = node
			for _, e := range view.Out(s) {
				addEdge(id, view.States[e.To].ID, &view.Steps[e.Step])
			}
		})
	}
	overlay = b.Table()
	overlay.Full, overlay.View = views[0].Full, &View{Kind: TasksView, Name: TasksView}
	for _, state := range overlay.States {
		stateIn, overlay.View.Nodes = append(stateIn, states[state.ID]), append(overlay.View.Nodes, nodes[state.ID])
	}
	overlay.eachPair(func(pair uint64) { edgeIn = append(edgeIn, pairs[pair]) })
	overlay.setViewEnds()
	return overlay, stateIn, edgeIn
}

// Shared counts the states and edges that all of some tasks views have.
func Shared(views ...*Table) (states, edges int) {
	stateCounts, edgeCounts := map[uint64]int{}, map[uint64]int{}
	inAll := func(counts map[uint64]int, key uint64, total *int) {
		if counts[key]++; counts[key] == len(views) {
			*total++
		}
	}
	for _, view := range views {
		for _, state := range view.States {
			inAll(stateCounts, state.ID, &states)
		}
		view.eachPair(func(pair uint64) { inAll(edgeCounts, pair, &edges) })
	}
	return states, edges
}

// eachPair visits, for each edge of a view in order, a hash of the ids of its states.
func (t *Table) eachPair(visit func(pair uint64)) {
	for from, edge := range t.EachEdge {
		visit(hash.Join(t.States[from].ID, t.States[t.Edges[edge].To].ID))
	}
}
