package annotate_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/annotate"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/programs"
	"github.com/ravel/ravel/sim"
)

func explored(t *testing.T, p sim.Program, o explore.Options) *table.Table {
	t.Helper()
	result, err := explore.Explore(t.Context(), p, o)
	if err != nil {
		t.Fatal(err)
	}
	return table.Of(result.Graph)
}

func TestPropertiesFindWhatACheckFinds(t *testing.T) {
	broken := 0
	for _, p := range programs.All() {
		if p.Name == "paxos" || p.Name == "raft-election" {
			continue // their whole graphs are large
		}
		report, err := explore.Check(t.Context(), p, explore.Options{NoReduce: true})
		if err != nil {
			t.Fatal(err)
		}
		checked, found := table.Of(report.Graph), explored(t, p, explore.Options{})
		for _, g := range []*table.Table{checked, found} {
			if err := annotate.Properties(t.Context(), p, nil, g); err != nil {
				t.Fatal(err)
			}
		}
		results := map[uint64]table.Result{}
		for s, state := range found.States {
			results[state.ID] = found.Result(uint32(s))
		}
		for s, state := range checked.States {
			want := checked.Result(uint32(s))
			if want != (table.Result{}) && results[state.ID] != want || found.Unjudged > 0 {
				t.Fatalf("%s: a state has %+v, want %+v", p.Name, results[state.ID], want)
			}
			if want.Broken != "" {
				broken++
			}
		}
	}
	if broken < 3 {
		t.Errorf("only %d states broke a property", broken)
	}
}

// twoLines takes steps that are worded alike on two lines.
var twoLines = sim.Program{Name: "lines", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
	for _, name := range []string{"a", "b"} {
		s.Spawn(name, func(t *sim.Task) {
			t.Yield() // first
			t.Yield() // second
		})
	}
}}

func TestEachEdgeGetsItsOwnLine(t *testing.T) {
	g := explored(t, twoLines, explore.Options{})
	if err := annotate.Lines(t.Context(), twoLines, nil, g, true); err != nil {
		t.Fatal(err)
	}
	var got []string
	for at := uint32(0); len(g.Out(at)) > 0; at = g.Out(at)[0].To {
		if step := g.Step(g.First[at]); step.Text == "yields" {
			got = append(got, strings.TrimPrefix(g.Details.Source[step.Where], "t.Yield() // "))
		}
	}
	if !slices.Equal(got, []string{"first", "second", "first", "second"}) || len(g.Details.Steps) != len(g.Edges) {
		t.Errorf("got %q, and details for %d of %d edges", got, len(g.Details.Steps), len(g.Edges))
	}
}

func TestEndsThatWereNotJudgedAreCounted(t *testing.T) {
	all := programs.All()
	p := all[slices.IndexFunc(all, func(p sim.Program) bool { return p.Name == "lost-update" })]
	g := explored(t, p, explore.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	setup := p.Setup
	p.Setup = func(s *sim.Scheduler, args sim.Args) { cancel(); setup(s, args) }
	if _ = annotate.Properties(ctx, p, nil, g); g.Unjudged != 3 || slices.ContainsFunc(g.Results(), table.Result.Bad) {
		t.Errorf("%d ends are not judged, with the results %v", g.Unjudged, g.Results())
	}
}
