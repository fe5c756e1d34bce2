package table

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/ravel/ravel/internal/model"
)

// tableWithFailures draws a table whose ends are good or bad, with some states that have unexplored moves.
func tableWithFailures(r *rapid.T) *Table {
	t := randomTable(r, rapid.Bool().Draw(r, "acyclic"))
	t.Outcomes[len(t.Outcomes)-1].Kind = model.Failed
	for s := range t.States {
		t.States[s].TimerWaiting = false
	}
	if rapid.IntRange(0, 3).Draw(r, "incomplete") == 3 {
		t.States[rapid.IntRange(0, len(t.States)-1).Draw(r, "open")].Moves++
	}
	return t
}

// reachable returns, by looking at every pair of states, the outcomes that each can reach and
// whether it can reach an unexplored move.
func reachable(t *Table) (outcomes []map[model.Outcome]bool, unknown []bool) {
	untaken := t.Untaken()
	for from, row := range hops(t, anyEdge) {
		outcomes, unknown = append(outcomes, map[model.Outcome]bool{}), append(unknown, false)
		for to, distance := range row {
			if distance < far || to == from {
				if unknown[from] = unknown[from] || untaken[to] > 0; t.States[to].End != 0 {
					outcomes[from][*t.Outcome(uint32(to))] = true
				}
			}
		}
	}
	return outcomes, unknown
}

func TestOutcomesViewAndDoomEqualTheirDefinitions(t *testing.T) {
	seen := map[string]int{}
	rapid.Check(t, func(r *rapid.T) {
		table := tableWithFailures(r)
		view, doomed := table.OutcomesView(), table.Doomed()
		outcomes, unknown := reachable(table)
		nodes := make([]Node, len(view.States))
		for s, at := range view.View.NodeOf {
			ahead, allBad := map[model.Outcome]bool{}, true
			for _, result := range view.View.Nodes[at].Ahead {
				ahead[result.Outcome], allBad = true, allBad && result.Bad()
			}
			if !maps.Equal(ahead, outcomes[s]) || doomed[s] != (allBad && !unknown[s]) {
				r.Fatalf("state %d reaches %v, but its node has %v, and doomed is %v", s, outcomes[s], ahead, doomed[s])
			}
			if nodes[at].States++; unknown[s] {
				nodes[at].Unknown++
			}
			seen[fmt.Sprint("doomed ", doomed[s])]++
			seen[fmt.Sprint("unknown ", unknown[s])]++
		}
		sets := map[string]bool{}
		for i, node := range view.View.Nodes {
			if sets[fmt.Sprint(node.Ahead)] = true; node.States != nodes[i].States || node.Unknown != nodes[i].Unknown {
				r.Fatalf("node %d is %+v, want the counts of %+v", i, node, nodes[i])
			}
		}
		if len(sets) != len(nodes) || view.View.Exact == unknown[0] {
			r.Fatalf("%d nodes for %d sets; exact is %v", len(nodes), len(sets), view.View.Exact)
		}
		if view.View.Exact && len(view.Edges) > 0 {
			seen[fmt.Sprint("odds, cyclic ", table.Figures().Cyclic)]++
			checkChances(r, view)
		}
	})
	for _, kind := range []string{"doomed true", "doomed false", "unknown true", "odds, cyclic true", "odds, cyclic false"} {
		if seen[kind] < 3 {
			t.Errorf("too few cases of %q: %v", kind, seen)
		}
	}
}

// checkChances moves probability along every edge at once, step after step.
func checkChances(r *rapid.T, view *Table) {
	t, want := view.Full, map[[2]uint32]float64{}
	at := make([]float64, len(t.States))
	at[0] = 1
	for left := 1.0; left > 1e-13; {
		next := make([]float64, len(at))
		left = 0
		for from, edge := range t.EachEdge {
			if to := t.Edges[edge].To; t.States[from].End == 0 {
				p := at[from] * t.Step(edge).Chance() / float64(t.States[from].Moves)
				next[to], left = next[to]+p, left+p
				want[[2]uint32{view.View.NodeOf[from], view.View.NodeOf[to]}] += p
			}
		}
		at = next
	}
	for from, edge := range view.EachEdge {
		got := 0.0
		for _, step := range view.View.Merged[edge] {
			got += step.Chance
		}
		if want := want[[2]uint32{from, view.Edges[edge].To}]; math.Abs(got-want) > 1e-9 {
			r.Fatalf("edge %d has the chance %v, want %v", edge, got, want)
		}
	}
}

func TestAViewOfManyOutcomesStaysSmall(t *testing.T) {
	const ends = 1000
	s, outcomes := newTestTable(), map[uint32]model.Outcome{}
	for i := range ends { // each state ends, or goes on to the next
		s.state(State{Moves: 2}).edge(2*i+1, taskStep(1)).edge(2*i+2, taskStep(2)).state(State{})
		outcomes[uint32(2*i+1)] = returned(fmt.Sprint(i))
	}
	outcomes[2*ends] = model.Outcome{Kind: model.Deadlock}
	s.state(State{}).SetEnds(outcomes)
	nodes := s.OutcomesView().View.Nodes
	stands := 0
	for _, r := range nodes[0].Ahead {
		stands += max(r.Others, 1)
	}
	if len(nodes) > maxCoarseNodes || stands != ends+1 || nodes[0].Ahead[0].Outcome.Kind != model.Deadlock {
		t.Errorf("%d nodes, of which the first reaches %+v", len(nodes), nodes[0].Ahead)
	}
}

func TestACheckedViewStopsAtABrokenProperty(t *testing.T) {
	// State 1 breaks the property on the way to an end that state 2 reaches too. State 4 loops for ever.
	s := newTestTable().state(State{Moves: 3}).edge(1, taskStep(1)).edge(2, taskStep(2)).edge(4, taskStep(3))
	s.state(State{Moves: 1}).edge(3, taskStep(1)).state(State{Moves: 1}).edge(3, taskStep(1)).state(State{})
	s.state(State{Moves: 1}).edge(4, taskStep(1)).SetEnds(map[uint32]model.Outcome{3: returned("")})
	s.Properties, s.Holds = []model.Property{{Kind: model.Always, Name: "safe"}}, []uint64{1, 0, 1, 1, 1}
	if got := len(s.OutcomesView().States); got != 3 || !slices.Equal(s.Doomed(), []bool{false, true, false, false, false}) {
		t.Errorf("without a check there are %d nodes, and doomed is %v", got, s.Doomed())
	}
	s.Mark = &Mark{Edges: []uint32{0}}
	view := s.OutcomesView()
	want := []Result{{Broken: "safe"}, {Outcome: returned("")}, endless}
	if len(view.States) != 4 || len(view.Edges) != 3 || !slices.Equal(view.View.Nodes[0].Ahead, want) {
		t.Errorf("got %d edges and %+v", len(view.Edges), view.View.Nodes)
	}
}

func TestParseView(t *testing.T) {
	for name, want := range map[string]string{
		" Outcomes ": "outcomes []", "VARS:a, B": "vars [a B]", "vars:grid[1,2],x,": "vars [grid[1,2] x]", "vars:f(1, 2)": "vars [f(1, 2)]",
		"vars": " []", "vars:": " []", "tasks:a": " []", "": " []",
	} {
		if kind, variables, err := ParseView(name); fmt.Sprint(kind, " ", variables) != want || (err == nil) != (kind != "") {
			t.Errorf("%q: got %s %q, %v", name, kind, variables, err)
		}
	}
}
