package draw

import (
	"cmp"
	"slices"

	"github.com/ravel/ravel/graph/draw/internal/svg"
	"github.com/ravel/ravel/internal/table"
)

// maxLayersCrossed bounds how many layers the edges given to Graphviz skip, in total.
// Its time depends far more on that than on the number of states.
const maxLayersCrossed = 400

// links returns the edges that Graphviz is to route, and a link for each. They are the
// shortest ones, apart from those within a layer.
func (s *diagram) links(layers []int) (edges []uint32, links []link) {
	all := make([]link, len(s.Edges))
	for from, edge := range s.EachEdge {
		to := s.Edges[edge].To
		if all[edge] = (link{from, to, layers[to] - layers[from], false}); all[edge].span < 0 {
			all[edge] = link{to, from, -all[edge].span, true}
		}
		if all[edge].span > 0 {
			edges = append(edges, edge)
		}
	}
	slices.SortStableFunc(edges, func(a, b uint32) int { return cmp.Compare(all[a].span, all[b].span) })
	crossed := 0
	for _, edge := range edges {
		// Every link between neighbouring layers is kept, as those hold the states in their layers.
		if crossed += all[edge].span - 1; crossed <= maxLayersCrossed {
			links = append(links, all[edge])
		}
	}
	return edges[:len(links)], links
}

// route places the boxes and returns each edge's curve. An edge that Graphviz
// does not route becomes a plain arc.
func (s *diagram) route(boxes []svg.Box, layers []int, room svg.Point) ([]svg.Curve, error) {
	edges, links := s.links(layers)
	// A self-loop makes Graphviz leave room on the right, for the loops and the stub drawn there.
	var spacers []link
	for state := range uint32(len(boxes)) {
		if s.untaken[state] > 0 || slices.ContainsFunc(s.Out(state), func(e table.Edge) bool { return e.To == state }) {
			spacers = append(spacers, link{top: state, bottom: state})
		}
	}
	routed, err := runDot(boxes, slices.Concat(links, spacers), gaps(boxes, links, layers, room))
	if err != nil {
		return nil, err
	}
	curves := make([]svg.Curve, len(s.Edges))
	for i, curve := range routed[:len(links)] {
		if curves[edges[i]] = curve; links[i].reversed {
			slices.Reverse(curve)
		}
	}
	parallel := map[[2]uint32]float64{}
	for from, edge := range s.EachEdge {
		if to := s.Edges[edge].To; len(curves[edge]) < 4 {
			curves[edge] = arc(boxes[from], boxes[to], parallel[[2]uint32{from, to}])
			parallel[[2]uint32{from, to}]++
		}
	}
	return curves, nil
}

// gaps returns the space between cards that best fills the room. A graph that
// is wider than that grows taller too, so that its edges are not nearly horizontal.
func gaps(boxes []svg.Box, links []link, layers []int, room svg.Point) svg.Point {
	rows := make([]struct{ cards, width, height float64 }, slices.Max(layers)+1)
	for state, box := range boxes {
		row := &rows[layers[state]]
		row.cards, row.width, row.height = row.cards+1, row.width+box.Width, max(row.height, box.Height)
	}
	for _, l := range links {
		for layer := layers[l.top] + 1; layer < layers[l.bottom]; layer++ {
			rows[layer].cards++ // Graphviz leaves the same gap beside an edge that passes
		}
	}
	gap, width, height := svg.Point{X: 150}, 0.0, 0.0
	for _, row := range rows {
		gap.X = max(min(gap.X, (room.X-row.width)/(row.cards+1)), 14)
	}
	for _, row := range rows {
		width, height = max(width, row.width+row.cards*gap.X), height+row.height
	}
	gap.Y = max(min((room.Y-height)/float64(len(rows)), 70), 42, min((width/2-height)/float64(len(rows)), 400))
	return gap
}

// arrowhead is how far short of its target a curve stops.
const arrowhead = 6.0

// arc joins two boxes without regard to the others. Each arc between the same
// two bends further than the one before; before counts those.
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
	// One that leads up bows to the right, and one that leads down to the left, clear of the layers between.
	bow := max(-400, min((from.Y-to.Y)/3, 400))
	return svg.Curve{a, a.Toward(b, 0.25).Plus(bow, leave*bend), b.Toward(a, 0.25).Plus(bow, enter*bend), b}
}
