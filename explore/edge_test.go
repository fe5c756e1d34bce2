package explore_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/sim"
)

func expectVerdict(t *testing.T, p sim.Program, o explore.Options, want string) *explore.Report {
	t.Helper()
	r := check(t, p, o)
	if r.Verdict != want {
		t.Fatalf("want %s:\n%s", want, words(t, r))
	}
	return r
}

func TestTreeFindsWhatSeedsMiss(t *testing.T) {
	expectVerdict(t, ordinary(func(s *sim.Scheduler) {
		s.Spawn("main", func(t *sim.Task) {
			if 100*t.Choose(100)+t.Choose(100) == 4141 {
				t.Failf("rare")
			}
		})
	}), explore.Options{}, "violated")
}

func TestRecoverDoesNotUndoFailf(t *testing.T) {
	expectVerdict(t, isolated(func(s *sim.Scheduler) {
		s.CallAfter(1, func() {
			defer func() { _ = recover() }()
			s.Failf("bug")
		})
	}), explore.Options{}, "violated")
}

func TestPlainRuleIsNoBusyLoop(t *testing.T) {
	expectVerdict(t, sim.Program{Setup: func(s *sim.Scheduler, _ sim.Args) {
		n, ran := 0, false
		s.Rule("count", func() bool { return n < 2 }, func() { n++ })
		s.Spawn("worker", func(*sim.Task) { ran = true })
		s.CallAfter(5, func() {
			if !ran {
				s.Failf("the clock moved while the worker could run")
			}
		})
	}}, explore.Options{}, "proved")
}

func TestWideDrawIsNoEnd(t *testing.T) {
	expectVerdict(t, isolated(func(s *sim.Scheduler) {
		done := sim.NewVar(s, "done", false)
		s.Rule("try", func() bool { return !done.Get() }, func() { done.Set(s.Random(100) < 5) })
		s.AtEnd("done", done.Get)
	}), explore.Options{}, "inconclusive")
}

func TestTimerCutsShortABusyLoop(t *testing.T) {
	expectVerdict(t, isolated(func(s *sim.Scheduler) {
		on, stop := sim.NewVar(s, "on", false), sim.NewVar(s, "stop", false)
		s.Spawn("blinker", func(t *sim.Task) {
			for {
				t.Checkpoint(nil)
				if t.Yield(); stop.Get() {
					return
				}
				on.Set(!on.Get())
			}
		})
		s.CallAfter(5, func() { stop.Set(true) })
		s.Eventually("on", on.Get)
	}), explore.Options{}, "violated")
}

func TestChildUsesAHandleAssignedLater(t *testing.T) {
	expectVerdict(t, isolated(func(s *sim.Scheduler) {
		g, x := sim.NewGroup(s, "g"), sim.NewVar(s, "x", 0)
		for range 3 {
			s.Spawn("parent", func(t *sim.Task) {
				var mine sim.Var[int]
				g.Go(t, "child", func(*sim.Task) error {
					mine.Set(x.Get())
					return nil
				})
				mine = sim.NewVar(t, "mine", 0)
			})
		}
		s.Spawn("writer", func(t *sim.Task) {
			for i := range 3 {
				x.Set(i)
				t.Yield()
			}
		})
	}), explore.Options{Workers: 1}, "proved")
}

func TestFailfPrintsNoAddress(t *testing.T) {
	type link struct{ next *int }
	r := expectVerdict(t, isolated(func(s *sim.Scheduler) {
		s.Spawn("main", func(t *sim.Task) { t.Failf("bad list %v", []*link{{next: new(41)}}) })
	}), explore.Options{}, "violated")
	if message := r.Failure.Message; strings.Contains(message, "0x") || !strings.Contains(message, "41") {
		t.Errorf("the message is %q", message)
	}
}

func TestAtEndMayAssumeTheEnd(t *testing.T) {
	expectVerdict(t, isolated(func(s *sim.Scheduler) {
		log := sim.NewVar(s, "log", []int{})
		s.Rule("add", func() bool { return len(log.Get()) < 2 }, func() { log.Set(append(log.Get(), 7)) })
		s.AtEnd("starts with 7", func() bool { return log.Get()[0] == 7 })
	}), explore.Options{}, "proved")
}

func TestInvariantBrokenAtTheLastStep(t *testing.T) {
	expectVerdict(t, isolated(func(s *sim.Scheduler) {
		i := sim.NewVar(s, "i", 0)
		s.Rule("next", func() bool { return true }, func() { i.Set(i.Get() + 1) })
		s.Always("below 3", func() bool { return i.Get() < 3 })
	}), explore.Options{MaxSteps: 3}, "violated")
}

func TestCutSearchClaimsNoShortest(t *testing.T) {
	r := expectVerdict(t, sim.Program{Setup: func(s *sim.Scheduler, _ sim.Args) {
		for range 3 {
			s.Spawn("idle", func(t *sim.Task) {
				for range 5 {
					t.Yield()
				}
			})
		}
		s.Spawn("bad", func(t *sim.Task) { t.Failf("at once") })
	}}, explore.Options{MaxStates: 20}, "violated")
	if says(t, r, "The shortest") {
		t.Error(words(t, r))
	}
}

func TestWorkerThatWentLiveCanExpand(t *testing.T) {
	setups := 0
	m, err := isolated(func(s *sim.Scheduler) {
		setups++
		s.Spawn("main", func(*sim.Task) {
			s.Random(1 << 40)
			for range 3000 {
				s.SpawnDaemon("server", func(t *sim.Task) { t.Suspend("work") })
			}
		})
	}).Open(model.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	a, _ := m.NewMachine()
	b, _ := m.NewMachine()
	var random model.Random
	for seed := range uint64(6) {
		random.Seed(100 + seed)
		run := model.Run{Machine: b}
		for err = run.Reset(); err == nil && run.Open() > 0; {
			err = run.Step(random.Move(&run), &random)
		}
	}
	// Only a live machine runs the set-up again for a run that has taken no step yet.
	before := setups
	if err = errors.Join(err, b.Reset()); err != nil || setups != before+1 {
		t.Fatalf("the worker did not go live (%v)", err)
	}
	start, _ := a.(model.Expander).Start()
	if got := b.(model.Expander).Apply(nil, start, []uint32{0}); len(got) != len(start) {
		t.Errorf("no change makes %v of %v", got, start)
	}
}

func TestRoundsClaimNoShortest(t *testing.T) {
	r := expectVerdict(t, isolated(func(s *sim.Scheduler) {
		s.Spawn("spinner", func(t *sim.Task) {
			for i := 0; ; i = (i + 1) % 10 {
				t.Checkpoint(i)
				if t.Yield(); i == 3 && t.Choose(2) == 1 {
					t.Failf("spinner")
				}
			}
		})
		s.CallAfter(1, func() { s.Failf("timer") })
	}), explore.Options{}, "violated")
	if d := detailsOf(t, r); d.Shortest || len(d.Steps) <= 5 {
		t.Errorf("want a round of the loop, which is not the shortest as 5 steps are enough:\n%s", words(t, r))
	}
}

func TestCancellationHidesNoPanic(t *testing.T) {
	expectVerdict(t, isolated(func(s *sim.Scheduler) {
		done := sim.NewChan[bool](s, "done", 0)
		s.Spawn("main", func(t *sim.Task) {
			sim.Timeout(t, "worker", 5, func(t *sim.Task) int {
				defer done.Send(t, true)
				panic("bug")
			})
		})
	}), explore.Options{}, "violated")
}

func TestAnErrorPastAViolationHidesNothing(t *testing.T) {
	expectVerdict(t, isolated(func(s *sim.Scheduler) {
		i, slots := sim.NewVar(s, "i", 0), []bool{true, true, true}
		s.Rule("next", func() bool { return slots[i.Get()] }, func() { i.Set(i.Get() + 1) })
		s.Always("below 2", func() bool { return i.Get() < 2 })
	}), explore.Options{}, "violated")
}
