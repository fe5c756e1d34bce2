package graph_test

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/testenv"
	"github.com/ravel/ravel/programs"
	"github.com/ravel/ravel/sim"
)

// The property tests are the same each time, unless -rapid.seed is given.
func init() { _ = flag.Set("rapid.seed", "1") }

func search(p explore.Program, o explore.Options) *graph.Graph {
	result, err := explore.Explore(context.Background(), p, o)
	if err != nil {
		panic(err)
	}
	return result.Graph
}

// builtin searches "fib2" or "fib2:n=4".
func builtin(title string, o explore.Options) *graph.Graph {
	name, param, _ := strings.Cut(title, ":")
	if key, value, given := strings.Cut(param, "="); given {
		o.Params = map[string]string{key: value}
	}
	all := programs.All()
	return search(all[slices.IndexFunc(all, func(p sim.Program) bool { return p.Name == name })], o)
}

func whole(title string) *graph.Graph { return builtin(title, explore.Options{}) }

// plainRace is not isolated: its outcome is in a variable that no state shows.
var plainRace = sim.Program{Name: "plain", Setup: func(s *sim.Scheduler, _ sim.Args) {
	var log string
	for _, name := range []string{"a", "b"} {
		s.Spawn(name, func(t *sim.Task) {
			log += name
			t.Yield()
			log += name
		})
	}
	s.Result(func() any { return log })
}}

func TestKnownFigures(t *testing.T) {
	// States, transitions, depth and schedules; then the states and transitions of the tasks view.
	for title, want := range map[string]string{
		"fib1:n=0":    "2 1 1 1 2 1",
		"fib1":        "26 39 13 64 10 9",
		"fib2-mixed":  "54 110 13 1104 20 29",
		"fib2":        "74 175 13 3036 26 45",
		"lost-update": "13 14 4 6 4 4",
	} {
		for _, seeds := range []uint64{0, 1000} {
			g := builtin(title, explore.Options{Seeds: seeds})
			s, view := g.Summary(), g.TasksView().Summary()
			got := fmt.Sprint(s.States, s.Transitions, s.Depth, s.Schedules, view.States, view.Transitions)
			if got != want || !s.Complete || !view.Complete || view.Schedules.Cmp(s.Schedules) != 0 || view.FullStates != s.States {
				t.Errorf("%s with %d seeds: got %s, want %s; %+v", title, seeds, got, want, view)
			}
		}
	}
}

func TestSampleIsNotProof(t *testing.T) {
	g := builtin("fib2:n=4", explore.Options{Seeds: 20})
	for _, s := range []graph.Summary{g.Summary(), g.TasksView().Summary()} {
		if s.Complete || s.Unexplored == 0 || s.Schedules != nil || s.Outcomes[0].Probability != nil || s.Outcomes[0].Runs != 20 {
			t.Errorf("got %+v", s)
		}
	}
}

func TestCutRunsAreAnOutcome(t *testing.T) {
	got := builtin("fib2", explore.Options{Seeds: 9, MaxSteps: 5}).Summary().Outcomes
	if !slices.Equal(got, []graph.Outcome{{Kind: "limit", Runs: 9}}) {
		t.Errorf("got %+v", got)
	}
}

// The view is worked out again from the tasks of each state, with no hashes.
func TestTasksViewEqualsItsDefinition(t *testing.T) {
	describe := func(g *graph.Graph) (states, transitions map[string]bool) {
		names := make([]string, g.Nodes().Len())
		states, transitions = map[string]bool{}, map[string]bool{}
		for id := range names {
			for _, task := range g.State(int64(id)).Tasks {
				names[id] += fmt.Sprint(task.Place, task.Status == "done", " ")
			}
			states[names[id]] = true
		}
		for id, from := range names {
			for _, step := range g.Transitions(int64(id)) {
				if to := names[step.To]; to != from {
					transitions[from+"> "+to] = true
				}
			}
		}
		return states, transitions
	}
	for _, p := range programs.All() {
		g := search(p, explore.Options{Seeds: 40, MaxSteps: 200})
		states, transitions := describe(g)
		viewStates, viewTransitions := describe(g.TasksView())
		s := g.TasksView().Summary()
		if !maps.Equal(states, viewStates) || !maps.Equal(transitions, viewTransitions) || s.States != len(states) || s.Transitions != len(transitions) {
			t.Errorf("%s: the view has %d states and %d transitions, want %d and %d", p.Name, s.States, s.Transitions, len(states), len(transitions))
		}
	}
}

func TestGonumAlgorithms(t *testing.T) {
	g := whole("fib2")
	sorted, err := topo.Sort(g)
	if err != nil || len(sorted) != 74 || sorted[0].ID() != 0 {
		t.Fatalf("sorted %d nodes: %v", len(sorted), err)
	}
	end := sorted[73].ID()
	if steps := path.DijkstraFrom(g.Node(0), g).WeightTo(end); steps != 13 || g.State(end).Outcome.Value != "3" {
		t.Errorf("the end, %+v, is %v steps away", g.State(end), steps)
	}
	if _, err := topo.Sort(whole("livelock")); err == nil {
		t.Error("a livelock has no cycle")
	}
}

func TestNodesAndEdgesAgreeWithTransitions(t *testing.T) {
	g := whole("two-phase:n=2")
	ids := func(nodes gonum.Nodes) (all []int64) {
		for nodes.Next() {
			all = append(all, nodes.Node().ID())
		}
		return all
	}
	joined, transitions := map[[2]int64]bool{}, 0
	for _, from := range ids(g.Nodes()) {
		for _, step := range g.Transitions(from) {
			joined[[2]int64{step.From, step.To}], transitions = true, transitions+1
		}
	}
	if len(joined) == transitions {
		t.Fatal("the graph needs parallel transitions")
	}
	var group sync.WaitGroup
	for _, a := range append(ids(g.Nodes()), -1, 56, 1<<32) {
		group.Go(func() {
			var from, to []int64
			for _, b := range ids(g.Nodes()) {
				out, in := joined[[2]int64{a, b}], joined[[2]int64{b, a}]
				if out {
					from = append(from, b)
				}
				if in {
					to = append(to, b)
				}
				if g.HasEdgeFromTo(a, b) != out || (g.Edge(b, a) != nil) != in || g.HasEdgeBetween(a, b) != (out || in) {
					t.Errorf("wrong edges between %d and %d", a, b)
				}
			}
			if !slices.Equal(ids(g.From(a)), from) || !slices.Equal(ids(g.To(a)), to) || (g.Node(a) != nil) != (len(from) > 0) {
				t.Errorf("node %d: from %v, want %v; to %v, want %v", a, ids(g.From(a)), from, ids(g.To(a)), to)
			}
		})
	}
	group.Wait()
}

func TestCollision(t *testing.T) {
	for states, want := range map[int]float64{0: 0, 1: 0, 2: 5.4e-20, 12_535_518: 4.3e-6} {
		if got := (graph.Summary{States: states}).Collision(); got != want {
			t.Errorf("%d states: got %v, want %v", states, got, want)
		}
	}
}

func TestListsAreNeverNull(t *testing.T) {
	for want, v := range map[string]any{
		`"outcomes":[]`: graph.Summary{}, `"caveats":[]`: graph.Summary{}, `"schedules":null`: graph.Summary{},
		`"programs":[]`: graph.Compare(), `"changes":[]`: graph.Compare(),
	} {
		if got, err := json.Marshal(v); err != nil || !bytes.Contains(got, []byte(want)) {
			t.Errorf("%s lacks %s: %v", got, want, err)
		}
	}
}

func TestWriteJSON(t *testing.T) {
	var b bytes.Buffer
	if err := builtin("lost-update", explore.Options{Seeds: 100}).WriteJSON(&b); err != nil || !json.Valid(b.Bytes()) {
		t.Fatalf("%v: %s", err, &b)
	}
	testenv.Golden(t, "testdata/v1.json", b.Bytes())
}
