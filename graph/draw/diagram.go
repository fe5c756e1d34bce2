package draw

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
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
	failure    []string // what the failing run shows, if there is one; or the outcomes that an overlay's programs gain and lose
	untaken    []uint32
	doomed     []bool          // for each state, whether only bad ends remain
	better     *string         // what betterView has found
	hard       bool            // its picture cannot be read at the size of a screen
	marked     map[uint32]mark // the edges of the failing run
	maxRuns    uint64          // the most runs that took one edge
	membership *membership     // if this is an overlay
}

// A mark says when the failing run takes an edge. If it does so twice, the last time counts.
type mark struct {
	step   int // its number in the run, from 1
	merged int // in a view: which of the edge's steps it is
	loop   bool
}

// diagramsOf returns a diagram for each graph.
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
	return diagrams, nil
}

// withOverlay is diagramsOf, and then the overlay of several graphs. That is made of tasks
// views, so it is left out beside views that do not show tasks.
func withOverlay(graphs []*graph.Graph) ([]*diagram, error) {
	diagrams, err := diagramsOf(graphs)
	if len(diagrams) > 1 && diagrams[0].showsTasks() {
		diagrams = append(diagrams, overlayOf(diagrams))
	}
	return diagrams, err
}

// noun says what a card or a dot stands for.
func (s *diagram) noun() string { return words.Node(s.View != nil) }

func (s *diagram) showsTasks() bool { return s.Kind() == table.FullView || s.Kind() == table.TasksView }

func diagramOf(g *graph.Graph, shared *style) *diagram {
	t := table.Of(g)
	summary := g.Summary()
	name := text.ClipMiddle(summary.Program, maxTitle)
	s := &diagram{Table: t, name: name, complete: summary.Complete, title: name, style: shared, untaken: t.Untaken(), doomed: t.Doomed()}
	size := words.Size(summary.States, s.noun(), summary.Transitions, summary.Complete)
	s.status = []string{size + words.Schedules(summary.Schedules, summary.Cyclic), summary.Coverage()}
	if summary.Limit != "" {
		s.status[1] += ", " + words.StoppedBy(summary.Limit)
	}
	if t.Full != nil {
		s.title += " (" + text.Clip(t.View.Name, maxLabel) + " view)"
	}
	if t.FIFO {
		s.status[1] += ", order fifo"
	}
	if t.AnyTimers {
		s.status[1] += ", timers any"
	}
	s.status = append(s.status, words.ViewCaveats(t)...)
	for _, runs := range t.Runs {
		s.maxRuns = max(s.maxRuns, runs)
	}
	if t.Mark != nil {
		s.failure = []string{text.ClipMiddle(t.Mark.Note, maxNote)}
		if chance := words.LastChance(t.Whole().Mark); chance != "" {
			s.failure = append(s.failure, text.ClipMiddle(chance, maxNote))
		}
		s.marked = map[uint32]mark{}
		for i, e := range t.Mark.Edges {
			step := table.MarkStep{Index: i}
			if t.View != nil {
				step = t.View.MarkSteps[i]
			}
			s.marked[e] = mark{step.Index + 1, step.Merged, i >= len(t.Mark.Edges)-t.Mark.Loop}
		}
	}
	return s
}

// The most columns that are shown of a program's name, and of a failure.
const (
	maxTitle = 60
	maxNote  = 140
)

// subtitles returns the lines under the title.
func (s *diagram) subtitles() []string { return slices.Concat(s.status, s.failure) }

// shownStep returns the step that words an edge. An edge of a view stands for several, of
// which that must be the one that the failing run takes, if it takes any.
func (s *diagram) shownStep(edge uint32) *model.Step {
	if m, marked := s.marked[edge]; marked {
		return s.Whole().Step(s.Whole().Mark.Edges[m.step-1])
	}
	return s.Step(edge)
}

// decides reports whether an edge leads from where a run can end well to where it cannot.
func (s *diagram) decides(edge uint32) bool {
	return s.doomed[s.Edges[edge].To] && !s.doomed[s.Source(edge)]
}

// loopNode returns the node of a view within which the failing run goes round for ever, if it does.
func (s *diagram) loopNode() (node uint32, found bool) {
	if s.Mark == nil || s.Mark.Loop > 0 || s.Whole().Mark.Loop == 0 {
		return 0, false
	}
	states := s.markedStates()
	return states[len(states)-1], true
}

func (s *diagram) edgeColour(edge uint32) string {
	if s.membership != nil {
		return s.membership.colour(s.membership.edgeIn[edge])
	}
	actor := s.shownStep(edge).Actor
	if _, marked := s.marked[edge]; !marked && s.View != nil &&
		slices.ContainsFunc(s.View.Merged[edge], func(m table.MergedStep) bool { return s.Full.Step(m.Edge).Actor != actor }) {
		return muted
	}
	return s.colours.Of(actor)
}

// weight is the width of an edge's line. The square root keeps rare edges visible.
func (s *diagram) weight(edge uint32) float64 {
	switch {
	case s.membership != nil && s.membership.edgeIn[edge] == s.membership.all:
		return 3
	case s.decides(edge):
		return 2.6
	case s.maxRuns == 0:
		return 1.5
	}
	return 0.8 + 2.8*math.Sqrt(float64(s.Runs[edge])/float64(s.maxRuns))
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
