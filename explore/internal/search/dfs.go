package search

import (
	"slices"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A DFS runs every schedule from the start, depth first. It is the
// exhaustive search for a program whose states do not show all that it holds.
// Under a judge it goes on after a violation, to look only for shorter ones.
type DFS struct {
	Progress
	MaxSteps       int // may be lowered before the first run, with Found set to a longer violation
	Graph          *RunGraph
	PropertiesSeen uint64 // those that were true in some state

	runner          *Runner
	choices         everyChoice
	previous        []takenStep
	path            table.Path // of the last run
	nodes, maxNodes int
	totals          table.Totals
}

// NewDFS returns a search that has yet to start. Each node of its tree counts as a state.
func (s *Space) NewDFS(plan Plan) (*DFS, error) {
	origin := s.origin()
	origin.Isolated = origin.Isolated && !s.Mode.Live // a live search trusts no id
	g, err := s.newRunGraph(origin)
	t := &DFS{runner: s.Runner(), Graph: g, MaxSteps: plan.MaxSteps, maxNodes: plan.MaxStates}
	t.runner.NoteFor(g)
	return t, err
}

// everyChoice takes each move and pick in turn, one schedule after another.
type everyChoice struct{ model.Odometer }

func (e *everyChoice) Move(run *model.Run) int { return int(e.Pick(model.Pick{Of: int64(run.Open())})) }

// Advance implements [Search].
func (t *DFS) Advance(runs int) error {
	for t.Complete = t.Complete || t.MaxSteps < 0; runs > 0 && !t.Complete && t.Limit == ""; runs-- {
		if err := t.runNext(); err != nil {
			return err
		}
	}
	if t.Complete && t.Graph.cut > 0 && t.Found == nil {
		t.Limit = table.MaxSteps
	}
	return nil
}

func (t *DFS) runNext() error {
	space := t.runner.space
	run, end, err := t.runner.Record(&t.choices, t.MaxSteps)
	t.Limit = space.session.StoppedBy()
	if err != nil || t.Limit != "" {
		return err
	}
	t.Runs++
	t.totals.Add(end.Outcome, table.OnePath(t.choices.Chance()))
	if !t.add(run.taken, t.previous, end) {
		t.Limit = table.MaxStates
		return nil
	}
	t.previous = run.taken
	if end.Broke.Found() {
		t.Found, t.MaxSteps = run, end.Steps-1
		if end.Steps > 0 { // no later run gets as far as the last step
			t.choices.Drop(1 + len(run.Choices[end.Steps-1].Picks))
		}
	}
	t.Complete = !t.choices.Next() || t.MaxSteps < 0
	if t.choices.Diverged {
		return Unrepeatable(space.Title())
	}
	return nil
}

// add takes in a run, and reports whether there was room. A run that was cut counts in
// full, or a tree of endless runs would take thousands of times longer to reach the limit.
func (t *DFS) add(taken, previous []takenStep, end End) bool {
	shared := 0
	for end.Outcome.Kind != model.Limit && shared < min(len(taken), len(previous)) && taken[shared] == previous[shared] {
		shared++
	}
	from := t.Graph.start
	if shared > 0 {
		from = taken[shared-1].id
	}
	t.nodes += len(taken) - shared
	t.PropertiesSeen |= end.PropertiesSeen
	t.runner.space.session.states.Store(int64(t.nodes))
	g := t.Graph
	t.path.Edges = t.path.Edges[:shared]
	if !g.add(from, taken[shared:], end.Outcome, &t.path) {
		return false
	}
	if number := t.Runs - 1; !g.origin.Isolated && g.paths.Keeps(&g.origin, number, len(taken), end.Outcome) {
		g.builder.AddPath(table.Path{Seed: number, Edges: slices.Clone(t.path.Edges)})
	}
	return t.nodes < t.maxNodes
}

// Table returns the graph of the runs.
func (t *DFS) Table() *table.Table {
	t.Graph.origin.Limit = t.Limit
	g := t.Graph.Table()
	if t.Limit == "" && t.Found == nil && !g.Isolated && len(g.Caveats()) == 0 {
		g.Tree = &table.Tree{Schedules: t.Runs, Probabilities: t.totals.Probabilities(g.Outcomes)}
	}
	return g
}
