package draw

import (
	"maps"
	"slices"

	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/graph/draw/internal/svg"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// tasks returns a task for each place that the graph has, in the order of the spawn tree.
func (s *subject) tasks() []model.Task {
	byPlace := map[string]model.Task{}
	for _, step := range slices.Backward(s.Steps) {
		for _, task := range step.Tasks {
			byPlace[task.Place] = task
		}
	}
	for _, task := range s.Setup.Tasks {
		byPlace[task.Place] = task
	}
	return slices.SortedFunc(maps.Values(byPlace), func(a, b model.Task) int { return model.ComparePlaces(a.Place, b.Place) })
}

// cards draws the states of a labelled picture. From the top, a card has a symbol
// for each task, always in the same spot, then the variables, then its outcome.
type cards struct {
	*subject
	scenes []table.Scene
	places []string
	vars   variables
}

// The parts of a card, in pixels and counts.
const (
	slot        = 14.0 // the room for a task's symbol, a cell or a line of text
	slotsPerRow = 12
	padding     = 4.0
	maxOutcome  = 32 // columns
)

func (s *subject) cards() *cards {
	c := &cards{subject: s, scenes: s.Scenes()}
	for _, task := range s.tasks() {
		c.places = append(c.places, task.Place)
	}
	c.vars = variablesOf(c.scenes)
	return c
}

// grid returns the size of n slots, and the centre of each, measured from the top centre.
func grid(n int) (size svg.Point, centre func(i int) svg.Point) {
	rows := (n + slotsPerRow - 1) / slotsPerRow
	columns := (n + rows - 1) / max(rows, 1)
	size = svg.Point{X: float64(max(columns, 0)) * slot, Y: float64(rows) * slot}
	return size, func(i int) svg.Point {
		return svg.Point{X: (float64(i%columns)+0.5)*slot - size.X/2, Y: (float64(i/columns) + 0.5) * slot}
	}
}

// badge returns the words and the colour of a state's outcome, if runs end there.
func (c *cards) badge(state uint32) (words, colour string) {
	if outcome, ends := c.end(state); ends {
		return text.Clip(outcomeWords(outcome), maxOutcome), palette.Outcome(outcome.Kind)
	}
	return "", ""
}

func (c *cards) size(state uint32) svg.Box {
	tasks, _ := grid(len(c.places))
	vars := c.vars.size(c.scenes[state])
	box := svg.Box{Width: max(tasks.X, vars.X, slot) + 3*padding, Height: max(tasks.Y+vars.Y, slot) + 2*padding}
	if words, _ := c.badge(state); words != "" {
		box.Width, box.Height = max(box.Width, badgeBox(words).Width+2*padding), box.Height+badgeBox(words).Height+padding/2
	}
	return box
}

func (c *cards) draw(state uint32, box svg.Box, failing bool) svg.Markup {
	scene := c.scenes[state]
	words, colour := c.badge(state)
	fill, border, weight := "#fff", faint, 1.0
	switch {
	case failing:
		border, weight = palette.Mark, 2
	case c.shares != nil:
		border, weight = c.shares.colour(c.shares.stateIn[state]), 1.6
		if c.shares.stateIn[state] == c.shares.all {
			fill = "#fffbeb"
		}
	case words != "":
		border, weight = colour, 1.6
	case c.untaken[state] > 0:
		border = palette.Open
	}
	m := svg.Of(`<g class="state"><title>%v</title><rect %v rx="8" fill="%v" stroke="%v" stroke-width="%v"/>`,
		c.stateLines(state, scene), box.Attributes(), fill, border, weight)
	top := box.Plus(0, padding-box.Height/2)
	status := map[string]model.Status{}
	for _, task := range scene.Tasks {
		status[task.Place] = task.Status
	}
	tasks, centre := grid(len(c.places))
	for i, place := range c.places {
		m.Add("%v", taskSymbol(top.Plus(centre(i).X, centre(i).Y), status[place], c.colours.Of(place)))
	}
	m.Add("%v", c.vars.draw(scene, top.Plus(0, tasks.Y)))
	if words != "" {
		m.Add("%v", badge(box.Plus(0, box.Height/2-padding-badgeBox(words).Height/2), words, colour))
	}
	if n := c.untaken[state]; n > 0 {
		corner := box.Plus(box.Width/2-1, box.Height/2-3)
		m.Add(`%v<text x="%v" y="%v" font-size="11" font-weight="bold" fill="%v">+%v</text>`, openStub(corner), corner.X+10, corner.Y+13, palette.Open, n)
	}
	m.Add("</g>\n")
	return m
}

func (c *cards) explain(l *legend) {
	seen := map[model.Status]bool{}
	for _, scene := range c.scenes {
		seen[""] = seen[""] || len(scene.Tasks) < len(c.places)
		for _, task := range scene.Tasks {
			seen[task.Status] = true
		}
	}
	for _, status := range []model.Status{model.Runnable, model.Blocked, model.Done} {
		if word := c.StatusWord(status); seen[status] && (c.shares == nil || len(l[stateRow]) == 0) {
			l.add(stateRow, taskSymbol(svg.Point{}, status, muted), word)
		} else if seen[status] && status == model.Runnable {
			l.add(overlayRow, taskSymbol(svg.Point{}, status, muted), word)
		}
	}
	if seen[""] {
		l.add(stateRow, taskSymbol(svg.Point{}, "", muted), "not born yet")
	}
	c.vars.explain(l)
	if slices.Max(c.untaken) > 0 {
		l.add(edgeRow, openStub(svg.Point{X: -4, Y: -3}), "+n: choices never taken")
	}
}
