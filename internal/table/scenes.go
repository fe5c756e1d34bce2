package table

import (
	"maps"
	"slices"

	"github.com/ravel/ravel/internal/model"
)

// Scene returns the tasks of a state, in the order of the spawn tree, and its
// variables. It follows one path; for all states, use [Table.Scenes].
func (r Routes) Scene(state uint32) (tasks []model.Task, vars []model.Var) {
	taskAt, varAt := map[string]model.Task{}, map[string]model.Var{}
	apply := func(step *model.Step) {
		for _, task := range step.Tasks {
			task.Born = false
			taskAt[task.Place] = task
		}
		for _, v := range step.Vars {
			varAt[v.Key] = v
		}
	}
	apply(&r.table.Setup)
	for _, e := range r.To(state) {
		apply(&r.table.Steps[r.table.Edges[e].Step])
	}
	return inPlaceOrder(taskAt), inPlaceOrder(varAt)
}

func inPlaceOrder[T any](byPlace map[string]T) []T {
	var sorted []T
	for _, place := range slices.SortedFunc(maps.Keys(byPlace), model.ComparePlaces) {
		sorted = append(sorted, byPlace[place])
	}
	return sorted
}

// A Scene is the tasks and variables of a state, ordered as by [Routes.Scene].
// Scenes share their lists and point into the table, so they must not be changed.
// Task.Born means nothing here.
type Scene struct {
	Tasks []*model.Task
	Vars  []*model.Var
}

// Scenes returns the scene of every state, at up to 8 bytes for each task and
// variable of each.
func (t *Table) Scenes() []Scene {
	scenes := make([]Scene, len(t.States))
	scenes[0] = Scene{}.after(&t.Setup)
	t.walk(func(from, edge uint32) {
		e := t.Edges[edge]
		scenes[e.To] = scenes[from].after(&t.Steps[e.Step])
	})
	return scenes
}

func (s Scene) after(step *model.Step) Scene {
	return Scene{
		Tasks: updated(s.Tasks, step.Tasks, func(t *model.Task) string { return t.Place }),
		Vars:  updated(s.Vars, step.Vars, func(v *model.Var) string { return v.Key }),
	}
}

// updated returns a list that is sorted by place with the changes put in.
func updated[T any](list []*T, changes []T, place func(*T) string) []*T {
	if len(changes) == 0 {
		return list
	}
	list = append(make([]*T, 0, len(list)+len(changes)), list...)
	for c := range changes {
		change := &changes[c]
		i, found := slices.BinarySearchFunc(list, change, func(a, b *T) int { return model.ComparePlaces(place(a), place(b)) })
		if found {
			list[i] = change
		} else {
			list = slices.Insert(list, i, change)
		}
	}
	return list
}
