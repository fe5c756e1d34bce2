package explore_test

import (
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/testenv"
	"github.com/ravel/ravel/sim"
)

func heartbeat(s *sim.Scheduler) {
	s.SpawnDaemon("ticker", func(t *sim.Task) {
		for {
			t.Checkpoint(nil)
			t.Sleep(10)
		}
	})
}

// crossed starts two tasks that take two locks, in opposite orders unless told otherwise.
func crossed(s *sim.Scheduler, daemons, sameOrder bool) {
	locks := []sim.Mutex{sim.NewMutex(s, "a"), sim.NewMutex(s, "b")}
	for i, name := range []string{"x", "y"} {
		first, second := locks[i], locks[1-i]
		if sameOrder {
			first, second = locks[0], locks[1]
		}
		body := func(t *sim.Task) { first.Lock(t); second.Lock(t); second.Unlock(t); first.Unlock(t) }
		if daemons {
			s.SpawnDaemon(name, body)
		} else {
			s.Spawn(name, body)
		}
	}
}

func TestStuckIsStuckWhateverElseMoves(t *testing.T) {
	testenv.Long(t)
	flaps := func(s *sim.Scheduler) {
		up := sim.NewVar(s, "up", true)
		s.Rule("flap", func() bool { return true }, func() { up.Set(!up.Get()) })
	}
	spins := func(s *sim.Scheduler) {
		s.SpawnDaemon("spinner", func(t *sim.Task) {
			for {
				t.Checkpoint(nil)
				t.Yield()
			}
		})
	}
	for _, background := range []func(*sim.Scheduler){heartbeat, flaps, spins} {
		for _, daemons := range []bool{false, true} {
			for _, o := range []explore.Options{{}, {AnyTimers: true}, {NoReduce: true}} {
				p := isolated(func(s *sim.Scheduler) { crossed(s, daemons, false); background(s) })
				r := expectVerdict(t, p, o, "violated")
				if r.Failure.Kind != "deadlock" || !says(t, r, "x and y can never move again") || !says(t, r, "was the last chance") ||
					says(t, r, "lock a, as a daemon may") {
					t.Error(words(t, r))
				}
				mustReplay(t, p, r.Failure)
				expectVerdict(t, isolated(func(s *sim.Scheduler) { crossed(s, daemons, true); background(s) }), o, "proved")
			}
		}
	}
}

func TestATaskThatCanBeWokenIsNotStuck(t *testing.T) {
	expectVerdict(t, isolated(func(s *sim.Scheduler) {
		ticks := sim.NewChan[int](s, "ticks", 0)
		s.Spawn("listener", func(t *sim.Task) {
			for {
				t.Checkpoint(nil)
				ticks.Recv(t)
			}
		})
		s.SpawnDaemon("idle", func(t *sim.Task) { t.Suspend("work") })
		s.SpawnDaemon("ticker", func(t *sim.Task) {
			for {
				t.Checkpoint(nil)
				if t.Sleep(1); t.Choose(2) == 0 {
					ticks.Send(t, 0)
				}
			}
		})
	}), explore.Options{}, "proved")
}

func TestNothingHoldsVacuously(t *testing.T) {
	r := expectVerdict(t, isolated(func(s *sim.Scheduler) {
		done := sim.NewVar(s, "done", false)
		heartbeat(s)
		s.AtEnd("done", done.Get)
	}), explore.Options{}, "inconclusive")
	if !says(t, r, `"done" was never judged`) || says(t, r, "hold too") {
		t.Error(words(t, r))
	}
	r = expectVerdict(t, isolated(func(s *sim.Scheduler) {
		on := sim.NewVar(s, "on", true)
		s.Rule("stop", on.Get, func() { on.Set(false) })
		s.Eventually("on", on.Get)
	}), explore.Options{}, "proved")
	if says(t, r, "deadlock") || !says(t, r, "counts as returned") || !says(t, r, `"on" already holds at the start`) || says(t, r, "--timers") {
		t.Error(words(t, r))
	}
}

func TestAProofSaysThatItsEndsWaitForUnfairRules(t *testing.T) {
	r := expectVerdict(t, isolated(func(s *sim.Scheduler) {
		done := sim.NewVar(s, "done", false)
		s.UnfairRule("finish", func() bool { return !done.Get() }, func() { done.Set(true) })
		s.AtEnd("done", done.Get)
	}), explore.Options{}, "proved")
	if !says(t, r, "while an unfair rule can still change something") {
		t.Error(words(t, r))
	}
}

func TestAProofWarnsOfRunsThatCannotEnd(t *testing.T) {
	for _, c := range []struct{ maySkip, daemon, endless, unfinished bool }{{}, {true, false, true, true}, {true, true, true, false}} {
		p := isolated(func(s *sim.Scheduler) {
			ready, spawn := sim.NewVar(s, "ready", false), s.Spawn
			if c.daemon {
				spawn = s.SpawnDaemon
			}
			spawn("poller", func(t *sim.Task) {
				for !ready.Get() {
					t.Checkpoint(nil)
					t.Yield()
				}
			})
			s.Spawn("setter", func(t *sim.Task) { ready.Set(!c.maySkip || t.Choose(2) == 0) })
			s.AtEnd("ready", ready.Get)
		})
		for _, o := range []explore.Options{{}, {NoReduce: true}, {Symbolic: true}} {
			r := expectVerdict(t, p, o, "proved")
			if says(t, r, "AtEnd says nothing") != c.endless || says(t, r, "can never finish") != c.unfinished {
				t.Errorf("%+v: %s", c, words(t, r))
			}
		}
	}
}

// The spinner lets time pass only once the worker, which is runnable all along, has had its turn.
func TestTimePassesOnlyOnFairCycles(t *testing.T) {
	program := func(workerSpins bool) sim.Program {
		return isolated(func(s *sim.Scheduler) {
			done := sim.NewVar(s, "done", false)
			spin := func(t *sim.Task) {
				for t.Checkpoint(nil); !done.Get(); t.Checkpoint(nil) {
					t.Yield()
				}
			}
			s.Spawn("spinner", spin)
			s.Spawn("worker", func(t *sim.Task) {
				if workerSpins {
					spin(t)
				}
				done.Set(true)
			})
			s.Rule("may wait for ever", func() bool { return workerSpins && !done.Get() }, func() { done.Set(true) })
			s.CallAfter(3600, func() {
				if !done.Get() {
					s.Failf("timed out")
				}
			})
		})
	}
	expectVerdict(t, program(false), explore.Options{}, "proved")
	expectVerdict(t, program(false), explore.Options{Seeds: 2000}, "inconclusive")
	for _, o := range []explore.Options{{}, {Seeds: 2000}} {
		mustReplay(t, program(true), expectVerdict(t, program(true), o, "violated").Failure)
	}
}

// Each of these is declared isolated and is not, in a way that random seeds seldom show.
func TestLiveRunsExposeAFalseDeclaration(t *testing.T) {
	retries := func(fatal int, atExit bool) func(*sim.Scheduler) {
		return func(s *sim.Scheduler) {
			s.Spawn("client", func(t *sim.Task) {
				for tries := 0; ; tries++ {
					t.Checkpoint(nil)
					t.Yield()
					leaves := t.Choose(16) != 0
					if tries == fatal && leaves == atExit {
						t.Failf("try %d", tries)
					} else if leaves {
						return
					}
				}
			})
		}
	}
	for name, setup := range map[string]func(*sim.Scheduler){
		"a key without the counter": retries(3, false),
		"after many rounds":         retries(200, false),
		"on leaving the loop":       retries(5, true),
		"the third fault": func(s *sim.Scheduler) {
			loss := sim.NewHazard(s, "loss", sim.Risk{Budget: 3, Probability: 0.001})
			s.Spawn("client", func(t *sim.Task) {
				for tries := 0; tries < 3; tries++ {
					t.Checkpoint(nil)
					if t.Yield(); !loss.Strikes(t) {
						return
					}
				}
				t.Failf("gave up")
			})
		},
		"an order that reduction leaves out": func(s *sim.Scheduler) {
			inside := 0
			for _, delay := range []int{0, 20} {
				s.Spawn("worker", func(t *sim.Task) {
					for range delay {
						t.Yield()
					}
					inside++
					if t.Yield(); inside > 1 {
						t.Failf("both")
					}
					inside--
				})
			}
		},
	} {
		r, err := explore.Check(t.Context(), isolated(setup), explore.Options{})
		if err == nil {
			t.Errorf("%s: %s", name, words(t, r))
		} else if !strings.Contains(err.Error(), "a live run contradicts the search") {
			t.Errorf("%s: %v", name, err)
		}
		if name != "after many rounds" {
			expectVerdict(t, isolated(setup), explore.Options{Live: true, MaxSteps: 40, MaxStates: 100_000}, "violated")
		}
	}
}

func TestARuleThatSeemsToChangeNothingIsNotProved(t *testing.T) {
	p := isolated(func(s *sim.Scheduler) {
		fired := 0
		s.Rule("count", func() bool { return true }, func() {
			if fired++; fired == 30 {
				s.Failf("overflow")
			}
		})
	})
	if _, err := explore.Check(t.Context(), p, explore.Options{}); err == nil || !strings.Contains(err.Error(), "at step 30, count") {
		t.Error(err)
	}
	if r := expectVerdict(t, p, explore.Options{Live: true}, "inconclusive"); !says(t, r, "rule count can fire for ever") {
		t.Error(words(t, r))
	}
}

// The bad step lies far beyond the states that are listed beside a reduced or symbolic search.
func TestLiveRunsTryOrdersThatNoGraphHolds(t *testing.T) {
	yield := func(t *sim.Task, times int) {
		for range times {
			t.Yield()
		}
	}
	p := isolated(func(s *sim.Scheduler) {
		open := false
		for range 3 {
			s.Spawn("bystander", func(t *sim.Task) { yield(t, 6) })
		}
		s.Spawn("writer", func(t *sim.Task) { yield(t, 18); open = true; t.Yield(); open = false })
		s.Spawn("reader", func(t *sim.Task) {
			if t.Yield(); open {
				t.Failf("open")
			}
			yield(t, 10)
		})
	})
	for _, o := range []explore.Options{{}, {Symbolic: true}} {
		if _, err := explore.Check(t.Context(), p, o); err == nil || !strings.Contains(err.Error(), "contradicts the search: at step") {
			t.Errorf("symbolic=%v: %v", o.Symbolic, err)
		}
	}
}

func TestASampledCheckAgreesWithRun(t *testing.T) {
	p := isolated(func(s *sim.Scheduler) {
		s.Spawn("client", func(t *sim.Task) {
			for tries := 0; t.Choose(4) == 0; tries++ {
				t.Checkpoint(nil)
				if t.Yield(); tries == 2 {
					t.Failf("too many tries")
				}
			}
		})
	})
	failing := 0
	for seed := range uint64(200) {
		trace, err := explore.Run(t.Context(), p, explore.Options{FirstSeed: seed})
		if err != nil {
			t.Fatal(err)
		}
		if trace.Outcome.Kind == "failed" {
			failing++
			expectVerdict(t, p, explore.Options{FirstSeed: seed, Seeds: 1}, "violated")
		}
	}
	if failing == 0 {
		t.Error("no seed fails")
	}
}

func TestPCTLetsATaskGetFarAhead(t *testing.T) {
	testenv.Long(t)
	for _, lead := range []int{40, 1000} {
		p := isolated(func(s *sim.Scheduler) {
			stop := sim.NewVar(s, "stop", false)
			s.Spawn("worker", func(t *sim.Task) {
				for range lead {
					if t.Yield(); stop.Get() {
						return
					}
				}
				t.Failf("far ahead")
			})
			s.Spawn("stopper", func(*sim.Task) { stop.Set(true) })
		})
		expectVerdict(t, p, explore.Options{Seeds: 20, PCT: true, NoGraph: true, MaxStates: 5000}, "violated")
	}
}
