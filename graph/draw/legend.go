package draw

import (
	"maps"
	"slices"
	"strings"

	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/graph/draw/internal/svg"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// A legend has a key for each symbol that some panel has drawn.
type legend [len(rowNames)][]legendKey

// The rows of a legend.
const (
	actorRow = iota
	stateRow
	cellRow
	valueRow
	edgeRow
	endRow
	overlayRow
	viewRow
	hintRow
)

var rowNames = [...]string{"Who steps", "States", "Variables", "Values", "Transitions", "Ends", "Overlay", "View", "Hover"}

// A legendKey's icon, if it has one, is centred on the origin and at most iconWidth wide.
type legendKey struct {
	icon  svg.Markup
	label string
}

const (
	iconWidth  = 22.0
	legendSize = 13.0
	maxKeys    = 24 // of actors, values or outcomes
)

// add adds a key, unless the row has it.
func (l *legend) add(row int, icon svg.Markup, label string) {
	if !slices.ContainsFunc(l[row], func(k legendKey) bool { return k.label == label && slices.Equal(k.icon, icon) }) {
		l[row] = append(l[row], legendKey{icon, label})
	}
}

// addSome adds the first of n keys, and says how many are left.
func (l *legend) addSome(row, n int, key func(i int) (svg.Markup, string)) {
	for i := range min(n, maxKeys) {
		icon, label := key(i)
		l.add(row, icon, label)
	}
	if n > maxKeys {
		l.add(row, nil, "and "+text.Count(n-maxKeys, "other"))
	}
}

func lineIcon(colour string, width float64) svg.Markup {
	return svg.Of(`<path d="M-10 0h20" stroke="%v" stroke-width="%v"/>`, colour, width)
}

func dotIcon(colour string) svg.Markup { return svg.Of(`<circle r="6" fill="%v"/>`, colour) }

// addActors names each colour, in the order in which states show the tasks.
func (l *legend) addActors(panels []panel) {
	names, clock := map[string][]string{}, false
	name := func(place, name string) {
		if known := names[place]; len(known) < 3 && !slices.Contains(known, name) {
			names[place] = append(known, name)
		}
	}
	for _, s := range panels {
		if !s.byActor {
			continue
		}
		for _, task := range s.tasks() {
			name(task.Place, task.Name)
		}
		steps := s.Steps
		if s.Kind() == table.OutcomesView || s.Kind() == table.VarsView {
			steps = s.Full.Steps // an edge stands for the steps of several actors
		}
		for _, step := range steps {
			if step.Kind == model.ClockActor {
				clock = true
			} else {
				name(step.Actor, step.Name)
			}
		}
	}
	icon := dotIcon
	if !slices.ContainsFunc(panels, func(p panel) bool { return p.shrinks }) {
		icon = func(colour string) svg.Markup { return lineIcon(colour, 3) } // in a shape, a dot is a state
	}
	places := slices.SortedFunc(maps.Keys(names), model.ComparePlaces)
	l.addSome(actorRow, len(places), func(i int) (svg.Markup, string) {
		return icon(panels[0].colours.Of(places[i])), text.Clip(strings.Join(names[places[i]], " / "), maxLabel)
	})
	if clock {
		l.add(actorRow, icon(palette.Clock), "clock")
	}
}

// addCommon adds the keys that every kind of picture has.
func (l *legend) addCommon(s *diagram) {
	if s.membership != nil {
		s.membership.explain(l)
	}
	if slices.Contains(s.doomed, true) {
		l.add(stateRow, svg.Of(`<rect x="-10" y="-7" width="20" height="14" rx="4" fill="%v" stroke="%v"/>`, palette.Doomed, faint), doomedWords)
	}
	mark := s.Whole().Mark
	if s.Mark != nil {
		l.add(edgeRow, markLine(svg.Of("M-5 0h10"), false, 1), "the failing run, of "+text.Count(len(mark.Edges), "step"))
	}
	if s.Mark != nil && s.Mark.Loop > 0 {
		l.add(edgeRow, markLine(svg.Of("M-10 0h20"), true, 1), "its loop of "+text.Count(mark.Loop, "step")+", for ever")
	}
}

// addDeciding explains the steps after which only bad ends remain, if there are any.
func (l *legend) addDeciding(s *diagram, icon svg.Markup) {
	if !s.doomed[0] && slices.Contains(s.doomed, true) {
		l.add(edgeRow, icon, "a step that leaves only bad ends")
	}
}

// addOutcomes is for pictures that have no room to name each end.
func (l *legend) addOutcomes(s *diagram) {
	results := s.Whole().Results()
	l.addSome(endRow, len(results), func(i int) (svg.Markup, string) {
		line := words.ResultLine(results[i])
		return s.endDot(svg.Point{}, 5, results[i], line), text.ClipMiddle(line, maxTitle)
	})
}

// draw sets the rows in the given width. Short rows share a line.
func (l *legend) draw(width float64, ofViews bool) (m svg.Markup, height float64) {
	const indent, lineHeight, gap = 84.0, 22.0, 16.0
	m.Add(`<path d="M0 0h%v" stroke="%v"/><g font-size="%v">`+"\n", width, pale, legendSize)
	x, y, names := width, 0.0, rowNames
	if ofViews {
		names[stateRow] = "Groups"
	}
	for row, keys := range l {
		if len(keys) == 0 {
			continue
		}
		bold := svg.BoldWidth(names[row], legendSize)
		heading := bold + gap/2
		need := heading
		for _, key := range keys {
			need += key.width() + gap
		}
		if x += gap; x+need > width && row == hintRow {
			break // the hint is shown only if it fits on the last line
		} else if x+need > width {
			x, y, heading = 0, y+lineHeight, indent
		}
		m.Add(`<text x="%v" y="%v" font-weight="bold" fill="%v" %v>%v</text>`, x, y, muted, svg.Fit(bold), names[row])
		x += heading
		for _, key := range keys {
			if x > indent && x+key.width() > width {
				x, y = indent, y+lineHeight
			}
			if key.icon != nil {
				m.Add(`<g transform="translate(%v %v)">%v</g>`, x+iconWidth/2, y-4.5, key.icon)
			}
			x += key.width()
			words := svg.Width(key.label, legendSize)
			m.Add(`<text x="%v" y="%v" %v>%v</text>`+"\n", x-words, y, svg.Fit(words), key.label)
			x += gap
		}
	}
	m.Add("</g>")
	return m, y + 4
}

func (k legendKey) width() float64 {
	if k.icon == nil {
		return svg.Width(k.label, legendSize)
	}
	return iconWidth + 3 + svg.Width(k.label, legendSize)
}
