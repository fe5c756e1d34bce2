package draw

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/graph/draw/internal/svg"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// variables shows on each card the variables that tell states apart. A few are
// written out. More get a cell each, with a short code for the value.
type variables struct {
	shown  []*model.Var // each as it first was
	values []string     // if in cells: the distinct values
	codes  map[string]string
}

const (
	maxWritten = 4
	maxCells   = 3 * slotsPerRow
	maxValue   = 16 // columns of a name or a value that is written out
	varSize    = 11.5
)

func variablesOf(scenes []table.Scene) (v variables) {
	first, varies := map[string]*model.Var{}, map[string]bool{}
	for _, scene := range scenes {
		for _, now := range scene.Vars {
			if was := first[now.Key]; was == nil {
				first[now.Key], v.shown = now, append(v.shown, now)
			} else if was.Value != now.Value {
				varies[now.Key] = true
			}
		}
	}
	v.shown = slices.DeleteFunc(v.shown, func(was *model.Var) bool { return !varies[was.Key] })
	if len(v.shown) <= maxWritten {
		return v
	}
	v.shown, v.codes = v.shown[:min(len(v.shown), maxCells)], map[string]string{}
	taken := map[string]bool{}
	for _, scene := range scenes {
		for _, now := range v.in(scene) {
			if now != nil && v.codes[now.Value] == "" {
				code := codeFor(now.Value, taken)
				v.values, v.codes[now.Value], taken[code] = append(v.values, now.Value), code, true
			}
		}
	}
	return v
}

// codeFor returns the start of a value or, if that is taken, a number.
func codeFor(value string, taken map[string]bool) string {
	if _, err := strconv.Atoi(value); err == nil && len(value) <= 2 {
		return value
	}
	letters := []rune(text.Plain(strings.TrimLeft(value, `"'0123456789-`)))
	for n := 1; n <= min(len(letters), 2); n++ {
		if code := string(letters[:n]); !taken[code] {
			return code
		}
	}
	return "#" + strconv.Itoa(len(taken))
}

// in returns the shown variables as they are in a scene: nil for one not yet made.
func (v variables) in(scene table.Scene) []*model.Var {
	vars := make([]*model.Var, len(v.shown))
	for _, now := range scene.Vars {
		if i := slices.IndexFunc(v.shown, func(was *model.Var) bool { return was.Key == now.Key }); i >= 0 {
			vars[i] = now
		}
	}
	return vars
}

func written(v *model.Var) (name, value string) {
	return text.Clip(v.Name, maxValue) + " = ", text.Clip(v.Value, maxValue)
}

func (v variables) size(scene table.Scene) (size svg.Point) {
	if v.codes != nil {
		size, _ = grid(len(v.shown))
		return size
	}
	for _, now := range v.in(scene) {
		if now != nil {
			name, value := written(now)
			size = svg.Point{X: max(size.X, svg.Width(name, varSize)+1.08*svg.Width(value, varSize)), Y: size.Y + slot}
		}
	}
	return size
}

// draw sets the variables under a point.
func (v variables) draw(scene table.Scene, top svg.Point) (m svg.Markup) {
	_, centre := grid(len(v.shown))
	for i, now := range v.in(scene) {
		switch {
		case now == nil:
		case v.codes != nil:
			m.Add("%v", v.cell(top.Plus(centre(i).X, centre(i).Y), now.Value))
		default:
			name, value := written(now)
			top.Y += slot
			m.Add(`<text x="%v" y="%v" text-anchor="middle" font-size="%v" fill="%v">%v<tspan fill="%v" font-weight="bold">%v</tspan></text>`,
				top.X, top.Y-2.5, varSize, muted, name, ink, value)
		}
	}
	return m
}

// cell is pale for a value that some variable starts with, so that changes stand out.
func (v variables) cell(at svg.Point, value string) svg.Markup {
	fill, colour := pale, muted
	if !slices.ContainsFunc(v.shown, func(was *model.Var) bool { return was.Value == value }) {
		fill, colour = palette.Nth(slices.Index(v.values, value)), "#fff"
	}
	code := v.codes[value]
	return svg.Of(`<rect %v rx="2" fill="%v"/><text x="%v" y="%v" text-anchor="middle" font-size="%v" fill="%v">%v</text>`,
		svg.Box{Point: at}.Grown(slot/2-0.6).Attributes(), fill, at.X, at.Y+3.3, min(10.5, 12/svg.Width(code, 1)), colour, code)
}

func (v variables) explain(l *legend) {
	if v.codes == nil {
		return
	}
	names := make([]string, len(v.shown))
	for i, was := range v.shown {
		names[i] = text.Clip(was.Name, maxValue)
	}
	for some := range slices.Chunk(names, 4) {
		l.add(cellRow, nil, strings.Join(some, ", "))
	}
	l.addSome(valueRow, len(v.values), func(i int) (svg.Markup, string) {
		return v.cell(svg.Point{}, v.values[i]), text.Clip(v.values[i], maxLabel)
	})
}
