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
// and there are no variables. Where ends with several outcomes fall together, the
// state has one outcome that names them: "1 or 2".
func (t *Table) TasksView() *Table {
	if t.Full != nil {
		return t
	}
	v := newViewer(t)
	v.addEdges()
	view := v.builder.Table()
	view.Full, view.Cut = t, t.Cut
	v.renumber(view)
	v.fillStates(view)
	v.fillEnds(view)
	v.fillPaths(view)
	return view
}

// A viewer makes the tasks view of a table.
type viewer struct {
	full    *Table
	builder *Builder
	ids     hash.Index // numbers the view's states
	idOf    []uint64   // by that number
	group   []uint32   // for each state of the full table, its state in the view
}

func newViewer(t *Table) *viewer {
	v := &viewer{full: t, group: make([]uint32, len(t.States))}
	changes := make([]uint64, len(t.Steps))
	for i := range t.Steps {
		changes[i] = idChange(&t.Steps[i])
	}
	v.number(idChange(&t.Setup))
	t.walk(func(from, edge uint32) {
		e := t.Edges[edge]
		v.group[e.To] = v.group[from]
		if change := changes[e.Step]; change != 0 {
			v.group[e.To] = v.number(v.idOf[v.group[from]] + change)
		}
	})
	v.builder = NewBuilder(t.Origin, viewStep(t.Setup), State{ID: v.idOf[0]})
	return v
}

func (v *viewer) number(id uint64) uint32 {
	n, added := v.ids.Add(id)
	if added {
		v.idOf = append(v.idOf, id)
	}
	return n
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

// addEdges goes breadth first, as the builder must know an edge's source.
func (v *viewer) addEdges() {
	t := v.full
	var pairs hash.Index
	var stepOf []uint32 // for each pair
	steps := v.builder.stepCopier(t, viewStep)
	t.eachState(func(s uint32) {
		for e := t.First[s]; e < t.First[s+1]; e++ {
			from, to := v.group[s], v.group[t.Edges[e].To]
			if from == to {
				continue
			}
			pair, added := pairs.Add(hash.Join(0, uint64(from)<<32|uint64(to)))
			if added {
				stepOf = append(stepOf, steps(t.Edges[e].Step))
			}
			if added || t.Runs != nil {
				v.builder.AddEdge(v.idOf[from], stepOf[pair], State{ID: v.idOf[to]}, t.runs(e))
			}
		}
	})
}

// renumber makes group name the states of the finished view.
func (v *viewer) renumber(view *Table) {
	final := make([]uint32, len(view.States))
	for s, state := range view.States {
		n, _ := v.ids.Find(state.ID)
		final[n] = uint32(s)
	}
	for s, n := range v.group {
		v.group[s] = final[n]
	}
}

func (v *viewer) fillStates(view *Table) {
	view.untaken = make([]uint32, len(view.States))
	for s, n := range v.full.Untaken() {
		view.addUntaken(v.group[s], n)
	}
	view.countMoves()
}

func (v *viewer) fillEnds(view *Table) {
	t, ends := v.full, jointEnds{}
	stopped := t.stopped()
	for s, state := range t.States {
		if state.End != 0 {
			ends.add(v.group[s], t.Outcomes[state.End-1], stopped[uint32(s)])
		}
	}
	ends.fill(view)
}

func (v *viewer) fillPaths(view *Table) {
	for _, p := range v.full.Paths {
		view.Paths = append(view.Paths, Path{p.Seed, v.project(view, p.Edges)})
	}
	if mark := v.full.Mark; mark != nil {
		// No task is born or ends on a cycle, so the view has no loop.
		view.Mark = &Mark{Edges: v.project(view, mark.Edges), Note: mark.Note}
	}
}

// project returns the edges of the view that a path from the start takes.
func (v *viewer) project(view *Table, path []uint32) (edges []uint32) {
	at := uint32(0)
	for _, e := range path {
		if to := v.group[v.full.Edges[e].To]; to != at {
			edges, at = append(edges, view.edgeBetween(at, to)), to
		}
	}
	return edges
}

// edgeBetween returns the first edge from one state to another, which must exist.
func (t *Table) edgeBetween(from, to uint32) uint32 {
	return t.First[from] + uint32(slices.IndexFunc(t.Out(from), func(e Edge) bool { return e.To == to }))
}

func (t *Table) addUntaken(state, n uint32) {
	t.untaken[state] = saturate(uint64(t.untaken[state]) + uint64(n))
}

// countMoves gives each state of a view one move for each edge.
func (t *Table) countMoves() {
	for s := range t.States {
		t.States[s].Moves = t.First[s+1] - t.First[s]
	}
}
