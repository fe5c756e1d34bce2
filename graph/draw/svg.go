package draw

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/layout"
	"github.com/ravel/ravel/graph/draw/internal/svg"
	"github.com/ravel/ravel/internal/text"
)

// SVG draws one graph, or several side by side with an overlay of their tasks
// views. A small graph gets a labelled picture, a larger one a layered shape,
// and the largest a profile of states by depth. The result says which was drawn
// and why: "a layered shape, as 2,162 states are too many to label".
func SVG(w io.Writer, graphs ...*graph.Graph) (drawn string, err error) {
	subjects, err := subjectsOf(graphs)
	if err != nil {
		return "", err
	}
	keys := &legend{}
	keys.addActors(subjects)
	panels := make([]panel, len(subjects))
	for i, s := range subjects {
		if panels[i], err = s.panel(keys, roomFor(len(subjects))); err != nil {
			return "", err
		}
		keys.addCommon(s)
	}
	_, err = w.Write(compose(panels, keys))
	return describe(panels), err
}

// The colours of text and lines that belong to no task, darkest first.
const (
	ink   = "#1f2937"
	muted = "#5b6472"
	faint = "#b6bdc8"
	pale  = "#e8ebf0"
)

// A panel is the picture of one subject.
type panel struct {
	*subject
	body   svg.Markup
	bounds svg.Box
	drawn  string
}

// roomFor returns the size that each of so many panels aims for, to fill a screen.
func roomFor(panels int) svg.Point {
	return svg.Point{X: max(1400/float64(panels), 480), Y: 780}
}

// The limits of each kind of picture. They bound its time and its size on disk.
const (
	maxLabelledStates = 400
	maxLabelledEdges  = 1600
	maxLabelledDepth  = 100
	maxLabelledFan    = 64 // edges from one state
	maxLabelledTasks  = 48
	maxShapeStates    = 40_000
	maxShapeEdges     = 250_000
)

func (s *subject) panel(keys *legend, room svg.Point) (p panel, err error) {
	layers := layout.Layers(s.Table)
	if why := s.beyond(maxShapeStates, maxShapeEdges); why != "" {
		p = s.profile(layers, keys, room)
		p.drawn = "a profile of states by depth, as " + why + " are too many to draw"
	} else if why := s.beyondLabels(layers); why != "" {
		p = s.shape(keys, room)
		p.drawn = "a layered shape, as " + why + " are too many to label"
	} else {
		p, err = s.labelled(layers, keys, room)
		p.drawn = "a labelled picture"
	}
	p.subject = s
	return p, err
}

// beyond names what the graph has too many of, if anything.
func (s *subject) beyond(states, edges int) string {
	switch {
	case len(s.States) > states:
		return text.Count(len(s.States), "state")
	case len(s.Edges) > edges:
		return text.Count(len(s.Edges), "transition")
	}
	return ""
}

func (s *subject) beyondLabels(layers []int) string {
	if why := s.beyond(maxLabelledStates, maxLabelledEdges); why != "" {
		return why
	}
	fan := 0
	for state := range uint32(len(s.States)) {
		fan = max(fan, len(s.Out(state)))
	}
	switch depth, tasks := slices.Max(layers), len(s.tasks()); {
	case depth > maxLabelledDepth:
		return text.Count(depth, "step") + " in a row"
	case fan > maxLabelledFan:
		return text.Count(fan, "transition") + " from one state"
	case tasks > maxLabelledTasks:
		return text.Count(tasks, "task")
	}
	return ""
}

func describe(panels []panel) string {
	if len(panels) == 1 {
		return panels[0].drawn
	}
	parts := []string{"the variants side by side, and their overlay"}
	for _, p := range panels {
		if strings.Contains(p.drawn, ", as ") {
			parts = append(parts, fmt.Sprintf("%s is %s", p.name, p.drawn))
		}
	}
	return strings.Join(parts, "; ")
}

// The frame around the panels, in pixels.
const (
	margin       = 28.0
	headHeight   = 76.0
	titleSize    = 24.0
	statusSize   = 13.5
	minWidth     = 760.0
	panelsPerRow = 4
)

// compose sets the panels in rows, above the legend.
func compose(panels []panel, keys *legend) svg.Markup {
	var body svg.Markup
	var titles []string
	width, top := minWidth, margin
	for row := range slices.Chunk(panels, panelsPerRow) {
		left, height := margin, 0.0
		for _, p := range row {
			height = max(height, headHeight+p.bounds.Height)
		}
		for i, p := range row {
			if i > 0 {
				body.Add(`<path d="M%v %vv%v" stroke="%v"/>`+"\n", left-margin, top, height, pale)
			}
			room := max(p.width(), minWidth/float64(len(row))-2*margin)
			body.Add(`<g transform="translate(%v %v)">%v</g>`+"\n", left, top, p.framed(room))
			left += room + 2*margin
			titles = append(titles, p.title)
		}
		width, top = max(width, left-margin), top+height+margin*0.6
	}
	key, height := keys.draw(width - 2*margin)
	height += top + margin/2
	return svg.Of(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %v %v" role="img" aria-label="%v" font-family="%v" fill="%v">
<rect width="%[1]v" height="%[2]v" fill="#fff"/>
%[6]v<g transform="translate(%v %v)">%v</g>
</svg>
`, width, height, "The state graph of "+strings.Join(titles, ", "), svg.Font, ink, body, margin, top, key)
}

func (p panel) width() float64 {
	width := max(p.bounds.Width, 1.08*svg.Width(p.title, titleSize))
	for _, line := range p.status {
		width = max(width, svg.Width(line, statusSize))
	}
	return width
}

// framed returns the panel under its title, centred in the given width.
func (p panel) framed(width float64) svg.Markup {
	m := svg.Of(`<text y="18" font-size="%v" font-weight="bold">%v</text>`, titleSize, p.title)
	for i, line := range p.status {
		m.Add(`<text y="%v" font-size="%v" fill="%v">%v</text>`, 40+18*i, statusSize, muted, line)
	}
	corner := p.bounds.Corner()
	m.Add("\n"+`<g transform="translate(%v %v)">`+"\n%v</g>", (width-p.bounds.Width)/2-corner.X, headHeight-corner.Y, p.body)
	return m
}
