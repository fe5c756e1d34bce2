package draw

import (
	"github.com/ravel/ravel/graph/draw/internal/palette"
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
	ends    palette.Results
	values  values
}

func styleOf(tables []*table.Table) *style {
	return &style{
		colours: palette.For(tables...), ends: palette.ResultsFor(tables...),
		values: values{tasks: map[string]string{}, styles: map[string]cellStyle{}, taken: map[string]bool{}},
	}
}
