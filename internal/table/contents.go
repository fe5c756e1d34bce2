package table

import (
	"slices"

	"github.com/ravel/ravel/internal/model"
)

// Contents are the tasks and variables of a state, in the order of the spawn tree.
// They point into the table, so they must not be changed. Task.Born means nothing here.
type Contents struct {
	Tasks []*model.Task
	Vars  []*model.Var
}

// Contents applies the steps on the path to a state. For all states, use [Table.AllContents].
func (p ShortestPaths) Contents(state uint32) (c Contents) {
	c.apply(&p.table.Setup)
	for _, e := range p.To(state) {
		c.apply(&p.table.Steps[p.table.Edges[e].Step])
	}
	return c
}

// AllContents returns those of every state, at up to 8 bytes for each task and variable of each.
func (t *Table) AllContents() []Contents {
	all := make([]Contents, len(t.States))
	all[0].apply(&t.Setup)
	t.walk(func(from, edge uint32) {
		c := Contents{slices.Clone(all[from].Tasks), slices.Clone(all[from].Vars)}
		c.apply(&t.Steps[t.Edges[edge].Step])
		all[t.Edges[edge].To] = c
	})
	return all
}

func (c *Contents) apply(step *model.Step) {
	c.Tasks = updated(c.Tasks, step.Tasks, func(t *model.Task) string { return t.Place })
	c.Vars = updated(c.Vars, step.Vars, func(v *model.Var) string { return v.Key })
}

// updated puts changes into a list that is sorted by place.
func updated[T any](list []*T, changes []T, place func(*T) string) []*T {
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
