package layout

import (
	"slices"
	"testing"

	"github.com/ravel/ravel/internal/table"
)

func tableOf(next ...[]uint32) *table.Table {
	t := &table.Table{States: make([]table.State, len(next)), First: []uint32{0}}
	for _, targets := range next {
		for _, to := range targets {
			t.Edges = append(t.Edges, table.Edge{To: to})
		}
		t.First = append(t.First, uint32(len(t.Edges)))
	}
	return t
}

func TestOnlyEdgesOnCyclesPointUp(t *testing.T) {
	// 1, 3 and 4 form a cycle. The end, 2, is one step from the start, but also follows it.
	got := Layers(tableOf([]uint32{1, 2}, []uint32{3}, []uint32{2}, []uint32{4}, []uint32{1, 2}))
	if want := []int{0, 1, 4, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCrossingsAreRemoved(t *testing.T) {
	got := Layered(tableOf([]uint32{1, 2, 3}, []uint32{6}, []uint32{4}, []uint32{5}, nil, nil, nil))
	for from, to := range map[int]int{1: 6, 2: 4, 3: 5} {
		if got[to] != (Point{got[from].X, 2}) {
			t.Errorf("%d is not under %d: %v", to, from, got)
		}
	}
	if xs := slices.Sorted(slices.Values([]float64{got[1].X, got[2].X, got[3].X})); !slices.Equal(xs, []float64{-1, 0, 1}) {
		t.Errorf("a layer lies at %v", xs)
	}
}
