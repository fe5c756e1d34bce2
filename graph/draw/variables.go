package draw

import (
	"slices"
	"strconv"

	"github.com/ravel/ravel/graph/draw/internal/svg"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// variables shows on each card the variables that tell states apart. A few are
// written out. More get a cell each, with a short code for the value.
type variables struct {
	shown  []*model.Var // each with the first value seen
	values *values      // if they are in cells
}

const (
	maxWritten = 4   // on a card
	maxLines   = 400 // in a picture
	maxCells   = 3 * slotsPerRow
	maxName    = 20 // columns, where it is written out
	maxValue   = 32
	varSize    = 11.5
)

// variablesOf picks the variables to show. Those that the user has chosen are all written out.
func variablesOf(allContents []table.Contents, known *values, chosen bool) (v variables) {
	first, varies := map[string]*model.Var{}, map[string]bool{}
	for _, contents := range allContents {
		for _, now := range contents.Vars {
			if was := first[now.Key]; was == nil {
				first[now.Key], v.shown = now, append(v.shown, now)
			} else if was.Value != now.Value {
				varies[now.Key] = true
			}
		}
	}
	if chosen && len(v.shown) <= maxCells {
		return v
	}
	v.shown = slices.DeleteFunc(v.shown, func(was *model.Var) bool { return !varies[was.Key] })
	if len(v.shown) <= 1 || len(v.shown) <= maxWritten && len(v.shown)*len(allContents) <= maxLines {
		return v
	}
	v.shown, v.values = v.shown[:min(len(v.shown), maxCells)], known
	for i, contents := range allContents {
		for _, now := range v.in(contents) {
			if now != nil {
				known.add(now.Value, i == 0)
			}
		}
	}
	return v
}

// cells returns how many cells a card has.
func (v variables) cells() int {
	if v.values == nil {
		return 0
	}
	return len(v.shown)
}

// in returns the shown variables as they are in a state: nil for one not yet made.
func (v variables) in(contents table.Contents) []*model.Var {
	vars := make([]*model.Var, len(v.shown))
	for _, now := range contents.Vars {
		if i := slices.IndexFunc(v.shown, func(was *model.Var) bool { return was.Key == now.Key }); i >= 0 {
			vars[i] = now
		}
	}
	return vars
}

func written(v *model.Var) (name, value string, width float64) {
	name, value = text.Clip(v.Name, maxName)+" = ", text.Clip(v.Value, maxValue)
	return name, value, svg.Width(name, varSize) + svg.BoldWidth(value, varSize)
}

func (v variables) size(contents table.Contents, cells grid) (size svg.Point) {
	if v.values != nil {
		return cells.size
	}
	for _, now := range v.in(contents) {
		if now != nil {
			_, _, width := written(now)
			size = svg.Point{X: max(size.X, width), Y: size.Y + slot}
		}
	}
	return size
}

// draw sets the variables under a point.
func (v variables) draw(contents table.Contents, top svg.Point, cells grid) (m svg.Markup) {
	for i, now := range v.in(contents) {
		switch {
		case now == nil:
		case v.values != nil:
			m.Add("%v", v.values.cell(cells.centre(top, i), now.Value))
		default:
			name, value, width := written(now)
			top.Y += slot
			m.Add(`<text x="%v" y="%v" text-anchor="middle" font-size="%v" fill="%v" %v>%v<tspan fill="%v" font-weight="bold">%v</tspan></text>`,
				top.X, top.Y-2.5, varSize, muted, svg.Fit(width), name, textColour, value)
		}
	}
	return m
}

func (v variables) explain(l *legend) {
	for i, was := range v.shown[:v.cells()] {
		l.add(cellRow, nil, strconv.Itoa(i+1)+". "+text.Clip(was.Name, maxLabel))
	}
}
