package page

import (
	"slices"

	"github.com/ravel/ravel/internal/table"
)

// A size bounds a view, so that the page stays quick to load and to use.
type size struct{ states, edges, steps int }

var (
	// A graph up to this size is shown whole.
	largest = size{states: 50_000, edges: 300_000, steps: 50_000}
	// Of a larger one, this much is shown near the start.
	nearStart = size{states: 5_000, edges: 30_000}
)

// keptRuns is how many outcomes, and how many seeds, have their run in an excerpt.
const keptRuns = 10

// An excerpt is the part of a table that a page has room for, numbered anew.
type excerpt struct {
	table.Table          // with States, First, Edges, Paths and Mark only; Edge.Step is unchanged
	states      []uint32 // for each of its states and edges, the number in the whole table
	edges       []uint32
}

func newExcerpt(t *table.Table) *excerpt {
	x := &excerpt{states: statesToKeep(t)}
	x.First = []uint32{0}
	for _, s := range x.states {
		for e := t.First[s]; e < t.First[s+1]; e++ {
			if to, kept := slices.BinarySearch(x.states, t.Edges[e].To); kept {
				x.Edges, x.edges = append(x.Edges, table.Edge{To: uint32(to), Step: t.Edges[e].Step}), append(x.edges, e)
			}
		}
		x.States, x.First = append(x.States, t.States[s]), append(x.First, uint32(len(x.Edges)))
	}
	for _, p := range t.Paths {
		if edges, kept := x.renumber(p.Edges); kept {
			x.Paths = append(x.Paths, table.Path{Seed: p.Seed, Edges: edges})
		}
	}
	if t.Mark != nil {
		edges, _ := x.renumber(t.Mark.Edges)
		x.Mark = &table.Mark{Edges: edges}
	}
	return x
}

// renumber returns a path in the excerpt's numbers, if it has all of it.
func (x *excerpt) renumber(path []uint32) ([]uint32, bool) {
	edges := make([]uint32, len(path))
	for i, e := range path {
		n, kept := slices.BinarySearch(x.edges, e)
		if !kept {
			return nil, false
		}
		edges[i] = uint32(n)
	}
	return edges, true
}

// statesToKeep returns, in order, all states if they fit. Otherwise it returns
// those nearest the start and those on a few whole runs.
func statesToKeep(t *table.Table) []uint32 {
	if len(t.States) <= largest.states && len(t.Edges) <= largest.edges && len(t.Steps) <= largest.steps {
		states := make([]uint32, len(t.States))
		for s := range states {
			states[s] = uint32(s)
		}
		return states
	}
	states := nearest(t)
	for _, run := range runsToKeep(t) {
		for _, e := range run {
			states = append(states, t.Edges[e].To)
		}
	}
	slices.Sort(states)
	return slices.Compact(states)
}

func nearest(t *table.Table) []uint32 {
	states, seen, edges := []uint32{0}, map[uint32]bool{0: true}, 0
	for i := 0; i < len(states); i++ {
		for _, e := range t.Out(states[i]) {
			if edges++; len(states) == nearStart.states || edges > nearStart.edges {
				return states
			}
			if !seen[e.To] {
				states, seen[e.To] = append(states, e.To), true
			}
		}
	}
	return states
}

// runsToKeep returns the failing run, those of the first seeds, and one to each
// of the last outcomes, which are the deadlocks and failures if there are any.
func runsToKeep(t *table.Table) (runs [][]uint32) {
	if t.Mark != nil {
		runs = append(runs, t.Mark.Edges)
	}
	for _, p := range t.Paths[:min(len(t.Paths), keptRuns)] {
		runs = append(runs, p.Edges)
	}
	paths, realRuns := t.ShortestPaths(), map[uint32][]uint32{}
	for _, p := range slices.Backward(t.Paths) {
		realRuns[t.States[t.LastState(p)].End] = p.Edges
	}
	for end, state := range t.NearestEnds() {
		switch run, isKept := realRuns[end]; {
		case int(end) <= len(t.Outcomes)-keptRuns:
		case isKept && !t.Isolated:
			runs = append(runs, run)
		default:
			runs = append(runs, paths.To(state))
		}
	}
	return runs
}
