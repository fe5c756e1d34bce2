package explore

import (
	"maps"
	"math/big"
	"slices"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A tally is the ledger that keeps no edges. While every transition leads one level
// down, it carries schedules and probabilities from level to level. A self-loop
// settles that there are none to count. Any other transition needs the graph.
type tally struct {
	transitions, unexplored int
	levels, width           int
	cyclic, uneven, held    bool

	first, end  uint32 // the numbers of the level's states
	level, next flows
	schedules   big.Int
	chances     map[model.Outcome]float64
}

func newTally() *tally {
	return &tally{chances: map[model.Outcome]float64{}, next: flows{1, []big.Word{1}, []float64{1}}}
}

func (t *tally) deepen(first uint32, size int) {
	t.first, t.end = first, first+uint32(size)
	t.levels, t.width = t.levels+1, max(t.width, size)
	t.level, t.next = t.next, t.level
	t.next = flows{t.level.nextStride(), t.next.paths[:0], t.next.chances[:0]}
}

func (t *tally) add(number uint32, v *visit, arcs []arc) bool {
	t.transitions += len(arcs)
	t.held = t.held || v.Held
	switch {
	case v.open:
		t.unexplored += v.Moves
	case v.outcome.Kind != "":
		t.addEnd(number, v.outcome)
	default:
		for i := range arcs {
			if to := arcs[i].Target; to < t.end {
				t.uneven, t.cyclic = true, t.cyclic || to == number
			}
		}
		if !t.uneven {
			from := int(number - t.first)
			t.next.spread(t.level.pathsTo(from), t.level.chances[from]/float64(v.Moves), arcs, t.end)
		}
	}
	return !v.caveat && (!t.uneven || t.cyclic && !t.held)
}

func (t *tally) addEnd(number uint32, outcome model.Outcome) {
	chance := 0.0
	if i := int(number - t.first); !t.cyclic {
		chance = t.level.chances[i]
		t.schedules.Add(&t.schedules, new(big.Int).SetBits(t.level.pathsTo(i)))
	}
	t.chances[outcome] += chance
}

// summary says what the graph would, had it been kept.
func (t *tally) summary(b *breadth) graph.Summary {
	s := graph.Summary{
		Program: b.title(), States: b.seen.Len(), Transitions: t.transitions, Unexplored: t.unexplored,
		Complete: t.unexplored == 0, Cyclic: t.cyclic, Depth: t.levels - 1, Width: t.width,
		Exhaustive: true, Isolated: true, Limit: string(b.limit),
	}
	if s.Complete && !t.cyclic {
		s.Schedules = &t.schedules
	}
	if b.cut > 0 {
		t.chances[model.Outcome{Kind: model.Limit}] = 0
	}
	for _, outcome := range slices.SortedFunc(maps.Keys(t.chances), table.CompareOutcomes) {
		o := graph.Outcome{Kind: string(outcome.Kind), Value: outcome.Value}
		if s.Schedules != nil {
			o.Probability = new(table.Round(t.chances[outcome]))
		}
		s.Outcomes = append(s.Outcomes, o)
	}
	return s
}
