package dpor

import (
	"runtime"
	"slices"
	"testing"

	"github.com/ravel/ravel/internal/planned"
)

func TestTheBranchesOfManyPicksNeedLittleMemoryEach(t *testing.T) {
	const count = 2000
	picks := slices.Repeat([]planned.Pick{{Of: 2}}, count)
	s := &Search{}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	s.addPicks(&Branch{}, picks)
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / count; each > 500 {
		t.Errorf("each branch takes %d bytes", each)
	}
	branches := s.Next(count)
	for _, i := range []int{0, 1, count - 1} {
		if want := append(make([]int64, i), 1); !slices.Equal(branches[i].picks, want) {
			t.Errorf("branch %d has the picks %v", i, branches[i].picks)
		}
	}
}
