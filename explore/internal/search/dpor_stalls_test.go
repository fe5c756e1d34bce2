package search_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/model"
)

// The themes of scripts that stall. None takes a lock, as a real run's clock would stand still for a goroutine that waits for one.
var stallThemes = []string{
	"sleep stop reset load", "alarm peek disarm rearm", "deadline cancel err", "sleep select send receive",
	"alarm sleep store load", "sleep poll send receive", "sleep stamp store load",
}

// stallScript returns a script that is small enough for all its stalls to be enumerated.
func stallScript(seed int) script {
	s := scriptOf(seed, stallThemes)
	goroutines, length := 2, 2
	switch seed % 8 {
	case 0:
		length = 3
	case 7:
		goroutines = 3
	}
	s.Goroutines = s.Goroutines[:min(len(s.Goroutines), goroutines)]
	for i, ops := range s.Goroutines {
		s.Goroutines[i] = ops[:min(len(ops), length)]
	}
	s.Joins = true
	return s
}

func TestGoReductionWithStallsKeepsEveryOutcome(t *testing.T) {
	program, native := interpreter(t), filepath.Join(t.TempDir(), "native")
	if output, err := exec.Command("go", "test", "-c", "-o", native, "./testdata/interpreter").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	count := *scripts / 6
	var reduced, stalled, seen int
	seeds := []int{176} // its stall goes on to a deadline that is set during the stall
	for i := range count {
		seeds = append(seeds, *firstScript+i)
	}
	for _, seed := range seeds {
		s := stallScript(seed)
		with := compareSearches(t, program, seed, s, search.Mode{MaxStall: model.AnyStall})
		if with == nil {
			continue
		}
		if with.runs < with.schedules {
			reduced++
		}
		text, _ := json.Marshal(s)
		without, err := try(t, program, string(text), search.Mode{})
		if err != nil {
			t.Fatal(err)
		}
		with.mustInclude(t, seed, "the search without stalls", without.reduced)
		if len(with.reduced) > len(without.reduced) {
			stalled++
		}
		slept := runWithSleeps(t, native)
		with.mustInclude(t, seed, "a real run with a sleep", slept)
		for outcome := range slept {
			if !without.reduced[outcome] {
				seen++
			}
		}
	}
	figures := fmt.Sprintf("of %d scripts, %d were reduced and enumerated, and %d had outcomes that need a stall; real runs had %d of those",
		count, reduced, stalled, seen)
	if t.Log(figures); !*quickScripts && (reduced < count/2 || stalled < count/4 || seen < count/4) {
		t.Error("too few scripts put stalls to the test")
	}
}

// runWithSleeps runs the script in $SCRIPT under Go's own scheduler, with one sleep put in at each place in turn.
func runWithSleeps(t *testing.T, program string) outcomes {
	output, err := exec.Command(program).Output()
	if err != nil {
		t.Errorf("a real run fails, and no schedule does: %v\n%s", err, output)
	}
	set := outcomes{}
	for line := range strings.Lines(string(output)) {
		if report, ok := strings.CutPrefix(line, "outcome: "); ok {
			set[model.Outcome{Kind: model.Returned, Value: strings.TrimSuffix(report, "\n")}] = true
		}
	}
	return set
}
