package table

import (
	"flag"
	"fmt"
	"strconv"

	"pgregory.net/rapid"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// The property tests are the same each time, unless -rapid.seed is given. Under -short
// rapid runs a fifth of the checks, which must still meet every kind of case.
func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "500")
}

func idOf(state int) uint64 { return hash.Join(uint64(state), 7) }

func taskStep(actor int, picks ...model.Pick) model.Step {
	return model.Step{Choice: model.Choice{Actor: strconv.Itoa(actor), Picks: picks}, Kind: model.TaskActor}
}

var clockStep = model.Step{Choice: model.Choice{Actor: "clock"}, Kind: model.ClockActor}

func returned(value string) model.Outcome { return model.Outcome{Kind: model.Returned, Value: value} }

// A testTable is a table that a test writes out state by state, keeping its numbering.
type testTable struct{ *Table }

func newTestTable() testTable {
	origin := Origin{Name: "testTable", Isolated: true, Exhaustive: true}
	return testTable{&Table{Origin: origin, Setup: model.Step{Kind: model.SetupActor}, First: []uint32{0}}}
}

// state adds the next state, which the edges that follow leave.
func (s testTable) state(state State) testTable {
	state.ID = idOf(len(s.States))
	s.States, s.First = append(s.States, state), append(s.First, uint32(len(s.Edges)))
	return s
}

func (s testTable) edge(to int, step model.Step) testTable {
	s.Edges, s.Steps = append(s.Edges, Edge{uint32(to), uint32(len(s.Steps))}), append(s.Steps, step)
	s.First[len(s.States)]++
	return s
}

// randomTable draws a complete table. Each state but the last leads to the next,
// and some moves flip a coin.
func randomTable(r *rapid.T, acyclic bool) *Table {
	n, s, ends := rapid.IntRange(1, 9).Draw(r, "states"), newTestTable(), map[uint32]model.Outcome{}
	leaves := rapid.IntRange(1, 3).Draw(r, "leaves")
	for from := range n {
		target := rapid.IntRange(0, n+leaves-1)
		if acyclic {
			target = rapid.IntRange(from+1, n+leaves-1)
		}
		moves := rapid.IntRange(0, 2).Draw(r, "moves")
		s.state(State{TimerWaiting: !acyclic && rapid.Bool().Draw(r, "held")})
		for move := range moves {
			switch to := target.Draw(r, "to"); rapid.IntRange(0, 3).Draw(r, "kind") {
			case 0:
				s.edge(to, taskStep(move, model.Pick{Of: 2, Fault: 0.25}))
				s.edge(target.Draw(r, "to"), taskStep(move, model.Pick{Value: 1, Of: 2, Fault: 0.25}))
			case 1:
				step := taskStep(move)
				step.Kind = model.ClockActor
				s.edge(to, step)
			default:
				s.edge(to, taskStep(move))
			}
		}
		for to := from + 1; to == from+1 || from == n-1 && to < n+leaves; to++ {
			s.edge(to, taskStep(moves))
			moves++
		}
		s.States[from].Moves = uint32(moves)
	}
	for leaf := range leaves {
		ends[uint32(n+leaf)] = returned(fmt.Sprint(leaf % 2))
		if idle := rapid.Bool().Draw(r, "idle"); idle {
			s.state(State{Moves: 1}).edge(n+leaf, taskStep(0))
		} else {
			s.state(State{})
		}
	}
	s.SetEnds(ends)
	return s.Table
}

// hops returns, by Floyd and Warshall, the fewest kept edges, at least one, from
// each state to each. It is far where there is no path.
func hops(t *Table, keep func(uint32, Edge) bool) [][]int {
	d := make([][]int, len(t.States))
	for from := range d {
		for range d {
			d[from] = append(d[from], far)
		}
		for _, e := range t.Out(uint32(from)) {
			if keep(uint32(from), e) {
				d[from][e.To] = 1
			}
		}
	}
	for via := range d {
		for from := range d {
			for to := range d {
				d[from][to] = min(d[from][to], d[from][via]+d[via][to])
			}
		}
	}
	return d
}

const far = 1000

func anyEdge(uint32, Edge) bool { return true }
