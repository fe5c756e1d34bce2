package explore_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/testenv"
	"github.com/ravel/ravel/programs"
	"github.com/ravel/ravel/sim"
)

// TestMain makes the property tests the same each time, unless -rapid.seed is given.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	_ = flag.Set("rapid.checks", map[bool]string{false: "150", true: "5000"}[os.Getenv("RAVEL_SLOW") != ""])
	goleak.VerifyTestMain(m)
}

// A tester is a test, a benchmark or one case of a property test.
type tester interface {
	rapid.TB
	Context() context.Context
}

func builtin(name string) sim.Program {
	all := programs.All()
	return all[slices.IndexFunc(all, func(p sim.Program) bool { return p.Name == name })]
}

func size(n int) map[string]string { return map[string]string{"n": fmt.Sprint(n)} }

func isolated(setup func(s *sim.Scheduler)) sim.Program {
	return sim.Program{Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) { setup(s) }}
}

func ordinary(setup func(s *sim.Scheduler)) sim.Program {
	p := isolated(setup)
	p.Isolated = false
	return p
}

func search(t tester, p explore.Program, o explore.Options) *explore.Result {
	t.Helper()
	r, err := explore.Explore(t.Context(), p, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func saved(t tester, g *graph.Graph) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := g.Save(&b); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

// outcomes returns "returned 1, deadlock".
func outcomes(s graph.Summary) string {
	var list []string
	for _, o := range s.Outcomes {
		list = append(list, strings.TrimSpace(o.Kind+" "+o.Value))
	}
	return strings.Join(list, ", ")
}

func asJSON(t tester, v interface{ MarshalJSON() ([]byte, error) }) string {
	t.Helper()
	data, err := v.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// The answers come from a recurrence, brute force over Python generators, SPIN and TLC.
func TestKnownAnswers(t *testing.T) {
	for _, row := range []struct {
		program                       string
		n, states, transitions, depth int
		schedules, outcomes           string
	}{
		{"fib1", 0, 2, 1, 1, "1", "returned 1"},
		{"fib1", 1, 2, 1, 1, "1", "returned 1"},
		{"fib1", 2, 10, 11, 7, "4", "returned 2"},
		{"fib1", 3, 26, 39, 13, "64", "returned 3"},
		{"fib1", 4, 74, 139, 25, "28672", "returned 5"},
		{"fib1", 12, 230_570, 1_159_011, 0, "", "returned 233"},
		{"fib2", 2, 14, 20, 7, "11", "returned 2"},
		{"fib2", 3, 74, 175, 13, "3036", "returned 3"},
		{"fib2", 4, 2162, 9181, 25, "201952524972", "returned 5"},
		{"fib2", 5, 322_214, 2_287_070, 0, "", "returned 8"},
		{"fib2-mixed", 3, 54, 110, 13, "1104", "returned 3"},
		{"fib2-mixed", 8, 1_679_582, 10_439_944, 0, "", "returned 34"},
		{"fib2-mixed", 9, 12_535_518, 87_807_240, 0, "", "returned 55"},
		{"two-phase", 3, 288, 1145, 0, "<nil>", "returned aborted, returned committed"},
		{"two-phase", 5, 8832, 58_145, 0, "<nil>", "returned aborted, returned committed"},
		{"two-phase", 9, 10_340_352, 0, 0, "<nil>", "returned aborted, returned committed"},
	} {
		t.Run(fmt.Sprint(row.program, ":", row.n), func(t *testing.T) {
			if row.states > 100_000 {
				testenv.Slow(t)
			}
			got := search(t, builtin(row.program), explore.Options{Params: size(row.n), NoGraph: true}).Summary
			if !got.Complete || got.States != row.states || outcomes(got) != row.outcomes ||
				row.transitions > 0 && got.Transitions != row.transitions || row.depth > 0 && got.Depth != row.depth ||
				row.schedules != "" && got.Schedules.String() != row.schedules {
				t.Errorf("got %s, want %+v", asJSON(t, got), row)
			}
			if row.states < 2_000_000 {
				kept := search(t, builtin(row.program), explore.Options{Params: size(row.n)}).Summary
				if asJSON(t, kept) != asJSON(t, got) {
					t.Errorf("with the graph: %s\nwithout: %s", asJSON(t, kept), asJSON(t, got))
				}
			}
		})
	}
}

func TestAThousandSeedsFindTheSmallGraphs(t *testing.T) {
	for name, want := range map[string][2]int{"fib1": {26, 39}, "fib2": {74, 175}, "fib2-mixed": {54, 110}} {
		got := search(t, builtin(name), explore.Options{Seeds: 1000}).Summary
		if !got.Complete || [2]int{got.States, got.Transitions} != want || got.Schedules == nil {
			t.Errorf("got %s, want %v", asJSON(t, got), want)
		}
	}
	got := search(t, builtin("fib2"), explore.Options{Seeds: 1000, Params: size(4)}).Summary
	if got.Complete || got.Unexplored == 0 || got.Schedules != nil || got.Outcomes[0].Probability != nil {
		t.Errorf("a sample poses as the whole graph: %s", asJSON(t, got))
	}
}

func TestLostUpdate(t *testing.T) {
	for _, isolated := range []bool{true, false} {
		p := builtin("lost-update")
		p.Isolated = isolated
		got := search(t, p, explore.Options{}).Summary
		if got.Schedules.String() != "6" || outcomes(got) != "returned 1, returned 2" || *got.Outcomes[1].Probability != 0.5 {
			t.Errorf("got %s", asJSON(t, got))
		}
	}
}

func TestWorkersMakeNoDifference(t *testing.T) {
	for _, o := range []explore.Options{
		{Seeds: 3000}, {Seeds: 3000, MaxStates: 900}, {Seeds: 300, MaxSteps: 9}, {}, {MaxStates: 900}, {MaxSteps: 9},
	} {
		o.Params, o.Workers = size(4), 1
		want := saved(t, search(t, builtin("fib2"), o).Graph)
		for _, o.Workers = range []int{2, 7} {
			if !bytes.Equal(saved(t, search(t, builtin("fib2"), o).Graph), want) {
				t.Errorf("%+v gives other bytes than one worker", o)
			}
		}
	}
}

// Plain variables do not show in states, so only the tree of schedules finds every order.
func TestPlainVariablesAreNeverPruned(t *testing.T) {
	p := ordinary(func(s *sim.Scheduler) {
		log := ""
		for _, name := range []string{"a", "b", "c"} {
			s.Spawn(name, func(t *sim.Task) {
				log += name
				t.Yield()
				log += name
			})
		}
		s.Result(func() any { return log })
	})
	got := search(t, p, explore.Options{}).Summary
	if !got.Complete || len(got.Outcomes) != 90 || got.Schedules.String() != "90" {
		t.Errorf("got %s", asJSON(t, got))
	}
	if search(t, p, explore.Options{Seeds: 3000}).Summary.Complete {
		t.Error("a sample of a program that is not isolated claims to be complete")
	}
	p.Isolated = true
	if _, err := explore.Explore(t.Context(), p, explore.Options{}); err == nil || !strings.Contains(err.Error(), "declared isolated") {
		t.Errorf("a false declaration gives %v", err)
	}
}

func yieldsForEver(s *sim.Scheduler) {
	s.Spawn("spinner", func(t *sim.Task) {
		for {
			t.Yield()
		}
	})
}

func TestLimitsAreNamed(t *testing.T) {
	wide := isolated(func(s *sim.Scheduler) { s.Spawn("a", func(t *sim.Task) { t.Choose(1 << 30) }) })
	for name, c := range map[string]struct {
		program         sim.Program
		options         explore.Options
		limit, outcomes string
	}{
		"states":         {builtin("fib2"), explore.Options{Params: size(6), MaxStates: 1000}, "max-states", ""},
		"sampled states": {builtin("fib2"), explore.Options{Params: size(40), MaxStates: 1000, Seeds: 5}, "max-states", ""},
		"memory":         {builtin("fib2"), explore.Options{Params: size(6), MaxMemory: 16 << 20}, "max-memory", ""},
		"steps":          {isolated(yieldsForEver), explore.Options{MaxSteps: 50}, "max-steps", "limit"},
		"tree steps":     {ordinary(yieldsForEver), explore.Options{MaxSteps: 50}, "max-steps", "limit"},
		"sampled steps":  {isolated(yieldsForEver), explore.Options{MaxSteps: 50, Seeds: 5}, "", "limit"},
		"wide choice":    {wide, explore.Options{MaxStates: 1000}, "max-states", ""},
	} {
		for _, c.options.NoGraph = range []bool{false, true} {
			got := search(t, c.program, c.options).Summary
			if got.Limit != c.limit || got.Complete || got.Unexplored == 0 || outcomes(got) != c.outcomes ||
				c.options.MaxStates > 0 && got.States > c.options.MaxStates {
				t.Errorf("%s: got %s", name, asJSON(t, got))
			}
		}
	}
}

func TestAnInterruptKeepsWhatWasFound(t *testing.T) {
	for _, seeds := range []uint64{0, 1 << 40} {
		ctx, cancel := context.WithCancel(t.Context())
		r, err := explore.Explore(ctx, builtin("fib2"), explore.Options{Params: size(6), Seeds: seeds, Progress: func(p explore.Progress) {
			if p.States > 100 {
				cancel()
			}
		}})
		if cancel(); err != nil || r.Summary.Limit != "interrupt" || r.Summary.States <= 100 || r.Summary.Complete {
			t.Errorf("got %+v, %v", r, err)
		}
	}
}

func TestABusyLoopDoesNotHideATimer(t *testing.T) {
	for yields := 1; yields <= 3; yields++ {
		p := isolated(func(s *sim.Scheduler) {
			rings := sim.NewVar(s, "rings", 0)
			s.Spawn("poller", func(t *sim.Task) {
				for t.Checkpoint(nil); rings.Get() < 2; t.Checkpoint(nil) {
					for range yields {
						t.Yield()
					}
				}
				t.Failf("rang twice")
			})
			s.Spawn("bell", func(t *sim.Task) {
				for i := range 2 {
					t.Sleep(5)
					rings.Set(i + 1)
				}
			})
		})
		for _, o := range []explore.Options{{}, {NoGraph: true}, {FIFO: true}, {Seeds: 200}} {
			if got := search(t, p, o).Summary; !got.Complete || !got.Cyclic || outcomes(got) != "failed rang twice" {
				t.Errorf("%d yields, %+v: got %s", yields, o, asJSON(t, got))
			}
		}
	}
}

func TestBadOptions(t *testing.T) {
	for want, o := range map[string]explore.Options{
		"workers": {Workers: -1}, "max-steps": {MaxSteps: -1}, "max-states": {MaxStates: -1},
		"64 bits": {Seeds: 2, FirstSeed: 1<<64 - 1}, "no shard 2": {Seeds: 2, Shard: 2, Shards: 2}, "need a number": {Shards: 2},
		"for checks": {Seeds: 1, PCT: true}, "from 0 to 90": {Params: size(-1)},
	} {
		if _, err := explore.Explore(t.Context(), builtin("fib1"), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want an error about %s", o, err, want)
		}
	}
}
