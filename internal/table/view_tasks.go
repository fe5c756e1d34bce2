package table

import (
	"github.com/ravel/ravel/internal/array"
	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// TasksView returns the view that keeps of each state only which places are live or
// done. Its ids hash just that, so they compare across programs. Its steps list only
// births and ends, live tasks are all Runnable, and there are no variables.
func (t *Table) TasksView() *Table {
	if t.Kind() == TasksView {
		return t
	}
	t = t.Whole()
	g := grouping{kind: TasksView, name: TasksView, ids: array.Make[uint64](len(t.States)), setup: t.Setup, contents: keepBirthsAndEnds}
	changes := make([]uint64, len(t.Steps))
	for i := range t.Steps {
		changes[i] = idChange(&t.Steps[i])
	}
	g.ids[0] = idChange(&t.Setup)
	t.walk(func(from, edge uint32) { g.ids[t.Edges[edge].To] = g.ids[from] + changes[t.Edges[edge].Step] })
	keepBirthsAndEnds(&g.setup, 0)
	return t.merge(g, t.badFutures())
}

// idChange returns what a step adds to the id of a node, which is the sum of a hash
// for each place that is live or done.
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

func keepBirthsAndEnds(step *model.Step, _ uint64) {
	tasks := step.Tasks
	step.Tasks, step.Vars = nil, nil
	for _, task := range tasks {
		if task.Status != model.Done {
			task.Status = model.Runnable
		}
		if task.Born || task.Status == model.Done {
			task.Detail, task.Where, task.Failed = "", "", false
			step.Tasks = append(step.Tasks, task)
		}
	}
}
