package graph_test

import (
	"strings"
	"testing"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding/dot"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/spectral"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/sim"
)

var _ gonum.DirectedMultigraph = graph.Multigraph{}

func TestMultigraphKeepsParallelTransitions(t *testing.T) {
	g := whole("two-phase:n=2")
	m, want := graph.Multigraph{Graph: g}, g.Summary().Transitions
	merged, _ := dot.Marshal(g, "", "", "")
	kept, err := dot.MarshalMulti(m, "", "", "")
	if got, fewer := strings.Count(string(kept), "->"), strings.Count(string(merged), "->"); err != nil || got != want || fewer >= want {
		t.Errorf("of %d transitions, gonum found %d lines and %d edges: %v", want, got, fewer, err)
	}
	for from := range int64(g.Nodes().Len()) {
		for _, to := range gonum.NodesOf(g.From(from)) {
			for _, line := range gonum.LinesOf(m.Lines(from, to.ID())) {
				if step := g.Transitions(from)[line.ID()]; step.From != line.From().ID() || step.To != line.To().ID() {
					t.Errorf("the line %v is not the transition %v", line, step)
				}
			}
		}
	}
	if m.Lines(-1, 0).Len() != 0 {
		t.Error("a node that does not exist has lines")
	}
}

// The package comment makes these claims.
func TestWhatGonumDoesWithSelfLoops(t *testing.T) {
	g := search(sim.Program{Name: "spin", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
		s.Spawn("spinner", func(t *sim.Task) {
			for {
				t.Checkpoint(0)
				t.Yield()
			}
		})
	}}, explore.Options{})
	if !g.HasEdgeFromTo(1, 1) || !g.Summary().Cyclic {
		t.Fatal("the graph needs a self-loop")
	}
	if _, err := topo.Sort(g); err != nil || len(topo.DirectedCyclesIn(g)) > 0 {
		t.Error("package topo now finds self-loops")
	}
	if path.DijkstraFrom(g.Node(0), g).WeightTo(1) != 1 || len(topo.TarjanSCC(g)) != 2 {
		t.Error("a self-loop upsets paths or components")
	}
	for name, use := range map[string]func(){
		"simple":                 func() { gonum.Copy(simple.NewDirectedGraph(), g) },
		"NewLaplacian":           func() { spectral.NewLaplacian(gonum.Undirect{G: g}) },
		"NewSymNormLaplacian":    func() { spectral.NewSymNormLaplacian(gonum.Undirect{G: g}) },
		"NewRandomWalkLaplacian": func() { spectral.NewRandomWalkLaplacian(g, 0.5) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if message, _ := recover().(string); !strings.Contains(message, "self edge") {
					t.Errorf("got the panic %q, want one about a self edge", message)
				}
			}()
			use()
		})
	}
}
