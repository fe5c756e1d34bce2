package search

import (
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A DFS runs every schedule from the start, depth first. It is the
// exhaustive search for a program whose states do not show all that it holds.
// Under a judge it goes on after a violation, to look only for shorter ones.
type DFS struct {
	// These may be changed before Run.
	MaxSteps, MaxNodes int
	Found              *Counterexample

	Graph *RunGraph
	Held  uint64 // the properties that were true in some state
	Limit table.Limit

	space  *Space
	nodes  int
	totals table.Totals
}

// NewDFS returns a search under the space's limits.
func (s *Space) NewDFS() (*DFS, error) {
	origin := s.origin()
	origin.Isolated = origin.Isolated && !s.Mode.Live // a live search trusts no id
	g, err := s.newRunGraph(origin)
	return &DFS{space: s, Graph: g, MaxSteps: s.Limits.MaxSteps, MaxNodes: s.Limits.MaxStates}, err
}

// everyChoice takes each move and pick in turn, one schedule after another.
type everyChoice struct{ model.Odometer }

func (e *everyChoice) Move(run *model.Run) int { return int(e.Pick(model.Pick{Of: int64(run.Open())})) }

// Run searches until it has run every schedule or hits a limit.
func (t *DFS) Run() error {
	r := t.space.Runner()
	r.NoteFor(t.Graph)
	var choices everyChoice
	var previous []takenStep
	for more := t.MaxSteps >= 0; more; {
		run, end, err := r.Record(&choices, t.MaxSteps)
		if err != nil {
			return err
		}
		if t.Limit = t.space.session.StoppedBy(); t.Limit != "" {
			return nil
		}
		t.totals.Add(end.Outcome, table.OnePath(choices.Chance()))
		if !t.add(run.taken, previous, end) {
			t.Limit = table.MaxStates
			return nil
		}
		if previous = run.taken; end.Broke.Found() {
			t.Found, t.MaxSteps = run, end.Steps-1
			if end.Steps > 0 { // no later run gets as far as the last step
				choices.Drop(1 + len(run.Choices[end.Steps-1].Picks))
			}
		}
		if more = choices.Next() && t.MaxSteps >= 0; choices.Diverged {
			return Unrepeatable(t.space.Title())
		}
	}
	if t.Graph.cut > 0 && t.Found == nil {
		t.Limit = table.MaxSteps
	}
	return nil
}

// add takes in a run, and reports whether there was room. Each node of the tree
// counts as a state. A run that was cut counts in full, or a tree of endless runs
// would take thousands of times longer to reach the limit.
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
	t.Held |= end.Held
	t.space.session.states.Store(int64(t.nodes))
	return t.Graph.add(from, taken[shared:], end.Outcome, nil) && t.nodes < t.MaxNodes
}

// Schedules returns how many schedules were run.
func (t *DFS) Schedules() uint64 { return t.totals.Schedules.Uint64() }

// Table returns the graph of the runs.
func (t *DFS) Table() *table.Table {
	t.Graph.origin.Limit = t.Limit
	g := t.Graph.Table()
	if t.Limit == "" && t.Found == nil && !g.Isolated && len(g.Caveats()) == 0 {
		g.Tree = &table.Tree{Schedules: t.Schedules(), Probabilities: t.totals.Probabilities(g.Outcomes)}
	}
	return g
}
