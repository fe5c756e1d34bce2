package merged

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ravel/ravel/internal/planned"
)

func TestEachOtherPickGetsOneBranchInItsTurn(t *testing.T) {
	g, from := &Graph{}, &state{}
	made := []planned.Pick{{Value: 1, Of: 2}, {Of: 3}, {Value: 7, Of: 100, Wide: true}, {Of: 2}}
	g.planOtherPicks(from, 0, made, 1)
	g.planOtherPicks(from, 0, made, len(made)+1)
	g.plan(&Branch{from: from})
	if len(g.pending) != 2 || g.Pending() != 4 || from.open != 4 {
		t.Errorf("%d branches are listed, %d pending and %d open", len(g.pending), g.Pending(), from.open)
	}
	var got []string
	for g.Pending() > 0 {
		got = append(got, fmt.Sprint(g.removeOldest().picks))
	}
	if want := []string{"[1 1]", "[1 2]", "[1 0 7 1]", "[]"}; !slices.Equal(got, want) {
		t.Errorf("the branches have the picks %v, want %v", got, want)
	}
}
