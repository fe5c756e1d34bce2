package draw

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// A diagram is one graph to draw, with what every kind of picture needs of it.
type diagram struct {
	*table.Table
	*style
	name       string // of the program
	complete   bool
	title      string
	status     []string // its size, and how far that can be trusted
	failure    string   // what the failing run shows, if there is one
	untaken    []uint32
	marked     map[uint32]mark // the edges of the failing run
	mostRuns   uint64          // the most runs that took one edge
	membership *membership     // if this is an overlay
}

// A mark says when the failing run takes an edge. If it does so twice, the last time counts.
type mark struct {
	step int // from 1
	loop bool
}

// diagramsOf returns a diagram for each graph, and then, if there are several,
// one for their overlay.
func diagramsOf(graphs []*graph.Graph) ([]*diagram, error) {
	if len(graphs) == 0 || len(graphs) > table.MaxOverlay {
		return nil, fmt.Errorf("a picture shows from 1 to %d graphs, not %d", table.MaxOverlay, len(graphs))
	}
	tables := make([]*table.Table, len(graphs))
	for i, g := range graphs {
		if g == nil || table.Of(g) == nil {
			return nil, errors.New("cannot draw a graph that no search has filled")
		}
		tables[i] = table.Of(g)
	}
	shared := styleOf(tables)
	var diagrams []*diagram
	for _, g := range graphs {
		diagrams = append(diagrams, diagramOf(g, shared))
	}
	if len(diagrams) > 1 {
		diagrams = append(diagrams, overlayOf(diagrams))
	}
	return diagrams, nil
}

func diagramOf(g *graph.Graph, shared *style) *diagram {
	t := table.Of(g)
	summary := g.Summary()
	name := text.ClipMiddle(summary.Program, maxTitle)
	s := &diagram{Table: t, name: name, complete: summary.Complete, title: name, style: shared, untaken: t.Untaken()}
	s.status = []string{words.Size(summary.States, summary.Transitions, summary.Complete) + words.Schedules(summary), words.Coverage(summary)}
	if summary.Limit != "" {
		s.status[1] += ", " + words.BriefCoverage(summary)
	}
	if t.Full != nil {
		s.title += " (tasks view)"
	}
	if t.FIFO {
		s.status[1] += ", order fifo"
	}
	if t.AnyTimers {
		s.status[1] += ", timers any"
	}
	for _, runs := range t.Runs {
		s.mostRuns = max(s.mostRuns, runs)
	}
	if t.Mark != nil {
		s.failure = text.ClipMiddle(t.Mark.Note, maxNote)
		s.marked = map[uint32]mark{}
		for step, e := range t.Mark.Edges {
			s.marked[e] = mark{step + 1, step >= len(t.Mark.Edges)-t.Mark.Loop}
		}
	}
	return s
}

// The most columns that are shown of a program's name, and of a failure.
const (
	maxTitle = 60
	maxNote  = 110
)

// subtitles returns the lines under the title.
func (s *diagram) subtitles() []string {
	if s.failure == "" {
		return s.status
	}
	return append(slices.Clip(s.status), s.failure)
}

func (s *diagram) edgeColour(edge uint32) string {
	if s.membership != nil {
		return s.membership.colour(s.membership.edgeIn[edge])
	}
	return s.colours.Of(s.Step(edge).Actor)
}

// weight is the width of an edge's line. The square root keeps rare edges visible.
func (s *diagram) weight(edge uint32) float64 {
	switch {
	case s.membership != nil && s.membership.edgeIn[edge] == s.membership.all:
		return 3
	case s.mostRuns == 0:
		return 1.5
	}
	return 0.8 + 2.8*math.Sqrt(float64(s.Runs[edge])/float64(s.mostRuns))
}

// markedStates returns the states of the failing run, in order.
func (s *diagram) markedStates() []uint32 {
	if s.Mark == nil {
		return nil
	}
	states := []uint32{0}
	for _, e := range s.Mark.Edges {
		states = append(states, s.Edges[e].To)
	}
	return states
}
