package draw

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ravel/ravel/graph/draw/internal/layout"
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/graph/draw/internal/svg"
)

// axisWidth is the room for the depths, left of a shape or a profile.
const axisWidth = 44.0

// maxEdgeColours is the most colours that thin lines can have before they cannot be told apart.
const maxEdgeColours = 16

// shape draws every state as a dot and every transition as a thin line.
func (s *diagram) shape(keys *legend, room svg.Point) panel {
	points := layout.Layered(s.Table)
	var reach svg.Point
	counts := map[float64]float64{}
	for _, p := range points {
		reach = svg.Point{X: max(reach.X, p.X), Y: max(reach.Y, p.Y)}
		counts[p.Y]++
	}
	widest := 2*reach.X + 1
	step := svg.Point{X: min((room.X-axisWidth)/widest, 60), Y: min(room.Y/max(reach.Y, 1), 120)}
	at := make([]svg.Point, len(points))
	for state, p := range points {
		// Narrow layers are spread a little, so that their states can be told apart.
		at[state] = svg.Point{X: p.X * step.X * math.Pow(widest/counts[p.Y], 0.3), Y: p.Y * step.Y}
	}
	p := depthAxis(max(widest*step.X, 300), int(reach.Y), step.Y)
	colour := s.edgeColour
	if p.byActor = s.membership == nil && len(s.colours) <= maxEdgeColours; !p.byActor && s.membership == nil {
		colour = func(uint32) string { return plain }
	}
	radius := max(min(step.X*0.42, step.Y*0.42, 3.5), 0.8)
	p.body.Add("%v%v%v", s.thinEdges(at, colour), s.tint(at, radius), s.decidingEdges(at))
	if s.membership != nil {
		p.body.Add("%v", s.sharedEdges(at))
	}
	p.body.Add("%v%v", s.dots(at, radius), s.failingRun(func(state uint32) svg.Point { return at[state] }))
	for state := range uint32(len(at)) {
		// A property can be broken in thousands of states, which the tint shows well enough.
		if ends := s.Ends(state); len(ends) > 0 && ends[0].Outcome.Kind != "" {
			p.body.Add("%v", s.endDot(at[state], max(min(step.X/2, 6), 4), ends[0].Result, strings.Join(s.endPhrases(state, ends[0]), ", ")))
		}
	}
	keys.add(stateRow, svg.Of(`<circle r="2.5"/>`), "a "+s.noun()+", by its depth")
	if slices.Max(s.untaken) > 0 {
		keys.add(stateRow, svg.Of(`<circle r="3" fill="%v"/>`, palette.Open), "has choices unexplored")
	}
	keys.addDeciding(s, lineIcon(palette.Deciding, 3))
	keys.addOutcomes(s)
	return p
}

// depthAxis starts a panel that is centred on x = 0, with depth 0 at y = 0.
func depthAxis(width float64, depth int, step float64) panel {
	every := 1
	for i := 0; float64(every)*step < 24; i++ {
		every = every * []int{4, 5, 4}[i%3] / 2 // 1, 2, 5, 10, 20
	}
	height, left := float64(depth)*step, -width/2-10
	p := panel{bounds: svg.Box{Point: svg.Point{X: -axisWidth / 2, Y: height/2 - 6}, Width: width + axisWidth, Height: height + 40}}
	p.body.Add(`<text y="-14" text-anchor="middle" font-size="13" font-weight="bold">start</text>`)
	p.body.Add(`<g font-size="12" text-anchor="end" fill="%v"><text x="%v" y="-14">depth</text>`+"\n", muted, left)
	for d := 0; d <= depth; d += every {
		y := float64(d) * step
		p.body.Add(`<text x="%v" y="%v">%v</text><path d="M%v %vh%v" stroke="%v" stroke-width=".6"/>`+"\n", left, y+4, d, -width/2, y, width, pale)
	}
	p.body.Add("</g>\n")
	return p
}

// thinEdges draws the edges of each layer, fainter the more of the layer they cover.
// It groups them in small batches: an SVG path for each edge would be slow to show,
// and one path for each colour would let the last colour hide the others.
func (s *diagram) thinEdges(at []svg.Point, colour func(edge uint32) string) (m svg.Markup) {
	const batch = 128
	layers := map[float64][][2]uint32{}
	for from, edge := range s.EachEdge {
		layers[at[from].Y] = append(layers[at[from].Y], [2]uint32{from, edge})
	}
	for _, y := range slices.Sorted(maps.Keys(layers)) {
		length, area := 1.0, svg.Box{Point: svg.Point{Y: y}}.Grown(8)
		for _, e := range layers[y] {
			from, to := at[e[0]], at[s.Edges[e[1]].To]
			length, area = length+from.Distance(to), area.Union(svg.Box{Point: from}).Union(svg.Box{Point: to})
		}
		room := math.Sqrt(area.Width * min(area.Height, 60) / length / 4)
		m.Add(`<g fill="none" stroke-width="%v" stroke-opacity="%v%%">`, max(min(room, 1.2), 0.4), math.Round(100*max(min(room*0.9, 0.9), 0.06)))
		for edges := range slices.Chunk(layers[y], batch) {
			lines := paths{}
			for _, e := range edges {
				lines.add(colour(e[1]), edgePath(at[e[0]], at[s.Edges[e[1]].To]))
			}
			m.Add("%v", lines.draw())
		}
		m.Add("</g>\n")
	}
	return m
}

// tint draws a wide dot behind each state from which only bad ends remain.
func (s *diagram) tint(at []svg.Point, radius float64) svg.Markup {
	dots := paths{}
	for state, p := range at {
		if s.doomed[state] {
			dots.add(palette.Doomed, svg.Of("M%vh0", p))
		}
	}
	return svg.Of(`<g stroke-width="%v" stroke-linecap="round" stroke-opacity=".9">%v</g>`+"\n", 2*radius+14, dots.draw())
}

// decidingEdges draws the steps after which only bad ends remain, the thinner the more there are.
func (s *diagram) decidingEdges(at []svg.Point) svg.Markup {
	lines, count := paths{}, 1.0
	for from, edge := range s.EachEdge {
		if to := s.Edges[edge].To; s.doomed[to] && !s.doomed[from] {
			lines.add(palette.Deciding, edgePath(at[from], at[to]))
			count++
		}
	}
	return svg.Of(`<g fill="none" stroke-width="%v">%v</g>`+"\n", max(min(16/math.Sqrt(count), 3), 0.2), lines.draw())
}

// sharedEdges brings out what the programs of an overlay share, if that is so
// little that it would be lost among the rest.
func (s *diagram) sharedEdges(at []svg.Point) svg.Markup {
	var path svg.Markup
	count := 0
	for from, edge := range s.EachEdge {
		if s.membership.edgeIn[edge] == s.membership.all {
			path, count = append(path, edgePath(at[from], at[s.Edges[edge].To])...), count+1
		}
	}
	if count > len(s.Edges)/10 {
		return nil
	}
	return svg.Of(`<g fill="none" stroke-linecap="round"><path d="%v" stroke="%v" stroke-width="9"/><path d="%[1]v" stroke="%[3]v"/></g>`+"\n",
		path, sharedBand, sharedColour)
}

// paths collects path data by colour.
type paths map[string]svg.Markup

func (p paths) add(colour string, path svg.Markup) { p[colour] = append(p[colour], path...) }

func (p paths) draw() (m svg.Markup) {
	for _, colour := range slices.Sorted(maps.Keys(p)) {
		m.Add(`<path stroke="%v" d="%v"/>`, colour, p[colour])
	}
	return m
}

// edgePath is a straight line if it leads down. Otherwise it is a curve, so that it stands out.
func edgePath(from, to svg.Point) svg.Markup {
	switch {
	case from == to:
		return svg.Of("M%vc9-7 9 7 0 0", from)
	case to.Y > from.Y:
		return svg.Of("M%v %v", from, to)
	}
	return svg.Of("M%vQ%v %v", from, from.Toward(to, 0.5).Plus(min((from.Y-to.Y)/3, 120), -min(math.Abs(to.X-from.X)/4, 14)), to)
}

func (s *diagram) dots(at []svg.Point, radius float64) svg.Markup {
	dots := paths{}
	for state, p := range at {
		colour := textColour
		if s.doomed[state] {
			colour = palette.Deciding
		}
		dots.add(cmp.Or(s.border(uint32(state)), colour), svg.Of("M%vh0", p))
	}
	return svg.Of(`<g stroke-width="%v" stroke-linecap="round">%v</g>`+"\n", 2*radius, dots.draw())
}
