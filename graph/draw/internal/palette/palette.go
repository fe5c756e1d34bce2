// Package palette gives tasks and outcomes their colours, as "#rrggbb".
package palette

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// Colours that belong to no task.
const (
	Clock = "#6b7280" // steps of the clock, and of an unknown actor
	Mark  = "#e11d48" // a failing run
	Open  = "#d97706" // choices that were never taken

	Doomed   = "#fddcc8" // behind a state from which only bad ends remain
	Deciding = "#9a3412" // a step into such a state from one that is not
)

// A Palette holds the colour of each task and rule, by its place.
type Palette map[string]string

// For colours the tasks and rules of some graphs. Places nearer the root come
// first, so programs whose spawn trees begin alike have the same colours there.
func For(tables ...*table.Table) Palette {
	tasks, rules := map[string]bool{}, map[string]bool{}
	for _, t := range tables {
		t = t.Whole()
		for _, task := range t.Setup.Tasks {
			tasks[task.Place] = true
		}
		for _, step := range t.Steps {
			for _, task := range step.Tasks {
				tasks[task.Place] = true
			}
			if step.Kind != model.ClockActor {
				rules[step.Actor] = true
			}
		}
	}
	p := Palette{}
	for _, places := range []map[string]bool{tasks, rules} {
		for _, place := range slices.SortedFunc(maps.Keys(places), byLevel) {
			if p[place] == "" {
				p[place] = Nth(len(p))
			}
		}
	}
	return p
}

func byLevel(a, b string) int {
	return cmp.Or(cmp.Compare(strings.Count(a, "."), strings.Count(b, ".")), model.ComparePlaces(a, b), cmp.Compare(a, b))
}

// Of returns the colour of a task's place or a step's actor.
func (p Palette) Of(place string) string { return cmp.Or(p[place], Clock) }

// first begins with the colours of Okabe and Ito, which stay apart under the
// common kinds of colour blindness. The pale ones are darkened to carry text.
var first = [...]string{
	"#0072b2", "#d55e00", "#009e73", "#c2599b", "#c99400",
	"#3fa7dc", "#5b3fa8", "#882255", "#7a8a1e", "#7c5236",
}

// Nth returns the n-th of an endless series of colours, from 0.
func Nth(n int) string {
	if n < len(first) {
		return first[n]
	}
	// Turning by the golden angle keeps neighbours in the series far apart.
	hue, light := float64(n)*137.508, 0.28+0.07*float64(n%3)
	channel := func(offset float64) int {
		k := math.Mod(offset+hue/30, 12)
		return int(255 * (light - 0.6*min(light, 1-light)*max(-1, min(k-3, 9-k, 1))))
	}
	return fmt.Sprintf("#%02x%02x%02x", channel(0), channel(8), channel(4))
}

// Results gives each result of some graphs a colour on which white text is legible.
type Results struct {
	colours  map[table.Result]string
	unjudged bool // an end may break a property without that being known, so none is green
}

// ResultsFor tells apart the first few results of each kind by their shade.
func ResultsFor(tables ...*table.Table) Results {
	c, seen := Results{colours: map[table.Result]string{}}, map[string]int{}
	var all []table.Result
	for _, t := range tables {
		all, c.unjudged = append(all, t.Whole().Results()...), c.unjudged || !t.Whole().EndsJudged()
	}
	slices.SortFunc(all, table.CompareResults)
	for _, r := range slices.Compact(all) {
		choice := c.shades(r)
		c.colours[r] = choice[seen[choice[0]]%len(choice)]
		seen[choice[0]]++
	}
	return c
}

// Of returns the colour of a result, which may be one that stands for several.
func (c Results) Of(r table.Result) string { return cmp.Or(c.colours[r], c.shades(r)[0]) }

func (c Results) shades(r table.Result) []string {
	switch {
	case r.Outcome.Kind == model.Deadlock:
		return []string{"#6b21a8"}
	case r.Bad():
		return []string{"#b91c1c", "#701a2e", "#c2410c"}
	case r.Outcome.Kind == model.Returned && c.unjudged:
		return []string{"#475569", "#111827", "#737373"}
	case r.Outcome.Kind == model.Returned:
		return []string{"#166534", "#1e3a8a", "#0e7490", "#5f7a0c"}
	}
	return []string{"#57534e"}
}
