package explore_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/testenv"
	"github.com/ravel/ravel/programs"
	"github.com/ravel/ravel/sim"
)

// maxClusterStates leaves out the random programs whose full graphs take long to find.
const maxClusterStates = 2000

// eachCluster runs a test on random clusters, and fails unless the test calls some share of them apt.
func eachCluster(t *testing.T, withTasks bool, percent int, test func(*rapid.T, cluster, explore.Options) bool) {
	t.Parallel()
	all, apt := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		c := drawCluster(t, withTasks)
		t.Logf("%+v", c)
		if all++; test(t, c, explore.Options{AnyTimers: c.anyTimers, Workers: c.workers, MaxStates: maxClusterStates, NoGraph: true}) {
			apt++
		}
	})
	if t.Logf("%d of %d programs were apt", apt, all); apt*100 < all*percent {
		t.Errorf("that is under %d%%", percent)
	}
}

// keepsFindings compares a cluster's reduced graph with its full one, and returns the size of the first.
func keepsFindings(t *rapid.T, c cluster, o explore.Options) (states int, complete bool) {
	full, err := explore.JudgedGraph(t.Context(), c.program(), o, false)
	if err != nil {
		t.Fatal(err)
	} else if full.Limit != "" {
		return 0, false
	}
	reduced, err := explore.JudgedGraph(t.Context(), c.program(), o, true)
	if err != nil {
		t.Fatal(err)
	}
	got, want := findings(reduced), findings(full)
	if c.claims { // such a graph does not tell who is stuck
		isStuck := func(finding string) bool { return strings.HasPrefix(finding, "stuck") }
		got, want = slices.DeleteFunc(got, isStuck), slices.DeleteFunc(want, isStuck)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("reduced:\n%s\nfull:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	o.Workers = 3 - o.Workers
	if again, err := explore.JudgedGraph(t.Context(), c.program(), o, true); err != nil || !slices.Equal(again.States, reduced.States) {
		t.Fatalf("%d states with %d workers, but otherwise %d; error: %v", len(again.States), o.Workers, len(reduced.States), err)
	}
	return len(reduced.States), len(reduced.States) < len(full.States)
}

func TestReductionOfRulesAndHandlersKeepsAllFindings(t *testing.T) {
	testenv.Long(t)
	eachCluster(t, false, 15, func(t *rapid.T, c cluster, o explore.Options) bool {
		_, smaller := keepsFindings(t, c, o)
		return smaller
	})
}

func TestSymmetryKeepsAllFindings(t *testing.T) {
	testenv.Long(t)
	for name, withTasks := range map[string]bool{"rules": false, "tasks": true} {
		t.Run(name, func(t *testing.T) {
			eachCluster(t, withTasks, 30, func(t *rapid.T, c cluster, o explore.Options) bool {
				c.claims = true
				states, smaller := keepsFindings(t, c, o)
				if !smaller || !withTasks {
					return smaller
				}
				c.claims = false
				onlyReduced, err := explore.JudgedGraph(t.Context(), c.program(), o, true)
				return err == nil && states < len(onlyReduced.States)
			})
		})
	}
}

// verdicts checks a cluster with its claim and by plain enumeration. It returns nil for the first if the claim is refuted.
func verdicts(t *rapid.T, c cluster, o explore.Options) (got, full *explore.Report) {
	c.claims, c.forVerdict, o.NoReduce = true, true, true
	program := unconfirmed{c.program()}
	if full = check(t, program, o); full.Limit != "" {
		return full, full
	}
	o.NoReduce = false
	got, err := explore.Check(t.Context(), program, o)
	if _, refuted := errors.AsType[model.Asymmetry](err); refuted && c.odd != 0 {
		return nil, full
	} else if err != nil {
		t.Fatal(err)
	}
	if got.Verdict != full.Verdict || full.Failure != nil && got.Failure.Schedule.Token() != full.Failure.Schedule.Token() {
		t.Fatalf("with symmetry: %s\nfull: %s", asJSON(t, got), asJSON(t, full))
	}
	return got, full
}

func TestSymmetryKeepsEveryVerdict(t *testing.T) {
	testenv.Long(t)
	eachCluster(t, true, 20, func(t *rapid.T, c cluster, o explore.Options) bool {
		got, full := verdicts(t, c, o)
		return strings.Contains(asJSON(t, got), `"symmetry"`) && got.States < full.States
	})
}

func TestAFalseClaimOfSymmetryChangesNoVerdict(t *testing.T) {
	testenv.Long(t)
	eachCluster(t, false, 20, func(t *rapid.T, c cluster, o explore.Options) bool {
		c.odd = 1
		got, _ := verdicts(t, c, o)
		return got == nil
	})
}

// Two-phase commit has 6^n + 4^n + 2^n states: in each part, a manager can be in 6, 4 or 2 states whatever the others are in.
// Up to symmetry, those are multisets. Stateright publishes 665 for n=5, as it sorts the managers by their phase alone.
func TestTwoPhaseCommitHasOneStateForEachMultiset(t *testing.T) {
	all := programs.All()
	p := all[slices.IndexFunc(all, func(p sim.Program) bool { return p.Name == "two-phase" })]
	for n, want := range map[string]int{"1": 6 + 4 + 2, "3": 56 + 20 + 4, "5": 252 + 56 + 6} {
		if r := check(t, unconfirmed{p}, explore.Options{Params: map[string]string{"n": n}, NoGraph: true}); r.Verdict != "proved" || r.States != want {
			t.Errorf("n=%s: want %d states: %s", n, want, words(t, r))
		}
	}
	// Pictures have the full graph.
	if r := check(t, p, explore.Options{}); r.Graph.Summary().States != 288 {
		t.Errorf("the graph has %d states", r.Graph.Summary().States)
	}
}

// trio declares three members, each with a counter, and lets a function add to each.
func trio(each func(s *sim.Scheduler, name string, counters map[string]sim.Var[int])) sim.Program {
	return isolated(func(s *sim.Scheduler) {
		names, counters := []string{"ann", "bob", "cy"}, map[string]sim.Var[int]{}
		for _, name := range names {
			counters[name] = sim.NewVar(s, name, 0)
		}
		for _, name := range names {
			each(s, name, counters)
		}
		s.Interchangeable(names...)
	})
}

func countsTo(s *sim.Scheduler, counter sim.Var[int], most int) {
	s.Rule(counter.String()+" counts", func() bool { return counter.Get() < most }, func() { counter.Set(counter.Get() + 1) })
}

func TestAFalseClaimOfSymmetryNamesItsEvidence(t *testing.T) {
	for want, each := range map[string]func(*sim.Scheduler, string, map[string]sim.Var[int]){
		"At the start, the run has ann = 0, where its image has bob = 1.": func(_ *sim.Scheduler, _ string, counters map[string]sim.Var[int]) {
			counters["bob"].Set(1)
		},
		"cy counts cannot move": func(s *sim.Scheduler, name string, counters map[string]sim.Var[int]) {
			countsTo(s, counters[name], map[string]int{"ann": 3, "bob": 3, "cy": 2}[name])
		},
		// No sample of runs is likely to meet this state, in which a search that trusted the claim would see no violation.
		`"cy is not far behind"`: func(s *sim.Scheduler, name string, counters map[string]sim.Var[int]) {
			countsTo(s, counters[name], 14)
			if name == "cy" {
				s.Sometimes("cy is not far behind", func() bool {
					return counters["ann"].Get() != 1 || counters["bob"].Get() != 13 || counters["cy"].Get() != 7
				})
			}
		},
		"is about to send on ann's inbox": func(s *sim.Scheduler, name string, _ map[string]sim.Var[int]) {
			inbox := sim.NewChan[int](s, "ann's inbox", 3)
			s.Spawn(name, func(t *sim.Task) { inbox.Send(t, 1) })
		},
	} {
		_, err := explore.Check(t.Context(), trio(each), explore.Options{})
		if got := fmt.Sprint(err); !strings.Contains(got, "declares ann, bob and cy interchangeable") || !strings.Contains(got, want) {
			t.Errorf("want %q, got: %s", want, got)
		}
	}
}

func TestBadNamesOfMembersAreRefused(t *testing.T) {
	for want, names := range map[string][]string{
		"must be given once": {"a", "b", "a"}, "none may be empty": {"a", ""}, `declares "c" interchangeable, but its set-up makes no`: {"a", "c"},
	} {
		_, err := explore.Check(t.Context(), isolated(func(s *sim.Scheduler) {
			sim.NewVar(s, "a", 0)
			sim.NewVar(s, "b", 0)
			sim.NewVar(s, "c1", 0)
			s.Interchangeable(names...)
		}), explore.Options{})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

// Each of these gets a wrong verdict if a cycle of the graph with symmetry is taken for a cycle of the program.
func TestSymmetryTellsNoCycleForAnother(t *testing.T) {
	names := []string{"ann", "bob"}
	other := map[string]string{"ann": "bob", "bob": "ann"}
	for want, setup := range map[string]func(*sim.Scheduler){
		// The token goes round for ever, and every step leads to an image of the state before.
		"it is an AtEnd property, and no run ends": func(s *sim.Scheduler) {
			token := sim.NewVar(s, "token", "")
			for _, name := range names {
				s.Rule(name, func() bool { return token.Get() != name }, func() { token.Set(name) })
			}
			s.AtEnd("never", func() bool { return token.Get() == "nobody" })
		},
		// One task always waits, but they take turns.
		"symmetry was not used: some task always waits": func(s *sim.Scheduler) {
			ids := sim.NewVar(s, "ids", map[string]sim.TaskID{})
			made := map[string]sim.TaskID{}
			for _, name := range names {
				made[name] = s.Spawn(name, func(t *sim.Task) {
					for {
						s.MakeRunnable(ids.Get()[other[name]])
						t.Checkpoint(nil)
						t.Suspend("its turn")
					}
				})
			}
			ids.Set(made)
		},
		"symmetry was not used: Eventually": func(s *sim.Scheduler) {
			done := sim.NewVar(s, "done", 0)
			for _, name := range names {
				s.Spawn(name, func(*sim.Task) { done.Set(done.Get() + 1) })
			}
			s.Eventually("both are done", func() bool { return done.Get() == 2 })
		},
	} {
		r := check(t, isolated(func(s *sim.Scheduler) { setup(s); s.Interchangeable(names...) }), explore.Options{})
		if got := strings.Join(strings.Fields(words(t, r)), " "); r.Verdict == "violated" || !strings.Contains(got, want) {
			t.Errorf("want %q: %s", want, got)
		}
	}
}

// Samples miss this failure, so it is the search with symmetry that finds the run. A check runs that again, live.
func TestAFailureFoundWithSymmetryIsARealRun(t *testing.T) {
	p := trio(func(s *sim.Scheduler, name string, counters map[string]sim.Var[int]) {
		countsTo(s, counters[name], 30)
		s.Always(name+" is never far ahead", func() bool {
			var others []int
			for _, other := range []string{"ann", "bob", "cy"} {
				if other != name {
					others = append(others, counters[other].Get())
				}
			}
			return counters[name].Get() != 29 || slices.Min(others) != 2 || slices.Max(others) != 17
		})
	})
	r := check(t, p, explore.Options{NoGraph: true, MaxStates: 6000}) // too few to find it without symmetry
	if r.Verdict != "violated" {
		t.Fatal(words(t, r))
	}
	again, err := explore.Replay(t.Context(), p, r.Failure.Schedule)
	if err != nil || again.Failure == nil || again.Failure.Message != r.Failure.Message {
		t.Errorf("the replay gives %+v, %v", again, err)
	}
}

// Each task "waits for a value from" its inbox, and that "a" is not the member.
func TestAMemberMayBeNamedLikeAWordOfTheSimulator(t *testing.T) {
	r := check(t, isolated(func(s *sim.Scheduler) {
		for _, name := range []string{"a", "b"} {
			inbox := sim.NewChan[int](s, name+"'s inbox", 0)
			s.SpawnDaemon(name, func(t *sim.Task) { inbox.Recv(t) })
		}
		s.Interchangeable("a", "b")
	}), explore.Options{NoGraph: true})
	if got := asJSON(t, r); r.Verdict != "proved" || !strings.Contains(got, `"symmetry":[["a","b"]]`) {
		t.Error(got)
	}
}
