package sim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/internal/simtest"
)

// expectCheck looks for a phrase in a check's verdict and message. A failure must also replay.
func expectCheck(t *testing.T, setup func(*sim.Scheduler), want string) {
	t.Helper()
	p := simtest.Program(setup)
	report, err := explore.Check(t.Context(), p, explore.Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := report.Verdict
	if f := report.Failure; f != nil {
		got += " " + f.Message
		if again, err := explore.Replay(t.Context(), p, f.Schedule); err != nil || again.Failure == nil || again.Failure.Message != f.Message {
			t.Errorf("%q replays as %+v, %v", f.Message, again, err)
		}
	}
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLeadsToAndUnfairRules(t *testing.T) {
	const broken = "its goal never follows"
	for name, c := range map[string]struct {
		requests, services int // -1 for no limit
		unfair, ticks      bool
		want               string
	}{
		"always served":                {-1, -1, false, true, "proved"},
		"served only once, at the end": {-1, 1, false, false, broken},
		"served only once, in a loop":  {-1, 1, false, true, broken},
		"asked only once":              {1, 1, false, true, "proved"},
		"an unfair server stops":       {1, 1, true, false, "only unfair rules can move"},
		"an unfair server is starved":  {1, 1, true, true, broken},
		"never asked":                  {0, 1, false, false, "inconclusive"},
	} {
		t.Run(name, func(t *testing.T) {
			expectCheck(t, func(s *sim.Scheduler) {
				waiting, tick := sim.NewVar(s, "waiting", false), sim.NewVar(s, "tick", false)
				flips := func(declare func(string, func() bool, func()), name string, from bool, times int) {
					left := sim.NewVar(s, "", times)
					declare(name, func() bool { return waiting.Get() == from && left.Get() != 0 }, func() {
						waiting.Set(!from)
						left.Set(max(left.Get()-1, -1))
					})
				}
				flips(s.UnfairRule, "ask", false, c.requests)
				flips(map[bool]func(string, func() bool, func()){false: s.Rule, true: s.UnfairRule}[c.unfair], "serve", true, c.services)
				s.Rule("tick", func() bool { return c.ticks }, func() { tick.Set(!tick.Get()) })
				s.LeadsTo("each request is served", waiting.Get, func() bool { return !waiting.Get() })
			}, c.want)
		})
	}
}

func TestChoicesInTheSetup(t *testing.T) {
	// The rules and tasks differ with the choices.
	counts := func(s *sim.Scheduler) sim.Var[int] {
		step, x := 1+s.Choose(2), sim.NewVar(s, "x", 0)
		s.Rule("add", func() bool { return x.Get() < 3 }, func() { x.Set(x.Get() + step) })
		if s.Choose(2) == 1 {
			s.Spawn("jump", func(*sim.Task) { x.Set(10 * step) })
		}
		s.Result(func() any { return fmt.Sprint(step, ":", x.Get()) })
		return x
	}
	simtest.Run(t, []simtest.Case{{Name: "each is tried", Setup: func(s *sim.Scheduler) { counts(s) }, Want: "1:3 | 2:4 | 1:10 | 2:20"}})
	for bad, want := range map[int]string{20: "violated", 5: "proved"} {
		expectCheck(t, func(s *sim.Scheduler) {
			x := counts(s)
			s.Always("x is good", func() bool { return x.Get() != bad })
			s.Eventually("x grows", func() bool { return x.Get() >= 3 })
		}, want)
	}
	expectCheck(t, func(s *sim.Scheduler) { s.Random(1000) }, "inconclusive")
	simtest.Refuses(t, func(s *sim.Scheduler) {
		s.Always(fmt.Sprint("property ", s.Choose(2)), func() bool { return true })
	}, "must declare the same properties")
}

func TestAtomically(t *testing.T) {
	simtest.Run(t, []simtest.Case{{Name: "nobody comes between its calls", Want: "0 | 2", Setup: func(s *sim.Scheduler) {
		c := sim.NewChan[int](s, "c", 2)
		sim.Start(s, "observer", func(*sim.Task) int { return c.Len() })
		s.Spawn("sender", func(t *sim.Task) {
			sim.Atomically(t, func(t *sim.Task) { c.Send(t, 1); c.TrySend(s, 2) })
		})
	}}})
	simtest.Refuses(t, simtest.Root(func(t *sim.Task) any {
		sim.Atomically(t, func(t *sim.Task) { sim.NewChan[int](t, "c", 0).Recv(t) })
		return nil
	}), "waits for a value from c within Atomically")
}

func TestARuleCanNeitherLockNorWait(t *testing.T) {
	const noLock = ", but only a task can hold a lock"
	for want, body := range map[string]func(*sim.Task){
		"locks mu" + noLock:    func(t *sim.Task) { sim.NewMutex(t, "mu").Lock(t) },
		"locks tried" + noLock: func(t *sim.Task) { sim.NewMutex(t, "tried").TryLock(t) },
		"locks rw" + noLock:    func(t *sim.Task) { sim.NewRWMutex(t, "rw").Lock(t) },
		"locks read" + noLock:  func(t *sim.Task) { sim.NewRWMutex(t, "read").RLock(t) },

		"waits for a receiver on c, but only a task can wait": func(t *sim.Task) { sim.NewChan[int](t, "c", 0).Send(t, 1) },
	} {
		simtest.Refuses(t, func(s *sim.Scheduler) {
			s.Rule("r", func() bool { return true }, func() { sim.Atomically(s, body) })
		}, want)
	}
}
