package graph_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/programs"
	"github.com/ravel/ravel/sim"
)

func view(t *testing.T, g *graph.Graph, name string) *graph.Graph {
	t.Helper()
	v, err := g.View(name)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// A node is what WriteJSON says of a state.
type node struct {
	Members         int
	Ends, Reachable []struct {
		Kind, Value string
		States      int
	}
}

func nodes(t *testing.T, g *graph.Graph) []node {
	t.Helper()
	var data bytes.Buffer
	var file struct{ States []node }
	if err := errors.Join(g.WriteJSON(&data), json.Unmarshal(data.Bytes(), &file)); err != nil {
		t.Fatal(err)
	}
	return file.States
}

func TestThreeNodesByOutcomes(t *testing.T) {
	for title, want := range map[string]string{
		"lost-update":      "[returned 1 returned 2] [returned 1] [returned 2]",
		"philosophers:n=5": "[deadlock  returned ] [deadlock ] [returned ]",
	} {
		for _, seeds := range []uint64{0, 1000} {
			g := builtin(title, explore.Options{Seeds: seeds})
			v, members := view(t, load(t, saved(t, g)), "outcomes"), 0
			var got []string
			for _, n := range nodes(t, v) {
				var names []string
				for _, o := range n.Reachable {
					names = append(names, o.Kind, o.Value)
				}
				got, members = append(got, fmt.Sprint(names)), members+n.Members
			}
			if slices.Sort(got); strings.Join(got, " ") != want || members != g.Summary().States || v.Summary().Transitions != 2 {
				t.Errorf("%s with %d seeds: got %q for %d states", title, seeds, got, members)
			}
		}
	}
}

// The view is worked out again from the variables of each state.
func TestVarsViewEqualsItsDefinition(t *testing.T) {
	describe := func(g *graph.Graph, names []string) (members map[string]int, pairs map[[2]string]bool) {
		values := make([]string, g.Nodes().Len())
		members, pairs = map[string]int{}, map[[2]string]bool{}
		for id, n := range nodes(t, g) {
			state := g.State(int64(id))
			values[id] = fmt.Sprint(slices.DeleteFunc(state.Vars, func(v graph.Var) bool { return !slices.Contains(names, v.Name) }))
			members[values[id]] += max(n.Members, 1)
		}
		for id, from := range values {
			for _, step := range g.Transitions(int64(id)) {
				if to := values[step.To]; to != from {
					pairs[[2]string{from, to}] = true
				}
			}
		}
		return members, pairs
	}
	merged := 0
	for _, p := range programs.All() {
		g := search(p, explore.Options{Seeds: 40, MaxSteps: 200})
		var names []string
		for _, v := range g.State(0).Vars {
			names = append(names, v.Name)
		}
		if names = names[:min(len(names), 2)]; len(names) == 0 {
			continue
		}
		v := view(t, g, "vars:"+strings.ToUpper(strings.Join(names, ",")))
		members, pairs := describe(g, names)
		gotMembers, gotPairs := describe(v, names)
		if s := v.Summary(); !maps.Equal(members, gotMembers) || !maps.Equal(pairs, gotPairs) || s.States != len(members) || s.Transitions != len(pairs) {
			t.Errorf("%s: got %v, want %v", p.Name, gotMembers, members)
		}
		if 1 < len(members) && len(members) < g.Summary().States {
			merged++
		}
	}
	if merged < 5 {
		t.Errorf("only %d programs had states to merge", merged)
	}
}

func TestAMergedEndSaysHowManyStatesHaveIt(t *testing.T) {
	if start := nodes(t, whole("philosophers").TasksView())[0]; fmt.Sprint(start.Ends) != "[{deadlock  1}]" || start.Members < 100 {
		t.Errorf("got %+v", start)
	}
}

func TestAfterACheckGoodOutcomesAreTakenTogetherSooner(t *testing.T) {
	p := sim.Program{Name: "digits", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
		n := sim.NewVar(s, "n", 0)
		s.Spawn("main", func(t *sim.Task) {
			n.Set(t.Choose(3))
			t.Yield()
			n.Set(3*n.Get() + t.Choose(3))
		})
		s.Result(func() any { return n.Get() })
		s.AtEnd("n is not 4", func() bool { return n.Get() != 4 })
	}}
	report, err := explore.Check(t.Context(), p, explore.Options{})
	if err != nil {
		t.Fatal(err)
	}
	explored, checked := nodes(t, view(t, search(p, explore.Options{}), "outcomes")), nodes(t, view(t, report.Graph, "outcomes"))
	if len(explored) != 1+3+9 || len(checked) > 8 || checked[0].Reachable[0].Value != "4" {
		t.Errorf("%d nodes, and after a check %+v", len(explored), checked)
	}
}
