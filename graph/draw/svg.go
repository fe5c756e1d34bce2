package draw

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/layout"
	"github.com/ravel/ravel/graph/draw/internal/svg"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// SVG draws one graph, or several side by side with an overlay of their tasks
// views. A small graph gets a labelled picture, a larger one a layered shape,
// and the largest a profile of states by depth. The result says which was drawn
// and why: "a layered shape, as 2,162 states are too many to label". If the picture
// is hard to read, it goes on to name a view that would help.
func SVG(w io.Writer, graphs ...*graph.Graph) (drawn string, err error) {
	diagrams, err := withOverlay(graphs)
	if err != nil {
		return "", err
	}
	keys := &legend{}
	panels := make([]panel, len(diagrams))
	for i, s := range diagrams {
		if len(diagrams) > 1 {
			const columns = 48
			var status []string
			for _, line := range s.status {
				status = append(status, text.Fill(text.Clauses(line), columns)...)
			}
			s.status = status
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
	reduced bool // the graph is too large for a labelled picture, and drawn says why
	shrinks bool // it has its natural size, and is scaled down to fit
	byActor bool // its edges have the colour of who steps
}

// roomFor returns the size that each of so many panels aims for, to fill a screen.
func roomFor(panels int) svg.Point {
	const forLabels = 200
	return svg.Point{X: (screenWidth - forLabels) / float64(min(panels, panelsPerRow)), Y: bodyHeight - 40}
}

// manyStates is the size beyond which even a labelled picture is hard to follow.
const manyStates = 120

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
	if s.Kind() == table.OutcomesView && len(s.States) <= maxLabelledStates {
		p, err = s.decisions(layers, keys)
		p.drawn = "the steps that decide a run"
	} else if why := s.excess(maxShapeStates, maxShapeEdges); why != "" {
		s.hard = true
		p = s.profile(layers, keys, room)
		p.drawn, p.reduced = "a profile of "+s.noun()+"s by depth, as "+why+" are too many to draw", true
	} else if why := s.excessForLabels(layers); why != "" {
		s.hard = true
		p = s.shape(keys, room)
		p.drawn, p.reduced = "a layered shape, as "+why+" are too many to label", true
	} else {
		if room.X < screenWidth/2 {
			room.Y *= 1.4 // side by side, it will be shrunk
		}
		s.hard = len(s.States) > manyStates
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
		return text.Count(len(s.States), s.noun())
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
		return text.Count(width, s.noun()) + " at one depth"
	case fan > maxLabelledFan:
		return text.Count(fan, "transition") + " from one " + s.noun()
	case tasks > maxLabelledTasks:
		return text.Count(tasks, "task")
	}
	return ""
}

func describe(panels []panel) string {
	if len(panels) == 1 {
		return strings.TrimSuffix(panels[0].drawn+"; "+panels[0].betterView(), "; ")
	}
	parts := []string{"the variants side by side"}
	if panels[len(panels)-1].membership != nil {
		parts[0] += ", and their overlay"
	}
	for _, p := range panels {
		if p.reduced {
			parts = append(parts, fmt.Sprintf("%s is %s", p.name, p.drawn))
		}
	}
	if i := slices.IndexFunc(panels, func(p panel) bool { return p.betterView() != "" }); i >= 0 {
		parts = append(parts, panels[i].betterView())
	}
	return strings.Join(parts, "; ")
}
