package search

import (
	"maps"
	"slices"

	"github.com/ravel/ravel/internal/table"
)

// A countSink is the sink that keeps no edges. While every transition leads one level
// down, it carries schedules and probabilities from level to level. A self-loop
// settles that there are none to count. Any other transition needs the graph.
type countSink struct {
	figures table.Figures
	uneven  bool // some transition does not lead one level down
	held    bool // some state has a held timer

	first, end  uint32 // the numbers of the level's states
	level, next table.PathCounts
	totals      table.Totals
}

func newCountSink() *countSink {
	k := &countSink{figures: table.Figures{Depth: -1}}
	k.next.Add(0, table.OnePath(1), 1)
	return k
}

func (k *countSink) beginLevel(first uint32, size int) {
	k.first, k.end = first, first+uint32(size)
	k.figures.States, k.figures.Depth, k.figures.Width = int(k.end), k.figures.Depth+1, max(k.figures.Width, size)
	k.level, k.next = k.next, k.level
	k.next.Reset()
}

func (k *countSink) add(number uint32, v *visit, arcs []arc) bool {
	f := &k.figures
	f.Transitions += len(arcs)
	k.held = k.held || v.state.TimerWaiting
	switch {
	case v.unexpanded:
		f.Unexplored += v.state.Moves
	case v.outcome.Kind != "" && f.Cyclic:
		k.totals.Add(v.outcome, table.Paths{})
	case v.outcome.Kind != "":
		k.totals.Add(v.outcome, k.level.At(int(number-k.first)))
	default:
		for i := range arcs {
			if to := arcs[i].Target; to < k.end {
				k.uneven, f.Cyclic = true, f.Cyclic || to == number
			}
		}
		if !k.uneven {
			paths := k.level.At(int(number - k.first)).Share(v.state.Moves)
			for i := range arcs {
				k.next.Add(int(arcs[i].Target-k.end), paths, arcs[i].Chance)
			}
		}
	}
	return !v.caveat && (!k.uneven || f.Cyclic && !k.held)
}

func (k *countSink) finish() *table.Table {
	f := k.figures
	t := &table.Table{Counted: &f, Outcomes: slices.SortedFunc(maps.Keys(k.totals.Chances), table.CompareOutcomes)}
	f.Complete = f.Unexplored == 0
	if f.Complete && !f.Cyclic {
		f.SetTotals(new(k.totals), t.Outcomes)
	}
	return t
}
