package explore

import (
	"fmt"
	"slices"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A tree search runs every schedule from the start, depth first. It is the
// exhaustive search for a program whose states do not show all that it holds.
type tree struct {
	*search
	sketch   *sketch
	maxSteps int
	maxNodes int

	nodes     int
	schedules uint64
	chances   map[model.Outcome]float64
	held      uint64 // the properties that were true in some state
	found     *counterexample
	limit     table.Limit
}

func (s *search) newTree() (*tree, error) {
	origin := s.origin()
	origin.Exhaustive = true
	k, err := s.newSketch(origin)
	return &tree{search: s, sketch: k, maxSteps: s.MaxSteps, maxNodes: s.MaxStates, chances: map[model.Outcome]float64{}}, err
}

// everyWay takes each move and pick in turn.
type everyWay struct{ model.Odometer }

func (e *everyWay) Move(run *model.Run) int { return int(e.Pick(model.Pick{Of: int64(run.Open())})) }

// run searches the tree. After a violation it goes on to look only for shorter ones.
func (t *tree) run() error {
	r := t.firstRunner()
	r.labels = &labeller{catalog: &t.sketch.Catalog}
	var ways everyWay
	var previous []hop
	for more := t.maxSteps >= 0; more; {
		notes := scribe{strategy: &ways}
		previous, r.hops = r.hops, previous[:0]
		end, err := r.play(&notes, t.maxSteps)
		if err != nil {
			return err
		}
		if t.limit = t.stoppedBy(); t.limit != "" {
			return nil
		}
		if !t.add(r.hops, previous, end) {
			t.limit = table.MaxStates
			return nil
		}
		t.chances[end.outcome] += ways.Chance()
		if end.broke.found() {
			t.found, t.maxSteps = r.witness(end, &notes), end.steps-1
			if end.steps > 0 { // no later run gets as far as the last step
				ways.Drop(1 + len(notes.choices[end.steps-1].Picks))
			}
		}
		if more = ways.Next() && t.maxSteps >= 0; ways.Strayed {
			return errNotRepeatable(t.title())
		}
	}
	if t.sketch.cut > 0 && t.found == nil {
		t.limit = table.MaxSteps
	}
	return nil
}

// add takes in a run, and reports whether there was room. Each node of the tree
// counts as a state. A run that was cut counts in full, or a tree of endless runs
// would take thousands of times longer to reach the limit.
func (t *tree) add(hops, previous []hop, end ending) bool {
	shared := 0
	for end.outcome.Kind != model.Limit && shared < min(len(hops), len(previous)) && hops[shared] == previous[shared] {
		shared++
	}
	from := t.sketch.start
	if shared > 0 {
		from = hops[shared-1].id
	}
	t.nodes += len(hops) - shared
	t.schedules++
	t.held |= end.held
	t.states.Store(int64(t.nodes))
	return t.sketch.add(from, hops[shared:], end.outcome, nil) && t.nodes < t.maxNodes
}

func (t *tree) table() *table.Table {
	t.sketch.origin.Limit = t.limit
	g := t.sketch.table()
	drewWide := slices.ContainsFunc(g.Steps, func(s model.Step) bool { return s.Caveat != "" })
	if t.limit == "" && t.found == nil && !g.Isolated && !drewWide {
		g.Tree = &table.Tree{Schedules: t.schedules}
		for _, outcome := range g.Outcomes {
			g.Tree.Probabilities = append(g.Tree.Probabilities, t.chances[outcome])
		}
	}
	return g
}

func errNotRepeatable(program string) error {
	return fmt.Errorf("%s did something else on the same choices: look for state that outlives a run, "+
		"a range over a map, or real time or randomness", program)
}
