package graph_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
)

func TestShared(t *testing.T) {
	fib1, mixed, fib2 := whole("fib1"), whole("fib2-mixed"), whole("fib2")
	for i, test := range []struct {
		graphs []*graph.Graph
		want   graph.Shared
	}{
		{[]*graph.Graph{fib1, fib2}, graph.Shared{States: 10, Transitions: 9}},
		{[]*graph.Graph{fib2, mixed.TasksView(), fib1}, graph.Shared{States: 10, Transitions: 9}},
		{slices.Repeat([]*graph.Graph{fib2}, 70), graph.Shared{States: 26, Transitions: 45}},
		{[]*graph.Graph{fib1, whole("lost-update")}, graph.Shared{}},
	} {
		if got := graph.Compare(test.graphs...).Shared; got != test.want {
			t.Errorf("case %d: got %v, want %v", i, got, test.want)
		}
	}
}

func TestAbsenceIsCertainOnlyInACompleteGraph(t *testing.T) {
	fixed, buggy := whole("lost-update:fixed=true"), whole("lost-update")
	sample, cut := builtin("lost-update:fixed=true", explore.Options{Seeds: 1}), builtin("lost-update", explore.Options{Seeds: 1, MaxSteps: 1})
	for want, graphs := range map[string][]*graph.Graph{
		"":                                {buggy, buggy.TasksView()},
		"1 true 1 true; ":                 {fixed, buggy.TasksView()},
		"1 true 1 false; ":                {sample, buggy},
		"2 false 1 true; ":                {buggy, buggy, fixed},
		"1 false 1 false; ":               {buggy, sample},
		"1 false 2 false; ":               {fixed, cut},
		"1 true 3 true; 1 false 2 true; ": {fixed, whole("fib1")},
	} {
		got := ""
		for _, c := range graph.Compare(graphs...).Changes {
			got += fmt.Sprintf("%d %v %s %v; ", c.Program, c.Gained, c.Value, c.Certain)
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWitnessesLeadToTheirOutcomes(t *testing.T) {
	g := search(plainRace, explore.Options{Seeds: 100})
	changes := graph.Compare(g, whole("fib1")).Changes[1:]
	if len(changes) != 6 {
		t.Fatalf("lost %d outcomes, want 6", len(changes))
	}
	for _, c := range changes {
		at, order := int64(0), ""
		for _, step := range c.Witness {
			if !slices.Contains(g.Transitions(at), step) {
				t.Fatalf("%+v is no transition from %d", step, at)
			}
			at, order = step.To, order+step.Text[:1]
		}
		rerun := search(plainRace, explore.Options{Seeds: 1, FirstSeed: *c.Seed}).Summary().Outcomes[0]
		if order != c.Value || rerun.Value != c.Value {
			t.Errorf("for %s, the witness is %s and seed %d gives %s", c.Value, order, *c.Seed, rerun.Value)
		}
	}
}
