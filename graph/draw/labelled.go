package draw

import (
	"math"
	"slices"

	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/graph/draw/internal/svg"
)

// labelled draws every state as a card, and names the steps.
func (s *diagram) labelled(layers []int, keys *legend, room svg.Point) (panel, error) {
	cards := s.cards(layers, room.X)
	boxes := make([]svg.Box, len(s.States))
	for state := range boxes {
		boxes[state] = cards.size(uint32(state))
	}
	curves, err := s.route(boxes, layers, room)
	if err != nil {
		return panel{}, err
	}
	start := svg.Box{Point: boxes[0].Plus(0, -boxes[0].Height/2-10), Width: 34, Height: 14}
	p := panel{bounds: start, shrinks: true, byActor: s.membership == nil}
	for _, box := range boxes {
		p.bounds = p.bounds.Union(box.Grown(2))
	}
	// A wide picture is first seen shrunk, where thin lines would fade away.
	zoom := max(p.bounds.Width/screenWidth, 1)
	for state, box := range boxes {
		if s.doomed[state] && len(boxes) > manyStates { // a small card's own tint is easy to miss
			p.body.Add(`<rect %v rx="16" fill="%v"/>`+"\n", box.Grown(11*min(zoom, 2)).Attributes(), palette.Doomed)
		}
	}
	p.body.Add("%v", s.bands(curves, min(zoom, 4)))
	p.body.Add(`<text x="%v" y="%v" text-anchor="middle" font-size="13" font-weight="bold">start</text>`+"\n", start.X, start.Y+4)
	for edge, curve := range curves {
		p.body.Add("%v", s.arrow(uint32(edge), curve, min(math.Sqrt(zoom), 1.8)))
		for _, at := range curve.Points(20) {
			p.bounds = p.bounds.Union(svg.Box{Point: at}.Grown(6))
		}
	}
	failing := s.markedStates()
	for state, box := range boxes {
		p.body.Add("%v", cards.draw(uint32(state), box, slices.Contains(failing, uint32(state))))
		if s.untaken[state] > 0 {
			stub := svg.Box{Point: box.Plus(box.Width/2+16, box.Height/2+4), Width: 26, Height: 14}
			boxes, p.bounds = append(boxes, stub), p.bounds.Union(stub)
		}
	}
	cards.explain(keys)
	keys.addDeciding(s, decidingLine(svg.Of("M-10 0h20"), 1))
	if s.membership != nil {
		return p, nil // the programs have different words for an edge
	}
	for _, l := range s.placeLabels(append(boxes, start), curves) {
		p.body.Add("%v", s.drawLabel(l))
		p.bounds = p.bounds.Union(l.box)
	}
	if s.maxRuns > 0 {
		keys.add(edgeRow, svg.Of(`<path d="M-10 -.4l20 -1.8v4.4l-20 -1.8z" fill="%v"/>`, muted), "heavier where more runs went")
	}
	keys.add(hintRow, nil, "for detail")
	return p, nil
}

// bands highlights the failing run and the deciding steps, or what the programs of an overlay share.
func (s *diagram) bands(curves []svg.Curve, zoom float64) (bands svg.Markup) {
	for edge, curve := range curves {
		width := zoom
		if s.decides(uint32(edge)) {
			width *= 1.8
		}
		if m, marked := s.marked[uint32(edge)]; marked {
			bands.Add("%v", markLine(curve.Path(), m.loop, width))
		}
		if s.decides(uint32(edge)) {
			bands.Add("%v", decidingLine(curve.Path(), zoom))
		}
		if s.membership != nil && s.membership.edgeIn[edge] == s.membership.all {
			bands.Add(`<path d="%v" fill="none" stroke="%v" stroke-width="18" stroke-linecap="round"/>`+"\n", curve.Path(), sharedBand)
		}
	}
	return bands
}

func (s *diagram) arrow(edge uint32, curve svg.Curve, zoom float64) svg.Markup {
	colour, weight := s.edgeColour(edge), s.weight(edge)*zoom
	var fade svg.Markup
	if _, marked := s.marked[edge]; s.Mark != nil && !marked && !s.decides(edge) {
		fade = svg.Of(` opacity=".45"`) // lets the failing run stand out
	}
	return svg.Of(`<g class="edge"%v><title>%v</title><path d="%v" fill="none" stroke="%v" stroke-width="%v"/><path d="%v" fill="%v"/></g>`+"\n",
		fade, s.edgeLines(edge), curve.Path(), colour, weight, curve.Head(arrowhead, 4+1.4*weight), colour)
}
