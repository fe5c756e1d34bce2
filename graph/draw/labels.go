package draw

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/ravel/ravel/graph/draw/internal/svg"
)

// A label names the step of an edge. Most graphs repeat a few steps on many
// parallel edges, so each step is named where that hides least, and again only
// where it hides nothing.
type label struct {
	edge uint32
	box  svg.Box
}

const (
	labelSize     = 13.0
	labelLine     = 14.0
	labelDistance = 260.0 // the least distance between equal labels in a picture with more than manyEdges
	manyEdges     = 60
)

// placeLabels finds room for labels among the boxes and the edges' curves.
func (s *diagram) placeLabels(boxes []svg.Box, curves []svg.Curve) []label {
	space := newOccupancy(boxes, curves)
	groups := s.sameSteps()
	var labels []label
	placed := make([][]label, len(groups))
	place := func(group int, edges []uint32, tolerance float64) {
		if l, found := space.best(edges, s.labelBox(edges[0]), tolerance); found {
			space.fill(l.box)
			labels, placed[group] = append(labels, l), append(placed[group], l)
		}
	}
	for group, edges := range groups {
		place(group, edges, math.MaxFloat64)
	}
	for group, edges := range groups {
		for _, edge := range edges {
			near := func(l label) bool {
				return l.edge == edge || len(curves) > manyEdges && l.box.Distance(curves[edge].At(0.5)) < labelDistance
			}
			if _, marked := s.marked[edge]; !marked && !slices.ContainsFunc(placed[group], near) {
				place(group, []uint32{edge}, 1)
			}
		}
	}
	return labels
}

// sameSteps groups the edges that would have the same label and colour, in the order in
// which to label them: each edge of the failing run and each deciding one alone, then the smallest groups,
// as they have the fewest places for a label.
func (s *diagram) sameSteps() [][]uint32 {
	const manyDeciding = 12
	var failing, groups [][]uint32
	deciding := 0
	for _, edge := range s.EachEdge {
		if s.decides(edge) {
			deciding++
		}
	}
	index := map[[2]string]int{}
	for _, edge := range s.EachEdge {
		if _, marked := s.marked[edge]; marked || s.decides(edge) && deciding <= manyDeciding {
			failing = append(failing, []uint32{edge})
			continue
		}
		key := [2]string{strings.Join(s.edgeLabel(edge), " "), s.edgeColour(edge)}
		if _, known := index[key]; !known {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], edge)
	}
	slices.SortStableFunc(groups, func(a, b []uint32) int { return cmp.Compare(len(a), len(b)) })
	return append(failing, groups...)
}

// labelBox returns the size of an edge's label.
func (s *diagram) labelBox(edge uint32) (box svg.Box) {
	for _, line := range s.edgeLabel(edge) {
		box.Width, box.Height = max(box.Width, svg.Width(line, labelSize)+4), box.Height+labelLine
	}
	return box
}

func (s *diagram) drawLabel(l label) svg.Markup {
	m := svg.Of(`<g class="label"><title>%v</title><rect %v rx="3" fill="#fff" fill-opacity=".85"/>`, s.edgeLines(l.edge), l.box.Attributes())
	for i, line := range s.edgeLabel(l.edge) {
		m.Add(`<text x="%v" y="%v" text-anchor="middle" font-size="%v" fill="%v" %v>%v</text>`,
			l.box.X, l.box.Corner().Y+labelLine*float64(i+1)-3, labelSize, s.edgeColour(l.edge), svg.Fit(svg.Width(line, labelSize)), line)
	}
	m.Add("</g>\n")
	return m
}
