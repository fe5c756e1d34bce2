package draw

import (
	"cmp"
	"slices"

	"github.com/ravel/ravel/graph/draw/internal/svg"
)

// labelled draws every state as a card, and names the steps.
func (s *subject) labelled(layers []int, keys *legend, room svg.Point) (panel, error) {
	cards := s.cards()
	boxes := make([]svg.Box, len(s.States))
	for state := range boxes {
		boxes[state] = cards.size(uint32(state))
	}
	curves, err := s.route(boxes, layers, gaps(boxes, layers, room))
	if err != nil {
		return panel{}, err
	}
	start := svg.Box{Point: boxes[0].Plus(0, -boxes[0].Height/2-10), Width: 34, Height: 14}
	p := panel{bounds: start, body: s.bands(curves)}
	p.body.Add(`<text x="%v" y="%v" text-anchor="middle" font-size="13" font-weight="bold">start</text>`+"\n", start.X, start.Y+4)
	for edge, curve := range curves {
		p.body.Add("%v", s.arrow(uint32(edge), curve))
		for _, at := range curve.Points(20) {
			p.bounds = p.bounds.Union(svg.Box{Point: at}.Grown(6))
		}
	}
	failing := s.markedStates()
	for state, box := range boxes {
		p.body.Add("%v", cards.draw(uint32(state), box, slices.Contains(failing, uint32(state))))
		p.bounds = p.bounds.Union(box.Grown(2))
		if s.untaken[state] > 0 {
			stub := svg.Box{Point: box.Plus(box.Width/2+16, box.Height/2+4), Width: 26, Height: 14}
			boxes, p.bounds = append(boxes, stub), p.bounds.Union(stub)
		}
	}
	cards.explain(keys)
	if s.shares != nil {
		return p, nil // the programs have different words for an edge
	}
	for _, l := range s.placeLabels(append(boxes, start), curves) {
		p.body.Add("%v", s.drawLabel(l))
		p.bounds = p.bounds.Union(l.box)
	}
	if s.heaviest > 0 {
		keys.add(edgeRow, svg.Of(`<path d="M-10 -.4l20 -1.8v4.4l-20 -1.8z" fill="%v"/>`, muted), "heavier where more runs went")
	}
	keys.add(edgeRow, nil, "hover for detail")
	return p, nil
}

// gaps returns the space between cards that best fills the room. A graph that
// is wider than that grows taller too, lest its edges lie flat.
func gaps(boxes []svg.Box, layers []int, room svg.Point) svg.Point {
	rows := make([]struct{ cards, width, height float64 }, slices.Max(layers)+1)
	for state, box := range boxes {
		row := &rows[layers[state]]
		row.cards, row.width, row.height = row.cards+1, row.width+box.Width, max(row.height, box.Height)
	}
	gap, width, height := svg.Point{X: 130}, 0.0, 0.0
	for _, row := range rows {
		gap.X = max(min(gap.X, (room.X-row.width)/(row.cards+1)), 20)
	}
	for _, row := range rows {
		width, height = max(width, row.width+row.cards*gap.X), height+row.height
	}
	gap.Y = max(min((room.Y-height)/float64(len(rows)), 64), 37, min((width/2-height)/float64(len(rows)), 400))
	return gap
}

// maxSpans bounds the layers that Graphviz's edges cross in all, which its time
// depends on far more than on the number of states.
const maxSpans = 1500

// route places the boxes and returns each edge's curve. Graphviz routes the
// edges, shortest first, and those it has no time for become plain arcs.
func (s *subject) route(boxes []svg.Box, layers []int, gap svg.Point) ([]svg.Curve, error) {
	var edges []uint32
	all := make([]link, len(s.Edges))
	for from, edge := range s.eachEdge {
		to := s.Edges[edge].To
		if all[edge] = (link{from, to, layers[to] - layers[from], false}); all[edge].span < 0 {
			all[edge] = link{to, from, -all[edge].span, true}
		}
		if all[edge].span > 0 {
			edges = append(edges, edge)
		}
	}
	slices.SortStableFunc(edges, func(a, b uint32) int { return cmp.Compare(all[a].span, all[b].span) })
	var links []link
	spans := 0
	for _, edge := range edges {
		// Every link between neighbouring layers is kept, as those hold the states in their layers.
		if spans += all[edge].span; spans <= maxSpans || all[edge].span == 1 {
			links = append(links, all[edge])
		}
	}
	routed, err := runDot(boxes, links, gap)
	if err != nil {
		return nil, err
	}
	curves := make([]svg.Curve, len(s.Edges))
	for i, curve := range routed {
		if curves[edges[i]] = curve; links[i].reversed {
			slices.Reverse(curve)
		}
	}
	parallel := map[[2]uint32]float64{}
	for from, edge := range s.eachEdge {
		if to := s.Edges[edge].To; len(curves[edge]) < 4 {
			curves[edge] = arc(boxes[from], boxes[to], parallel[[2]uint32{from, to}])
			parallel[[2]uint32{from, to}]++
		}
	}
	return curves, nil
}

// arrowhead is how far short of its target a curve stops.
const arrowhead = 6.0

// arc joins two boxes without regard to the others. Each arc between the same
// two bends further than the one before.
func arc(from, to svg.Box, before float64) svg.Curve {
	if from == to {
		side, reach := from.Plus(from.Width/2, 0), 17+5*before
		return svg.Curve{side.Plus(0, -6), side.Plus(reach, -8-2*before), side.Plus(reach+3, 8+2*before), side.Plus(arrowhead-1, 5)}
	}
	// A flat arc passes above the layer if it leads right, and else below.
	leave, enter := 1.0, -1.0
	switch {
	case to.Y < from.Y-1:
		leave, enter = -1, 1
	case to.Y < from.Y+1 && to.X > from.X:
		leave = -1
	case to.Y < from.Y+1:
		enter = 1
	}
	lean := max(-1, min((to.X-from.X)/200, 1))
	a := from.Plus(lean*from.Width/3, leave*from.Height/2)
	b := to.Plus(-lean*to.Width/3, enter*(to.Height/2+arrowhead-2))
	bend := min(14+a.Distance(b)/16, 60) + 6*before
	return svg.Curve{a, a.Toward(b, 0.25).Plus(0, leave*bend), b.Toward(a, 0.25).Plus(0, enter*bend), b}
}

// bands highlights the failing path, or what the programs of an overlay share.
func (s *subject) bands(curves []svg.Curve) (m svg.Markup) {
	for edge, curve := range curves {
		if loop, marked := s.marked[uint32(edge)]; marked {
			m.Add("%v", markLine(curve.Path(), loop))
		}
		if s.shares != nil && s.shares.edgeIn[edge] == s.shares.all {
			m.Add(`<path d="%v" fill="none" stroke="%v" stroke-width="18" stroke-linecap="round"/>`+"\n", curve.Path(), sharedBand)
		}
	}
	return m
}

func (s *subject) arrow(edge uint32, curve svg.Curve) svg.Markup {
	colour, weight := s.edgeColour(edge), s.weight(edge)
	return svg.Of(`<g class="edge"><title>%v</title><path d="%v" fill="none" stroke="%v" stroke-width="%v"/><path d="%v" fill="%v"/></g>`+"\n",
		s.edgeLines(edge), curve.Path(), colour, weight, curve.Head(arrowhead, 4+1.4*weight), colour)
}
