package draw

import (
	"maps"
	"slices"

	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/graph/draw/internal/svg"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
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
	scenes  []table.Scene
	places  []string
	vars    variables
	columns int // the most slots in a row
}

// The parts of a card, in pixels and counts.
const (
	slot        = 14.0 // the room for a task's symbol, a cell or a line of text
	slotsPerRow = 12
	padding     = 4.0
	maxOutcome  = 40 // columns
)

// cards folds long rows of slots in two if the widest layer would overflow the given width.
func (s *subject) cards(layers []int, width float64) *cards {
	c := &cards{subject: s, scenes: s.Scenes(), columns: slotsPerRow}
	for _, task := range s.tasks() {
		c.places = append(c.places, task.Place)
		s.values.tasks[task.Name] = s.colours.Of(task.Place)
	}
	c.vars = variablesOf(c.scenes, &s.values)
	widths := make([]float64, slices.Max(layers)+1)
	for state, layer := range layers {
		widths[layer] += c.size(uint32(state)).Width
	}
	if slots := max(len(c.places), c.vars.cells()); slots > 3 && slices.Max(widths) > 1.5*width {
		c.columns = min((slots+1)/2, slotsPerRow)
	}
	return c
}

// A grid is rows of slots.
type grid struct {
	columns int
	size    svg.Point
}

func (c *cards) grid(slots int) grid {
	if slots == 0 {
		return grid{}
	}
	rows := (slots + c.columns - 1) / c.columns
	columns := (slots + rows - 1) / rows
	return grid{columns, svg.Point{X: float64(columns) * slot, Y: float64(rows) * slot}}
}

// centre returns where a slot lies if the grid hangs from the given point.
func (g grid) centre(top svg.Point, i int) svg.Point {
	return top.Plus((float64(i%g.columns)+0.5)*slot-g.size.X/2, (float64(i/g.columns)+0.5)*slot)
}

// badge returns the words and the colour of a state's outcome, if runs end there.
func (c *cards) badge(state uint32) (words, colour string) {
	if outcome, ends := c.end(state); ends {
		return squeeze(outcomeWords(outcome), maxOutcome), c.endColour(outcome)
	}
	return "", ""
}

func (c *cards) size(state uint32) svg.Box {
	tasks, vars := c.grid(len(c.places)).size, c.vars.size(c.scenes[state], c.grid(c.vars.cells()))
	box := svg.Box{Width: max(tasks.X, vars.X, slot) + 2.5*padding, Height: max(tasks.Y+vars.Y, slot) + 2*padding}
	if words, _ := c.badge(state); words != "" {
		box.Width, box.Height = max(box.Width, badgeBox(words).Width+2*padding), box.Height+badgeBox(words).Height+padding/2
	}
	return box
}

// outline returns the attributes that colour a card's rectangle.
func (c *cards) outline(state uint32, failing bool) svg.Markup {
	fill, border, weight, dashes := "#fff", faint, 1.0, svg.Markup(nil)
	if c.untaken[state] > 0 {
		border, weight, dashes = palette.Open, 1.4, svg.Of(` stroke-dasharray="4 2.5"`)
	}
	switch words, colour := c.badge(state); {
	case failing:
		fill, border, weight = "#fff1f2", palette.Mark, 2
	case c.shares != nil && c.shares.stateIn[state] == c.shares.all:
		fill, border, weight = "#fffbeb", sharedColour, 1.6
	case c.shares != nil:
		border, weight = c.shares.colour(c.shares.stateIn[state]), 1.6
	case words != "":
		border, weight = colour, 1.6
	}
	return svg.Of(`fill="%v" stroke="%v" stroke-width="%v"%v`, fill, border, weight, dashes)
}

func (c *cards) draw(state uint32, box svg.Box, failing bool) svg.Markup {
	scene := c.scenes[state]
	m := svg.Of(`<g class="state"><title>%v</title><rect %v rx="8" %v/>`, c.stateLines(state, scene), box.Attributes(), c.outline(state, failing))
	top := box.Plus(0, padding-box.Height/2)
	status := map[string]model.Status{}
	for _, task := range scene.Tasks {
		status[task.Place] = task.Status
	}
	tasks := c.grid(len(c.places))
	for i, place := range c.places {
		m.Add("%v", taskSymbol(tasks.centre(top, i), status[place], c.colours.Of(place)))
	}
	m.Add("%v", c.vars.draw(scene, top.Plus(0, tasks.size.Y), c.grid(c.vars.cells())))
	if words, colour := c.badge(state); words != "" {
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
		row := stateRow
		if c.shares != nil && status == model.Runnable && !c.shares.ofViews {
			row = overlayRow // where the same symbol means "live"
		}
		if seen[status] {
			l.add(row, taskSymbol(svg.Point{}, status, muted), c.StatusWord(status))
		}
	}
	if seen[""] {
		l.add(stateRow, taskSymbol(svg.Point{}, "", muted), "not born yet")
	}
	c.vars.explain(l)
	if slices.Max(c.untaken) > 0 {
		l.add(edgeRow, openStub(svg.Point{X: -4, Y: -3}), "+n: choices unexplored")
	}
}
