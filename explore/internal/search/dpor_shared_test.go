package search_test

import (
	"testing"

	"github.com/ravel/ravel/explore/internal/search"
)

// The themes of scripts that use objects of the standard library, or count their goroutines.
var libraryThemes = []string{"level setlevel", "base addfile load store", "count go join", "level setlevel send receive", "count lock"}

// Reading a setting, and the start and end of a goroutine, become steps only once a run has shown the need.
func TestGoReductionKeepsEveryOutcomeOfSharedObjects(t *testing.T) {
	program, count, shorter := interpreter(t), *scripts/3, 0
	for seed := *firstScript; seed < *firstScript+count; seed++ {
		r := compareSearches(t, program, seed, scriptOf(seed, libraryThemes), search.Mode{})
		if r != nil && r.runs < r.schedules {
			shorter++
		}
	}
	if !*quickScripts && shorter < count/4 {
		t.Errorf("only %d of %d scripts were both reduced and searched in full", shorter, count)
	}
}
