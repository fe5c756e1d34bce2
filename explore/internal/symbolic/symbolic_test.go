package symbolic_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/testenv"
	"github.com/ravel/ravel/programs"
	"github.com/ravel/ravel/sim"
)

func isolated(setup func(*sim.Scheduler)) sim.Program {
	return sim.Program{Name: "test", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) { setup(s) }}
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("takes seconds under the race detector; run without -short")
	}
}

// builtIn reads "fib2 n=4".
func builtIn(words string) (sim.Program, explore.Options) {
	fields, o := strings.Fields(words), explore.Options{Params: map[string]string{}, Workers: 1}
	for _, field := range fields[1:] {
		name, value, _ := strings.Cut(field, "=")
		o.Params[name] = value
	}
	for _, p := range programs.All() {
		if p.Name == fields[0] {
			return p, o
		}
	}
	panic("no program " + words)
}

func must[T any](result T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
}

func outcomeWords(outcomes []graph.Outcome) (words []string) {
	for _, o := range outcomes {
		words = append(words, o.Kind+" "+o.Value)
	}
	return words
}

// The sizes were worked out by a recurrence, or are published.
func TestKnownSizes(t *testing.T) {
	for program, want := range map[string]string{
		"fib1 n=12":      "230570 1159011",
		"fib2 n=5":       "322214 2287070",
		"fib2 n=6":       "1393577714 16505031445",
		"fib2 n=7":       "898061892977522 17459772119511661",
		"fib2 n=8":       "2503038080590318810844654 79559697259044420915047540",
		"fib2-mixed n=9": "12535518 87807240",
		"two-phase n=5":  "8832 58145",
		"two-phase n=30": "221075072642239038488576 8842992529396009340502017",
	} {
		p, o := builtIn(program)
		if size := must(explore.Count(t.Context(), p, o))(t); fmt.Sprint(size.States, size.Transitions) != want || !size.Complete {
			t.Errorf("%s: got %+v, want %s", program, size, want)
		}
	}
}

// A bad order of levels would need millions of nodes.
func TestFib2At12(t *testing.T) {
	skipIfShort(t)
	p, o := builtIn("fib2 n=12")
	o.MaxStates = 200_000
	states := must(explore.Count(t.Context(), p, o))(t).States.String()
	if len(states) != 169 || !strings.HasPrefix(states, "9108902634") || !strings.HasSuffix(states, "2590256034") {
		t.Errorf("got %s states", states)
	}
}

// agrees compares a symbolic search with enumeration, and returns the verdict and the kind of failure.
// It returns "" for a program that is too large.
func agrees(t *testing.T, p sim.Program, o explore.Options, check bool) string {
	t.Helper()
	plain := o
	plain.NoGraph, plain.NoReduce, plain.MaxStates = true, true, 4000
	want := must(explore.Explore(t.Context(), p, plain))(t).Summary
	if !want.Complete {
		return ""
	}
	size := must(explore.Count(t.Context(), p, o))(t)
	if got, want := fmt.Sprint(size.States, size.Transitions, outcomeWords(size.Outcomes)),
		fmt.Sprint(want.States, want.Transitions, outcomeWords(want.Outcomes)); got != want {
		t.Errorf("symbolic: %s\nenumerated: %s", got, want)
	}
	if !check {
		return "counted"
	}
	o.Symbolic = true
	got := must(explore.Check(t.Context(), p, o))(t)
	if want := must(explore.Check(t.Context(), p, plain))(t); got.Verdict != want.Verdict {
		t.Errorf("the verdict is %s with %+v, but by enumeration %s with %+v", got.Verdict, got.Failure, want.Verdict, want.Failure)
	}
	if got.Failure == nil {
		return got.Verdict
	}
	if again := must(explore.Replay(t.Context(), p, got.Failure.Schedule))(t); again.Failure == nil || again.Failure.Message != got.Failure.Message {
		t.Errorf("%+v replays as %+v", got.Failure, again.Failure)
	}
	if strings.Contains(got.Failure.Message, "never move again") {
		return "stuck"
	}
	return got.Failure.Kind
}

func TestBuiltInsAgreeWithEnumeration(t *testing.T) {
	skipIfShort(t)
	for program, want := range map[string]string{
		"fib1 n=4": "proved", "fib2 n=4": "proved", "fib2-mixed": "proved", "two-phase": "proved",
		"lost-update": "invariant", "philosophers n=4": "deadlock", "read-reentry": "deadlock", "send-after-close": "failed",
		"quorum": "failed", "rename-no-sync": "invariant", "livelock": "counted", "peterson": "counted",
	} {
		t.Run(program, func(t *testing.T) {
			p, o := builtIn(program)
			if got := agrees(t, p, o, want != "counted"); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			if o.Params["fixed"] = "true"; want != "proved" && program != "quorum" { // whose repair has too many states
				if got := agrees(t, p, o, want != "counted"); got != "proved" && got != "counted" {
					t.Errorf("the repair is %q", got)
				}
			}
		})
	}
}

func TestRandomProgramsAgreeWithEnumeration(t *testing.T) {
	if testing.Short() {
		tryRandomPrograms(t, 0, 2)
		return
	}
	seen := tryRandomPrograms(t, 0, 80)
	for _, kind := range []string{"proved", "failed", "deadlock", "invariant", "unreachable", "stuck"} {
		if seen[kind] == 0 {
			t.Errorf("no program was %s: %v", kind, seen)
		}
	}
}

func TestManyRandomPrograms(t *testing.T) {
	testenv.Slow(t)
	if seen := tryRandomPrograms(t, 80, 1000); seen[""] > 100 {
		t.Errorf("too many programs were too large: %v", seen)
	}
}

func tryRandomPrograms(t *testing.T, first, end int) map[string]int {
	seen := map[string]int{}
	for seed := first; seed < end && !t.Failed(); seed++ {
		r := recipes.Example(seed)
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) { seen[agrees(t, r.program(), explore.Options{Workers: 1}, true)]++ }) {
			t.Logf("%+v", r)
		}
	}
	t.Log(seen)
	return seen
}

func TestLargeChecks(t *testing.T) {
	skipIfShort(t)
	for program, want := range map[string]string{
		"philosophers n=20": "violated", "philosophers n=20 fixed=true": "proved", "two-phase n=15": "proved",
	} {
		p, o := builtIn(program)
		o.Symbolic = true
		if got := must(explore.Check(t.Context(), p, o))(t); got.Verdict != want {
			t.Errorf("%s is %s", program, got.Verdict)
		}
	}
}

func TestDaemonsOnACycleOfLocksAreStuck(t *testing.T) {
	for want, ticking := range map[string]bool{"deadlock": false, "stuck": true} {
		p := isolated(func(s *sim.Scheduler) {
			locks := []sim.Mutex{sim.NewMutex(s, "a"), sim.NewMutex(s, "b"), sim.NewMutex(s, "c")}
			for i, first := range locks {
				second := locks[(i+1)%len(locks)]
				s.SpawnDaemon("server", func(t *sim.Task) { first.Lock(t); second.Lock(t); second.Unlock(t); first.Unlock(t) })
			}
			up := sim.NewVar(s, "up", true)
			s.Rule("tick", func() bool { return ticking }, func() { up.Set(!up.Get()) })
		})
		if got := agrees(t, p, explore.Options{Workers: 1}, true); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// Each value of a and of b can be reached, but never two that differ.
func TestCodeRunsOnlyOnValuesThatOccurTogether(t *testing.T) {
	p := isolated(func(s *sim.Scheduler) {
		a, b := sim.NewVar(s, "a", 0), sim.NewVar(s, "b", 0)
		equal := func() bool {
			if a.Get() != b.Get() {
				t.Error("the program saw values that differ")
			}
			return true
		}
		s.Rule("set", equal, func() { n := s.Choose(4); a.Set(n); b.Set(n) })
		s.Spawn("reader", func(t *sim.Task) { equal(); t.Yield(); equal() })
		s.Always("equal", equal)
	})
	if got := agrees(t, p, explore.Options{Workers: 1}, true); got != "proved" {
		t.Errorf("got %q", got)
	}
}

func TestRefusalsGiveTheReason(t *testing.T) {
	task := func(body func(*sim.Task)) sim.Program { return isolated(func(s *sim.Scheduler) { s.Spawn("a", body) }) }
	plain, livelock := task(func(*sim.Task) {}), func() sim.Program { p, _ := builtIn("livelock"); return p }()
	for want, c := range map[string]struct {
		program sim.Program
		options explore.Options
	}{
		"task a uses a timer":         {program: task(func(t *sim.Task) { t.Sleep(1) })},
		"the set-up uses a timer":     {program: isolated(func(s *sim.Scheduler) { s.CallAfter(1, func() {}) })},
		"it reads the clock":          {program: task(func(t *sim.Task) { t.Scheduler().Now() })},
		"draws among more than 16":    {program: task(func(t *sim.Task) { t.Scheduler().Random(100) })},
		"it is not declared Isolated": {program: sim.Program{Setup: plain.Setup}},
		"--order fifo":                {plain, explore.Options{FIFO: true}},
		"is an Eventually property":   {program: livelock},
		"a live run contradicts": {program: task(func(t *sim.Task) {
			for tries := 0; tries < 4; tries++ {
				if t.Checkpoint(nil); t.Choose(4) != 0 {
					return
				}
				t.Yield()
			}
			t.Failf("gave up")
		})},
	} {
		c.options.Symbolic = true
		if _, err := explore.Check(t.Context(), c.program, c.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	counting := isolated(func(s *sim.Scheduler) {
		n := sim.NewVar(s, "n", 0)
		s.Rule("count", func() bool { return true }, func() { n.Set(n.Get() + 1) })
		s.Always("small", func() bool { return n.Get() < 5 })
	})
	wide := isolated(func(s *sim.Scheduler) { s.Spawn("a", func(t *sim.Task) { t.Choose(1e9) }) })
	fib, large := builtIn("fib2 n=10")
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx     context.Context
		program sim.Program
		options explore.Options
		want    string
	}{
		{t.Context(), counting, explore.Options{MaxSteps: 50}, "max-steps"},
		{t.Context(), wide, explore.Options{MaxStates: 100}, "max-states"},
		{t.Context(), fib, explore.Options{Params: large.Params, MaxStates: 2000}, "max-states"},
		{interrupted, fib, large, "interrupt"},
	} {
		if size := must(explore.Count(c.ctx, c.program, c.options))(t); size.Limit != c.want || size.Complete || size.Transitions != nil {
			t.Errorf("got %+v, want the limit %s", size, c.want)
		}
	}
	if r := must(explore.Check(t.Context(), counting, explore.Options{Symbolic: true, MaxSteps: 50}))(t); r.Verdict != explore.Violated {
		t.Errorf("a limit hid a failure after 5 steps: %+v", r)
	}
	large.Symbolic, large.MaxStates = true, 2000
	if r := must(explore.Check(t.Context(), fib, large))(t); r.Verdict != explore.Inconclusive || r.Limit != "max-states" {
		t.Errorf("got %+v", r)
	}
}

func TestALimitSuggestsASymbolicSearchOnlyIfOneIsPossible(t *testing.T) {
	for program, want := range map[string]bool{"two-phase": true, "deposit-retry fixed=true": false} {
		p, o := builtIn(program)
		o.MaxStates = 20
		var words strings.Builder
		_ = must(explore.Check(t.Context(), p, o))(t).WriteText(&words, 200, "ravel")
		if must(explore.Explore(t.Context(), p, o))(t).CountMayFinish != want || strings.Contains(words.String(), "--symbolic") != want {
			t.Errorf("%s: want %v; the report is\n%s", program, want, &words)
		}
	}
}
