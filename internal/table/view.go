package table

import (
	"slices"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// Whole returns the full graph of a view, or else the table itself.
func (t *Table) Whole() *Table {
	if t.Full != nil {
		return t.Full
	}
	return t
}

// StatusWord spells a task's status. The tasks view cannot tell runnable from blocked.
func (t *Table) StatusWord(status model.Status) string {
	if t.Full != nil && status != model.Done {
		return "live"
	}
	return string(status)
}

// TasksView returns the table that keeps of each state only which places are
// live or done. Its ids hash just that, so they compare across programs.
//
// Each edge is a distinct pair of states, and has the words of the first step
// that joins them. Steps list only births and ends, live tasks are all Runnable,
// and there are no variables. A node that merges ends with several outcomes
// has one outcome that names them: "1 or 2".
func (t *Table) TasksView() *Table {
	if t.Full != nil {
		return t
	}
	changes, ids := make([]uint64, len(t.Steps)), make([]uint64, len(t.States))
	for i := range t.Steps {
		changes[i] = idChange(&t.Steps[i])
	}
	ids[0] = idChange(&t.Setup)
	t.walk(func(from, edge uint32) { ids[t.Edges[edge].To] = ids[from] + changes[t.Edges[edge].Step] })
	view := t.mergeStates(ids)
	view.Full, view.untaken = t, make([]uint32, len(view.States))
	var nodes hash.Index
	for _, node := range view.States {
		nodes.Add(node.ID)
	}
	nodeOf, ends := make([]uint32, len(ids)), mergedEnds{}
	for s, untaken := range t.Untaken() {
		nodeOf[s], _ = nodes.Find(ids[s])
		view.untaken[nodeOf[s]] = saturate(uint64(view.untaken[nodeOf[s]]) + uint64(untaken))
		if outcome := t.Outcome(uint32(s)); outcome != nil {
			ends[nodeOf[s]] = append(ends[nodeOf[s]], *outcome)
		}
	}
	ends.fill(view)
	for _, p := range t.Paths {
		view.Paths = append(view.Paths, Path{p.Seed, view.project(nodeOf, p.Edges)})
	}
	if t.Mark != nil {
		// No task is born or ends on a cycle, so the view has no loop.
		view.Mark = &Mark{Edges: view.project(nodeOf, t.Mark.Edges), Note: t.Mark.Note}
	}
	return view
}

// idChange returns what a step adds to the id of a state of the view, which is
// the sum of a hash for each place that is live or done.
func idChange(step *model.Step) (change uint64) {
	for _, task := range step.Tasks {
		place := hash.String(task.Place)
		live, done := hash.Join(place, 1), hash.Join(place, 2)
		if task.Born {
			change += live
		}
		if task.Status == model.Done {
			change += done - live
		}
	}
	return change
}

func viewStep(step model.Step) model.Step {
	tasks := step.Tasks
	step.Tasks, step.Vars = nil, nil
	for _, task := range tasks {
		if task.Status != model.Done {
			task.Status = model.Runnable
		}
		if task.Born || task.Status == model.Done {
			task.Detail, task.Where = "", ""
			step.Tasks = append(step.Tasks, task)
		}
	}
	return step
}

// mergeStates returns a table with one state for all states that are given the same id.
func (t *Table) mergeStates(ids []uint64) *Table {
	b := NewBuilder(t.Origin, viewStep(t.Setup), State{ID: ids[0]})
	copyStep, stepOf := b.stepCopier(t, viewStep), map[[2]uint64]uint32{}
	t.eachStateBreadthFirst(func(s uint32) { // the builder must know an edge's source
		for e := t.First[s]; e < t.First[s+1]; e++ {
			if pair := [2]uint64{ids[s], ids[t.Edges[e].To]}; pair[0] != pair[1] {
				if _, known := stepOf[pair]; !known {
					stepOf[pair] = copyStep(t.Edges[e].Step)
				}
				b.AddEdge(pair[0], stepOf[pair], State{ID: pair[1]}, t.runs(e))
			}
		}
	})
	return b.Table()
}

// project returns the edges of a view that a path from the start of its full graph takes.
func (t *Table) project(nodeOf, path []uint32) (edges []uint32) {
	at := uint32(0)
	for _, e := range path {
		if to := nodeOf[t.Full.Edges[e].To]; to != at {
			i := slices.IndexFunc(t.Out(at), func(e Edge) bool { return e.To == to })
			edges, at = append(edges, t.First[at]+uint32(i)), to
		}
	}
	return edges
}
