package graph

import (
	"encoding/json"
	"slices"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A Comparison sets the graphs of several programs side by side.
type Comparison struct {
	Programs []Summary `json:"programs"` // in the order given
	Shared   Shared    `json:"shared"`
	Changes  []Change  `json:"changes"` // by program, with gains before losses
}

// Shared counts what all graphs have in their tasks views. Unless all are
// complete, the counts are lower bounds.
type Shared struct {
	States      int `json:"states"`
	Transitions int `json:"transitions"`
}

// A Change is an outcome that only one of the first graph and a later one has.
type Change struct {
	Program int    `json:"program"` // the later graph's index in Programs
	Gained  bool   `json:"gained"`  // the later graph has the outcome; otherwise the first has
	Kind    string `json:"kind"`
	Value   string `json:"value"`
	// Certain says that the graph that lacks the outcome is complete. Otherwise its
	// search may just have missed it.
	Certain bool `json:"certain"`
	// Witness is a shortest path to the outcome in the full graph that has it. If the
	// program is not isolated, such a path may be no real run, so the run of Seed is
	// given where there is one.
	Witness []Transition `json:"witness"`
	// Seed is a seed whose run has the outcome, if the graph keeps such a run.
	Seed *uint64 `json:"seed"`
}

// Compare compares each graph with the first. Reaching a limit is not compared,
// as that is a matter of the search and not of the program.
func Compare(graphs ...*Graph) Comparison {
	var c Comparison
	views := make([]*table.Table, len(graphs))
	finders := make([]*witnessFinder, len(graphs))
	for i, g := range graphs {
		c.Programs = append(c.Programs, g.Summary())
		views[i], finders[i] = table.Of(g).TasksView(), &witnessFinder{table: table.Of(g).Whole()}
	}
	c.Shared.States, c.Shared.Transitions = table.Shared(views...)
	for i := 1; i < len(graphs); i++ {
		gain := Change{Program: i, Gained: true, Certain: c.Programs[0].Complete}
		loss := Change{Program: i, Certain: c.Programs[i].Complete}
		c.Changes = slices.Concat(c.Changes, finders[i].missingFrom(finders[0].table, gain), finders[0].missingFrom(finders[i].table, loss))
	}
	return c
}

// MarshalJSON returns what "ravel compare --json" prints.
func (c Comparison) MarshalJSON() ([]byte, error) {
	type plain Comparison
	return json.Marshal(plain{list(c.Programs), c.Shared, list(c.Changes)})
}

// A witnessFinder finds paths to outcomes. It searches its table on first use.
type witnessFinder struct {
	table   *table.Table
	paths   table.ShortestPaths
	nearest map[uint32]uint32      // by State.End
	runs    map[uint32]*table.Path // by State.End: the shortest that is kept
}

// missingFrom returns a copy of change for each outcome that the other table lacks.
func (f *witnessFinder) missingFrom(other *table.Table, change Change) (changes []Change) {
	for i, o := range f.table.Outcomes {
		if _, found := slices.BinarySearchFunc(other.Outcomes, o, table.CompareOutcomes); found || o.Kind == model.Limit {
			continue
		}
		change.Kind, change.Value = string(o.Kind), o.Value
		change.Witness, change.Seed = f.witness(uint32(i + 1))
		changes = append(changes, change)
	}
	return changes
}

func (f *witnessFinder) witness(end uint32) (steps []Transition, seed *uint64) {
	if f.nearest == nil {
		f.search()
	}
	path := f.paths.To(f.nearest[end])
	if run := f.runs[end]; run != nil {
		if !f.table.Exhaustive {
			seed = new(run.Seed)
		}
		if !f.table.Isolated {
			path = run.Edges
		}
	}
	steps = make([]Transition, len(path))
	for i, e := range path {
		steps[i] = transition(f.table, f.table.Source(e), e)
	}
	return steps, seed
}

func (f *witnessFinder) search() {
	t := f.table
	f.paths, f.nearest, f.runs = t.ShortestPaths(), t.NearestEnds(), map[uint32]*table.Path{}
	for i, p := range t.Paths {
		last := t.States[t.LastState(p)]
		cut := len(p.Edges) == t.MaxSteps && last.Moves > 0
		if best := f.runs[last.End]; !cut && (best == nil || len(p.Edges) < len(best.Edges)) {
			f.runs[last.End] = &t.Paths[i]
		}
	}
}
