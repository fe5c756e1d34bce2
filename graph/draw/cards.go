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
func (s *diagram) tasks() []model.Task {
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
	*diagram
	allContents []table.Contents
	places      []string
	vars        variables
	columns     int // the most slots in a row
}

// The parts of a card, in pixels and counts.
const (
	slot        = 14.0 // the room for a task's symbol, a cell or a line of text
	slotsPerRow = 12
	padding     = 4.0
	maxOutcome  = 40 // columns
	maxBadges   = 3
	remarkSize  = 11.5
)

// cards sizes the cards. If the widest layer would overflow the given width, it halves
// the number of slots in a row.
func (s *diagram) cards(layers []int, width float64) *cards {
	c := &cards{diagram: s, allContents: s.AllContents(), columns: slotsPerRow}
	for _, task := range s.tasks() {
		c.places = append(c.places, task.Place)
		s.values.tasks[task.Name] = s.colours.Of(task.Place)
	}
	c.vars = variablesOf(c.allContents, &s.values, s.Kind() == table.VarsView)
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

// centre returns the position of a slot, given the middle of the grid's top edge.
func (g grid) centre(top svg.Point, i int) svg.Point {
	return top.Plus((float64(i%g.columns)+0.5)*slot-g.size.X/2, (float64(i/g.columns)+0.5)*slot)
}

// A footer is a line at the bottom of a card: an end as a badge, or a remark on it or on the card.
type footer struct {
	words, colour string
	badge         bool
}

func (f footer) box() svg.Box {
	if f.badge {
		return badgeBox(f.words).Grown(1)
	}
	return svg.Box{Width: svg.Width(f.words, remarkSize), Height: remarkSize + 2}
}

func (f footer) draw(at svg.Point) svg.Markup {
	if f.badge {
		return badge(at, f.words, f.colour)
	}
	return svg.Of(`<text x="%v" y="%v" text-anchor="middle" font-size="%v" fill="%v" %v>%v</text>`,
		at.X, at.Y+remarkSize/3, remarkSize, f.colour, svg.Fit(f.box().Width), f.words)
}

func (c *cards) footers(state uint32) (footers []footer) {
	ends := c.Ends(state)
	for _, end := range ends[:min(len(ends), maxBadges)] {
		for i, phrase := range wrapFirst(c.endPhrases(state, end), maxOutcome) {
			footers = append(footers, footer{text.ClipMiddle(phrase, maxOutcome), c.ends.Of(end.Result), i == 0})
		}
	}
	if len(ends) > maxBadges {
		footers = append(footers, footer{"and " + text.Count(len(ends)-maxBadges, "other end"), muted, false})
	}
	if node, loops := c.loopNode(); loops && node == state {
		footers = append(footers, footer{loopWords, palette.Mark, false})
	}
	// A remark on an end may have given the number already.
	if c.View != nil && c.membership == nil && (len(ends) == 0 || ends[0].States == c.View.Nodes[state].States) {
		footers = append(footers, footer{text.Count(c.View.Nodes[state].States, "state"), muted, false})
	}
	return footers
}

func (c *cards) size(state uint32) svg.Box {
	tasks, vars := c.grid(len(c.places)).size, c.vars.size(c.allContents[state], c.grid(c.vars.cells()))
	box := svg.Box{Width: max(tasks.X, vars.X, slot) + 2.5*padding, Height: max(tasks.Y+vars.Y, slot) + 2*padding}
	for _, f := range c.footers(state) {
		box.Width, box.Height = max(box.Width, f.box().Width+2*padding), box.Height+f.box().Height
	}
	return box
}

// outline returns the attributes that colour a card's rectangle.
func (c *cards) outline(state uint32, failing bool) svg.Markup {
	fill, border, weight, dashes := "#fff", faint, 1.0, svg.Markup(nil)
	if colour := c.border(state); colour != "" {
		border, weight = colour, 1.6
	}
	if c.untaken[state] > 0 {
		dashes = svg.Of(` stroke-dasharray="4 2.5"`)
	}
	if failing {
		border, weight = palette.Mark, 2
	}
	if c.doomed[state] {
		fill = palette.Doomed
	} else if c.membership != nil && c.membership.stateIn[state] == c.membership.all {
		fill = "#fffbeb"
	}
	return svg.Of(`fill="%v" stroke="%v" stroke-width="%v"%v`, fill, border, weight, dashes)
}

func (c *cards) draw(state uint32, box svg.Box, failing bool) svg.Markup {
	contents := c.allContents[state]
	m := svg.Of(`<g class="state"><title>%v</title><rect %v rx="8" %v/>`, c.stateLines(state, contents), box.Attributes(), c.outline(state, failing))
	top := box.Plus(0, padding-box.Height/2)
	status := map[string]model.Status{}
	for _, task := range contents.Tasks {
		status[task.Place] = shownStatus(task)
	}
	tasks := c.grid(len(c.places))
	for i, place := range c.places {
		m.Add("%v", taskSymbol(tasks.centre(top, i), status[place], c.colours.Of(place)))
	}
	m.Add("%v", c.vars.draw(contents, top.Plus(0, tasks.size.Y), c.grid(c.vars.cells())))
	footers, at := c.footers(state), box.Plus(0, box.Height/2-padding+1)
	for _, f := range footers {
		at.Y -= f.box().Height
	}
	for _, f := range footers {
		m.Add("%v", f.draw(at.Plus(0, f.box().Height/2)))
		at.Y += f.box().Height
	}
	if n := c.untaken[state]; n > 0 {
		corner := box.Plus(box.Width/2-1, box.Height/2-3)
		m.Add(`%v<text x="%v" y="%v" font-size="11" font-weight="bold" fill="%v">+%v</text>`, unexploredStub(corner), corner.X+10, corner.Y+13, palette.Open, n)
	}
	m.Add("</g>\n")
	return m
}

func (c *cards) explain(l *legend) {
	seen := map[model.Status]bool{}
	for _, contents := range c.allContents {
		seen[""] = seen[""] || len(contents.Tasks) < len(c.places)
		for _, task := range contents.Tasks {
			seen[shownStatus(task)] = true
		}
	}
	for _, status := range []model.Status{model.Runnable, model.Blocked, model.Done} {
		row := stateRow
		if c.membership != nil && status == model.Runnable && !c.membership.ofViews {
			row = overlayRow // where the same symbol means "live"
		}
		if seen[status] {
			l.add(row, taskSymbol(svg.Point{}, status, muted), c.StatusWord(status))
		}
	}
	if seen[failedStatus] {
		l.add(stateRow, taskSymbol(svg.Point{}, failedStatus, muted), "failed")
	}
	if seen[""] {
		l.add(stateRow, taskSymbol(svg.Point{}, "", muted), "not born yet")
	}
	if c.View != nil && c.membership == nil {
		l.add(viewRow, nil, "a card is a group of states, so a path through the cards may be no run")
	}
	c.vars.explain(l)
	if slices.Max(c.untaken) > 0 {
		l.add(edgeRow, unexploredStub(svg.Point{X: -4, Y: -3}), "+n: choices unexplored")
	}
}
