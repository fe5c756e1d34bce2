package draw

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/page"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// A subject is one graph to draw, with what every kind of picture needs of it.
type subject struct {
	*table.Table
	*style
	name     string // of the program
	complete bool
	title    string
	status   []string // its size, and how far that can be trusted
	broke    string   // what the failing run shows, if there is one
	untaken  []uint32
	marked   map[uint32]mark // the edges of the failing run
	heaviest uint64          // the most runs that took one edge
	shares   *shares         // if this is an overlay
}

// A mark tells of the last time that the failing run takes an edge.
type mark struct {
	step int // from 1
	loop bool
}

// subjectsOf returns a subject for each graph, and then, if there are several,
// one for their overlay.
func subjectsOf(graphs []*graph.Graph) ([]*subject, error) {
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
	var subjects []*subject
	for _, g := range graphs {
		subjects = append(subjects, subjectOf(g, shared))
	}
	if len(subjects) > 1 {
		subjects = append(subjects, overlayOf(subjects))
	}
	return subjects, nil
}

func subjectOf(g *graph.Graph, shared *style) *subject {
	t := table.Of(g)
	summary := g.Summary()
	name := squeeze(summary.Program, maxTitle)
	s := &subject{Table: t, name: name, complete: summary.Complete, title: name, status: statusOf(summary), style: shared, untaken: t.Untaken()}
	if t.Full != nil {
		s.title += " (tasks view)"
	}
	if t.FIFO {
		s.status[1] += " · order fifo"
	}
	if t.AnyTimers {
		s.status[1] += " · timers any"
	}
	for _, runs := range t.Runs {
		s.heaviest = max(s.heaviest, runs)
	}
	if t.Mark != nil {
		s.broke = squeeze(t.Mark.Note, maxNote)
		s.marked = map[uint32]mark{}
		for step, e := range t.Mark.Edges {
			s.marked[e] = mark{step + 1, step >= len(t.Mark.Edges)-t.Mark.Loop}
		}
	}
	return s
}

// The most columns that are shown of a program's name, and of what broke.
const (
	maxTitle = 60
	maxNote  = 110
)

// subtitles returns the lines under the title.
func (s *subject) subtitles() []string {
	if s.broke == "" {
		return s.status
	}
	return append(slices.Clip(s.status), s.broke)
}

// statusOf gives a graph's size, and says how far it can be trusted.
func statusOf(s graph.Summary) []string {
	size := text.Count(s.States, "state") + " · " + text.Count(s.Transitions, "transition")
	if s.Schedules != nil {
		size += " · " + page.Schedules(s.Schedules)
	}
	search := "an exhaustive search"
	if !s.Exhaustive {
		search = text.Count(s.Seeds, "seed")
	}
	if s.Complete {
		return []string{size, "complete graph, from " + search}
	}
	trust := []string{"incomplete graph, sampled by " + search}
	if s.Exhaustive {
		trust[0] = "incomplete graph, from " + search
	}
	if s.Limit != "" {
		trust = append(trust, "stopped by "+s.Limit)
	}
	if s.Unexplored > 0 {
		trust = append(trust, text.Count(s.Unexplored, "choice")+" unexplored")
	}
	return []string{"at least " + size, strings.Join(trust, " · ")}
}

func (s *subject) edgeColour(edge uint32) string {
	if s.shares != nil {
		return s.shares.colour(s.shares.edgeIn[edge])
	}
	return s.colours.Of(s.Steps[s.Edges[edge].Step].Actor)
}

// weight is the width of an edge's line. The root keeps rare edges visible.
func (s *subject) weight(edge uint32) float64 {
	switch {
	case s.shares != nil && s.shares.edgeIn[edge] == s.shares.all:
		return 3
	case s.heaviest == 0:
		return 1.5
	}
	return 0.8 + 2.8*math.Sqrt(float64(s.Runs[edge])/float64(s.heaviest))
}

// markedStates returns the states of the failing run, in order.
func (s *subject) markedStates() []uint32 {
	if s.Mark == nil {
		return nil
	}
	states := []uint32{0}
	for _, e := range s.Mark.Edges {
		states = append(states, s.Edges[e].To)
	}
	return states
}

// eachEdge yields the source and the number of every edge.
func (s *subject) eachEdge(yield func(from, edge uint32) bool) {
	for from := range uint32(len(s.States)) {
		for edge := s.First[from]; edge < s.First[from+1]; edge++ {
			if !yield(from, edge) {
				return
			}
		}
	}
}
