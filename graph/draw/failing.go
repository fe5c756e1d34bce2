package draw

import (
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/graph/draw/internal/svg"
	"github.com/ravel/ravel/internal/text"
)

// failingRun draws the failing run over a picture that has no room for labels.
func (s *diagram) failingRun(at func(state uint32) svg.Point) (m svg.Markup) {
	states := s.markedStates()
	if states == nil {
		return nil
	}
	var stem, loop svg.Markup
	for i := range s.Mark.Edges {
		path := &stem
		if i >= len(s.Mark.Edges)-s.Mark.Loop {
			path = &loop
		}
		// In a profile, many states share a point, and most steps would only look like self-loops.
		if from, to := at(states[i]), at(states[i+1]); from != to || i == len(s.Mark.Edges)-1 {
			path.Add("%v", edgePath(from, to))
		}
	}
	m.Add(`<path d="%v%v" fill="none" stroke="#fff" stroke-width="11" stroke-linecap="round" stroke-opacity=".85"/>`, stem, loop)
	m.Add("%v%v", markLine(stem, false, 1), markLine(loop, true, 1))
	m.Add(`<path d="%v%v" fill="none" stroke="%v" stroke-width="2.2"/>`+"\n", stem, loop, palette.Mark)
	if len(s.Mark.Edges) <= maxLabelledDepth {
		for i, edge := range s.Mark.Edges {
			p := at(states[i+1])
			m.Add(`<circle cx="%v" cy="%v" r="4" fill="%v"><title>%v</title></circle>`+"\n", p.X, p.Y, palette.Mark, s.edgeLines(edge))
		}
	}
	last := at(states[len(states)-1])
	m.Add(`<circle cx="%v" cy="%v" r="10" fill="none" stroke="%v" stroke-width="2.5"><title>%v</title></circle>`+"\n",
		last.X, last.Y, palette.Mark, text.Clip(s.Mark.Note, maxTipWidth))
	return m
}
