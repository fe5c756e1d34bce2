package graph

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// table is the content of a .ravel file. Any change here needs a new fileVersion.
func (c *codec) table(t *table.Table) {
	c.origin(&t.Origin)
	c.step(&t.Setup)
	items(c, &t.Steps, 216, (*codec).step)
	items(c, &t.Outcomes, 32, (*codec).outcome)

	// Values of one kind are written together, as they compress better that way.
	items(c, &t.States, 24, func(c *codec, s *table.State) { c.fixed64(&s.ID) })
	for i := range t.States {
		number(c, &t.States[i].Moves)
		number(c, &t.States[i].End)
		c.flag(&t.States[i].TimerWaiting)
	}
	var before uint32
	items(c, &t.First, 4, func(c *codec, first *uint32) { c.offset(first, before); before = *first })
	before = 0
	items(c, &t.Edges, 8, func(c *codec, e *table.Edge) { c.offset(&e.To, before); before = e.To })
	for i := range t.Edges {
		number(c, &t.Edges[i].Step)
	}

	items(c, &t.Runs, 8, number)
	items(c, &t.Ended, 8, number)
	number(c, &t.Cut)
	items(c, &t.Paths, 32, (*codec).path)
	c.tree(&t.Tree)

	if t.OldVersion == 1 {
		return
	}
	for step := range eachStep(t) {
		items(c, &step.Messages, 120, (*codec).message)
	}

	if t.OldVersion == 2 {
		return
	}
	for step := range eachStep(t) {
		for i := range step.Messages {
			text(c, &step.Messages[i].NewKey)
		}
		for i := range step.Tasks {
			c.flag(&step.Tasks[i].Failed)
		}
	}
	c.code(&t.Code)
}

// eachStep yields the set-up, and then the other steps.
func eachStep(t *table.Table) iter.Seq[*model.Step] {
	return func(yield func(*model.Step) bool) {
		goOn := yield(&t.Setup)
		for i := 0; i < len(t.Steps) && goOn; i++ {
			goOn = yield(&t.Steps[i])
		}
	}
}

// markFailedTasks completes a table of version 1 or 2, which tell only by these words that a task has failed.
func markFailedTasks(t *table.Table) {
	for step := range eachStep(t) {
		for i := range step.Tasks {
			task := &step.Tasks[i]
			saysSo := strings.HasPrefix(task.Detail, "failed") || task.Detail == "was running at the failure"
			task.Failed = task.Status == model.Done && saysSo
		}
	}
}

// code is the names of the parts in order, and then their hashes.
func (c *codec) code(code *model.Code) {
	parts := slices.Sorted(maps.Keys(*code))
	items(c, &parts, 64, text)
	if c.in != nil && len(parts) > 0 {
		*code = model.Code{}
	}
	for _, part := range parts {
		hash := (*code)[part]
		c.fixed64(&hash)
		if c.in != nil {
			(*code)[part] = hash
		}
	}
}

func (c *codec) message(m *model.Message) {
	text(c, &m.Event)
	for _, field := range []*string{&m.Key, &m.Text, &m.From.Task, &m.From.Node, &m.To.Task, &m.To.Node} {
		text(c, field)
	}
	number(c, &m.Skip)
}

func (c *codec) origin(o *table.Origin) {
	text(c, &o.Name)
	items(c, &o.Args, 40, (*codec).arg)
	for _, b := range []*bool{&o.Isolated, &o.FIFO, &o.AnyTimers, &o.Clocked, &o.Exhaustive} {
		c.flag(b)
	}
	number(c, &o.MaxSteps)
	c.seeds(&o.Plan)
	number(c, &o.Shards)
	items(c, &o.Seeds, 16, (*codec).seeds)
	text(c, &o.Limit)
}

func (c *codec) arg(a *model.Arg) {
	text(c, &a.Name)
	text(c, &a.Value)
	c.flag(&a.Default)
}

func (c *codec) seeds(s *table.Seeds) {
	number(c, &s.First)
	number(c, &s.Count)
}

func (c *codec) step(s *model.Step) {
	text(c, &s.Kind)
	for _, field := range []*string{&s.Actor, &s.Name, &s.Text, &s.Where, &s.Caveat, &s.Apart} {
		text(c, field)
	}
	items(c, &s.Picks, 32, (*codec).pick)
	items(c, &s.Tasks, 88, (*codec).task)
	items(c, &s.Vars, 48, (*codec).variable)
	items(c, &s.Traceback, 16, text)
}

func (c *codec) pick(p *model.Pick) {
	number(c, &p.Value)
	number(c, &p.Of)
	c.flag(&p.Wide)
	c.float(&p.Fault)
}

func (c *codec) task(t *model.Task) {
	text(c, &t.Status)
	for _, field := range []*string{&t.Place, &t.Name, &t.Detail, &t.Where} {
		text(c, field)
	}
	c.flag(&t.Born)
	c.flag(&t.Daemon)
}

func (c *codec) variable(v *model.Var) {
	text(c, &v.Key)
	text(c, &v.Name)
	text(c, &v.Value)
}

func (c *codec) outcome(o *model.Outcome) {
	text(c, &o.Kind)
	text(c, &o.Value)
}

func (c *codec) path(p *table.Path) {
	number(c, &p.Seed)
	items(c, &p.Edges, 4, number)
}

func (c *codec) tree(tree **table.Tree) {
	present := *tree != nil
	if c.flag(&present); !present {
		return
	}
	if c.in != nil {
		*tree = &table.Tree{}
	}
	number(c, &(*tree).Schedules)
	items(c, &(*tree).Probabilities, 8, (*codec).float)
}
