package draw

import (
	"slices"

	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// The colours of text and lines that belong to no task, darkest first.
const (
	ink   = "#1f2937"
	muted = "#5b6472"
	plain = "#4f86b8"
	faint = "#aab2bf"
	pale  = "#e8ebf0"
)

// A style is what the subjects of one picture share, so that one legend serves all.
type style struct {
	colours palette.Palette
	ends    map[model.Outcome]string
	values  values
}

func styleOf(tables []*table.Table) *style {
	st := &style{colours: palette.For(tables...), ends: map[model.Outcome]string{}}
	st.values = values{tasks: map[string]string{}, looks: map[string]look{}, taken: map[string]bool{}}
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

// endColour also serves an overlay's outcome that stands for several.
func (st *style) endColour(o model.Outcome) string {
	if colour, known := st.ends[o]; known {
		return colour
	}
	return palette.Outcome(o.Kind)
}
