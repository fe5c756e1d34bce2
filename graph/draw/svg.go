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
	diagrams, err := diagramsOf(graphs)
	if err != nil {
		return "", err
	}
	keys := &legend{}
	panels := make([]panel, len(diagrams))
	for i, s := range diagrams {
		if len(diagrams) > 1 {
			const columns = 48
			s.status = append(text.Fill(text.Clauses(s.status[0]), columns), text.Fill(text.Clauses(s.status[1]), columns)...)
		}
		if panels[i], err = s.panel(keys, roomFor(len(diagrams))); err != nil {
			return "", err
		}
		keys.addCommon(s)
	}
	keys.addActors(panels)
	diagrams[0].values.explain(keys)
	_, err = w.Write(compose(panels, keys))
	return describe(panels), err
}

// A panel is the picture of one diagram.
type panel struct {
	*diagram
	body    svg.Markup
	bounds  svg.Box
	drawn   string
	shrinks bool // it has its natural size, and is scaled down to fit
	byActor bool // its edges have the colour of who steps
}

// roomFor returns the size that each of so many panels aims for, to fill a screen.
func roomFor(panels int) svg.Point {
	const forLabels = 200
	return svg.Point{X: (screenWidth - forLabels) / float64(min(panels, panelsPerRow)), Y: bodyHeight - 40}
}

// The limits of each kind of picture. They bound its time and its size on disk.
const (
	maxLabelledStates = 400
	maxLabelledEdges  = 1600
	maxLabelledDepth  = 100
	maxLabelledWidth  = 100
	maxLabelledFan    = 64 // edges from one state
	maxLabelledTasks  = 48
	maxShapeStates    = 40_000
	maxShapeEdges     = 250_000
)

func (s *diagram) panel(keys *legend, room svg.Point) (p panel, err error) {
	layers := layout.Layers(s.Table)
	if why := s.excess(maxShapeStates, maxShapeEdges); why != "" {
		p = s.profile(layers, keys, room)
		p.drawn = "a profile of states by depth, as " + why + " are too many to draw"
	} else if why := s.excessForLabels(layers); why != "" {
		p = s.shape(keys, room)
		p.drawn = "a layered shape, as " + why + " are too many to label"
	} else {
		if room.X < screenWidth/2 {
			room.Y *= 1.4 // side by side, it will be shrunk
		}
		p, err = s.labelled(layers, keys, room)
		p.drawn = "a labelled picture"
	}
	p.diagram = s
	return p, err
}

// excess names what the graph has too many of, if anything.
func (s *diagram) excess(states, edges int) string {
	switch {
	case len(s.States) > states:
		return text.Count(len(s.States), "state")
	case len(s.Edges) > edges:
		return text.Count(len(s.Edges), "transition")
	}
	return ""
}

func (s *diagram) excessForLabels(layers []int) string {
	if why := s.excess(maxLabelledStates, maxLabelledEdges); why != "" {
		return why
	}
	fan, widths := 0, make([]int, slices.Max(layers)+1)
	for state := range uint32(len(s.States)) {
		fan = max(fan, len(s.Out(state)))
		widths[layers[state]]++
	}
	switch depth, width, tasks := len(widths)-1, slices.Max(widths), len(s.tasks()); {
	case depth > maxLabelledDepth:
		return text.Count(depth, "step") + " in a row"
	case width > maxLabelledWidth:
		return text.Count(width, "state") + " at one depth"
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
