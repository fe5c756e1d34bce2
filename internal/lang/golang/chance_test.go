package golang_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/lang/golang"
	"github.com/ravel/ravel/internal/testenv"
)

func textOf(t *testing.T, report *explore.Report) string {
	t.Helper()
	var b strings.Builder
	if err := report.WriteText(&b, 400, "ravel"); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestAProofSaysWhatWasOnlySampled(t *testing.T) {
	testenv.Go(t)
	for test, want := range map[string]string{
		"TestFixedQuery":            "the order of maps does not matter (map_test.go:17)",
		"TestFixedPoolWithoutReset": "which item a sync.Pool gives (runtime_test.go:",
		"TestFixedSiblings":         "the order in which a context cancels its children does not matter (runtime_test.go:",
		"TestFixedShardOfKey":       "the seed of a hash does not matter (map_test.go:",
		"TestFixedChunks":           "the number of processors does not matter (runtime_test.go:",
	} {
		t.Run(test, func(t *testing.T) {
			t.Parallel()
			text := textOf(t, verdictOf(t, golang.Program{Package: "testdata/cases/chance", Test: test}, explore.Options{Workers: 1}))
			if _, rest, found := strings.Cut(text, want); !found || !strings.Contains(strings.Split(rest, "\n")[0], "only sampled") {
				t.Errorf("no %q that was sampled in:\n%s", want, text)
			}
		})
	}
}

// The two orders of a data race take the same steps, and end with different messages.
func TestEndsThatDifferHaveTheirOwnOdds(t *testing.T) {
	testenv.Go(t)
	program := golang.Program{Package: "testdata/cases/chance", Test: "TestBuggyIncrements"}
	result, err := explore.Explore(t.Context(), program, explore.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var odds []float64
	for _, outcome := range result.Summary.Outcomes {
		odds = append(odds, *outcome.Probability)
	}
	if slices.Sort(odds); !slices.Equal(odds, []float64{0.25, 0.75}) {
		t.Errorf("the odds are %v", odds)
	}
}

func TestAdviceAtTheLimitOnStepsNamesTheLoop(t *testing.T) {
	testenv.Go(t)
	program := golang.Program{Package: "testdata/awkward/long", Test: "TestManyRounds"}
	text := textOf(t, verdictOf(t, program, explore.Options{Workers: 1, MaxSteps: 500}))
	for _, want := range []string{"shorten the loop at long_test.go:12 (for i := 0; i < rounds; i++)", "pass --max-steps 600000"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestAStepListsOnlyItsFirstDraws(t *testing.T) {
	testenv.Go(t)
	program := golang.Program{Package: "testdata/awkward/long", Test: "TestManyDraws"}
	text := textOf(t, verdictOf(t, program, explore.Options{Workers: 1}))
	if want := strings.Repeat(", draws 0", 8) + ", draws 12 more numbers"; !strings.Contains(text, want) {
		t.Errorf("no %q in:\n%s", want, text)
	}
}
