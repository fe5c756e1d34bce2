package draw

import (
	"slices"

	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// The colours of text and lines that belong to no task, darkest first.
const (
	textColour = "#1f2937"
	muted      = "#5b6472"
	plain      = "#4f86b8"
	faint      = "#aab2bf"
	pale       = "#e8ebf0"
)

// A style is what the diagrams of one picture share, so that one legend serves all.
type style struct {
	colours palette.Palette
	ends    map[model.Outcome]string
	values  values
}

func styleOf(tables []*table.Table) *style {
	st := &style{colours: palette.For(tables...), ends: map[model.Outcome]string{}}
	st.values = values{tasks: map[string]string{}, styles: map[string]cellStyle{}, taken: map[string]bool{}}
	var outcomes []model.Outcome
	for _, t := range tables {
		outcomes = append(outcomes, t.Outcomes...)
	}
	slices.SortFunc(outcomes, table.CompareOutcomes)
	seen := map[model.OutcomeKind]int{}
	for _, o := range slices.Compact(outcomes) {
		st.ends[o] = palette.Shade(o.Kind, seen[o.Kind])
		seen[o.Kind]++
	}
	return st
}

// endColour falls back on the colour of the kind for an outcome that joins several.
func (st *style) endColour(o model.Outcome) string {
	if colour, known := st.ends[o]; known {
		return colour
	}
	return palette.Outcome(o.Kind)
}
