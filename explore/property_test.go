package explore_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/testenv"
)

// eachProgram runs a test on random programs, under every order and kind of timers.
// The test reports whether a program was of the kind that it is about, and at least the
// given percentage must be.
func eachProgram(t *testing.T, percent int, test func(*rapid.T, recipe, explore.Options) bool) {
	t.Parallel()
	all, apt := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		p := drawRecipe(t)
		t.Logf("%+v", p)
		if all++; test(t, p, p.options) {
			apt++
		}
	})
	if t.Logf("%d of %d programs were apt", apt, all); apt*100 < all*percent {
		t.Errorf("that is under %d%%", percent)
	}
}

type transition struct {
	from, to uint64
	step     string
}

func transitions(g *graph.Graph) map[transition]bool {
	t, set := table.Of(g), map[transition]bool{}
	for s, state := range t.States {
		for _, e := range t.Out(uint32(s)) {
			set[transition{state.ID, t.States[e.To].ID, fmt.Sprint(t.Steps[e.Step])}] = true
		}
	}
	return set
}

func TestLiveEqualsMemoised(t *testing.T) {
	eachProgram(t, 50, func(t *rapid.T, p recipe, o explore.Options) bool {
		o.Seeds = 20
		memoised := search(t, p.program(), o)
		o.Live = true
		if live := search(t, p.program(), o); !bytes.Equal(saved(t, live.Graph), saved(t, memoised.Graph)) {
			t.Errorf("live: %s\nmemoised: %s", asJSON(t, live.Summary), asJSON(t, memoised.Summary))
		}
		return memoised.Summary.Transitions > memoised.Summary.Depth
	})
}

func TestSamplesLieInsideTheWholeGraph(t *testing.T) {
	eachProgram(t, 80, func(t *rapid.T, p recipe, o explore.Options) bool {
		whole := search(t, p.program(), o)
		o.Seeds = 100
		sample := search(t, p.program(), o)
		if err := table.Of(whole.Graph).Validate(); err != nil || !whole.Summary.Complete {
			t.Fatalf("%v: %s", err, asJSON(t, whole.Summary))
		}
		if table.Of(sample.Graph).Clocked != table.Of(whole.Graph).Clocked {
			return false // no seed read the clock
		}
		all, some := transitions(whole.Graph), transitions(sample.Graph)
		for taken := range some {
			if !all[taken] {
				t.Fatalf("only the sample has %v", taken)
			}
		}
		if sample.Summary.Complete != (len(some) == len(all)) {
			t.Errorf("the sample has %d of %d transitions, and says %s", len(some), len(all), asJSON(t, sample.Summary))
		}
		return true
	})
}

func TestFiguresNeedNoGraph(t *testing.T) {
	testenv.Long(t)
	eachProgram(t, 100, func(t *rapid.T, p recipe, o explore.Options) bool {
		for _, o.MaxStates = range []int{0, 12} {
			o.NoGraph = false
			want := asJSON(t, search(t, p.program(), o).Summary)
			o.NoGraph = true
			if got := asJSON(t, search(t, p.program(), o).Summary); got != want {
				t.Errorf("without the graph: %s\nwith: %s", got, want)
			}
		}
		return true
	})
}

func TestMergingEqualsPlainEnumeration(t *testing.T) {
	eachProgram(t, 30, func(t *rapid.T, p recipe, o explore.Options) bool {
		want := search(t, p.program(), o).Summary
		if want.Schedules == nil || !want.Schedules.IsInt64() || want.Schedules.Int64() > 300 || p.rule {
			return false
		}
		plain := p.program()
		plain.Isolated = false
		got := search(t, plain, o).Summary
		if !got.Complete || got.Schedules.Cmp(want.Schedules) != 0 || outcomes(got) != outcomes(want) {
			t.Fatalf("plain: %s\nmerged: %s", asJSON(t, got), asJSON(t, want))
		}
		for i, outcome := range got.Outcomes {
			if d := *outcome.Probability - *want.Outcomes[i].Probability; d*d > 1e-20 {
				t.Errorf("plain: %s\nmerged: %s", asJSON(t, got), asJSON(t, want))
			}
		}
		return true
	})
}

func check(t tester, p explore.Program, o explore.Options) *explore.Report {
	t.Helper()
	r, err := explore.Check(t.Context(), p, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// details are the parts of a failure that only its JSON gives.
type details struct {
	Steps      []struct{ Name, Text, Where string }
	Loop       int
	Shortest   bool
	LastChance *int `json:"last_chance"`
	Odds       *struct {
		Probability float64
		Exact       bool
	}
}

func detailsOf(t tester, r *explore.Report) details {
	t.Helper()
	var report struct{ Failure details }
	if err := json.Unmarshal([]byte(asJSON(t, r)), &report); err != nil {
		t.Fatal(err)
	}
	return report.Failure
}

func TestReductionKeepsEveryVerdict(t *testing.T) {
	testenv.Long(t)
	eachProgram(t, 10, func(t *rapid.T, p recipe, o explore.Options) bool {
		o.NoGraph = true
		reduced := check(t, p.program(), o)
		o.NoReduce = true
		full := check(t, p.program(), o)
		if reduced.Verdict != full.Verdict || full.Limit != "" ||
			full.Failure != nil && full.Failure.Schedule.Token() != reduced.Failure.Schedule.Token() {
			t.Errorf("reduced: %s\nfull: %s", asJSON(t, reduced), asJSON(t, full))
		}
		return reduced.States < full.States
	})
}

func TestReductionKeepsEveryOutcome(t *testing.T) {
	eachProgram(t, 15, func(t *rapid.T, p recipe, o explore.Options) bool {
		got, err := explore.Reduced(t.Context(), p.program(), o)
		want := search(t, p.program(), o).Summary
		if err != nil || outcomes(*got) != outcomes(want) {
			t.Fatalf("reduced: %v, %v\nfull: %s", got, err, outcomes(want))
		}
		return got.States < want.States
	})
}

func mustReplay(t tester, p explore.Program, failure *explore.Failure) {
	t.Helper()
	schedule, err := explore.ParseSchedule([]byte(failure.Schedule.Token()))
	if err != nil {
		t.Fatal(err)
	}
	again, err := explore.Replay(t.Context(), p, schedule)
	if err != nil {
		t.Fatal(err)
	}
	if again.Failure == nil || again.Failure.Message != failure.Message || again.Failure.Schedule.Token() != failure.Schedule.Token() {
		t.Errorf("%+v replays as %s", failure, asJSON(t, again))
	}
}

func TestFailuresReplayAndShrink(t *testing.T) {
	testenv.Long(t)
	eachProgram(t, 10, func(t *rapid.T, p recipe, o explore.Options) bool {
		exhaustive := check(t, p.program(), o)
		o.Seeds, o.PCT = 40, len(p.tasks[0])%2 == 0
		sampled := check(t, p.program(), o)
		if exhaustive.Failure == nil {
			if sampled.Verdict != "inconclusive" {
				t.Fatalf("proved, but a sample says %s", asJSON(t, sampled))
			}
			return false
		}
		mustReplay(t, p.program(), exhaustive.Failure)
		if exhaustive.Failure.Kind != "unreachable" && table.Of(exhaustive.Graph).Mark == nil {
			t.Error("the failure is not marked in the graph")
		}
		if sampled.Failure == nil {
			return false
		}
		mustReplay(t, p.program(), sampled.Failure)
		if got, want := len(detailsOf(t, sampled).Steps), len(detailsOf(t, exhaustive).Steps); got > want && exhaustive.Failure.Kind != "liveness" && detailsOf(t, exhaustive).Loop == 0 {
			t.Errorf("shrunk to %d steps, but %d are enough", got, want)
		}
		return true
	})
}

func TestTreeAndBreadthAgree(t *testing.T) {
	testenv.Long(t)
	eachProgram(t, 40, func(t *rapid.T, p recipe, o explore.Options) bool {
		o.MaxStates = 1900
		plain := p.program()
		plain.Isolated = false
		got, want := check(t, plain, o), check(t, p.program(), o)
		decided := got.Verdict != "inconclusive" && want.Verdict != "inconclusive"
		if decided && got.Verdict != want.Verdict {
			t.Errorf("the tree: %s\nbreadth first: %s", asJSON(t, got), asJSON(t, want))
		}
		return decided
	})
}
