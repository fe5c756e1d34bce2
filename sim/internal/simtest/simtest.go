// Package simtest finds the whole set of outcomes of a small program, for the
// tests of the simulator.
package simtest

import (
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/sim"
)

// Program makes an isolated program of a set-up.
func Program(setup func(*sim.Scheduler)) sim.Program {
	return sim.Program{Name: "test", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) { setup(s) }}
}

// Root returns a set-up with one task, whose result is that of the run.
func Root(body func(*sim.Task) any) func(*sim.Scheduler) {
	return func(s *sim.Scheduler) { sim.Start(s, "root", body) }
}

// Search explores a program exhaustively. The graph must be complete.
func Search(t testing.TB, p sim.Program, options explore.Options) graph.Summary {
	t.Helper()
	summary := summarise(t, p, options)
	if !summary.Complete {
		t.Fatalf("the search is not complete: %+v", summary)
	}
	return summary
}

func summarise(t testing.TB, p sim.Program, options explore.Options) graph.Summary {
	t.Helper()
	options.Workers, options.MaxStates = 1, 200_000
	result, err := explore.Explore(t.Context(), p, options)
	if err != nil {
		t.Fatal(err)
	}
	return result.Summary
}

// Outcomes returns the sorted outcomes of a search: the value of each run that
// returned, "deadlock", and "failed: " with each message.
func Outcomes(s graph.Summary) []string {
	var outcomes []string
	for _, o := range s.Outcomes {
		if o.Kind == string(model.Returned) {
			outcomes = append(outcomes, o.Value)
		} else {
			outcomes = append(outcomes, strings.TrimSuffix(o.Kind+": "+o.Value, ": "))
		}
	}
	slices.Sort(outcomes)
	return outcomes
}

// BothWays returns the outcomes of a program, whose graph must be the same live
// and memoised: the whole graph, or that of a sample if it has many schedules.
func BothWays(t testing.TB, p sim.Program, options explore.Options) []string {
	t.Helper()
	whole := Search(t, p, options)
	memoised, maxLive := whole, int64(100)
	if testing.Short() {
		maxLive = 10
	}
	if whole.Schedules == nil || whole.Schedules.Cmp(big.NewInt(maxLive)) > 0 {
		options.Seeds = uint64(maxLive)
		memoised = summarise(t, p, options)
	}
	options.Live = true
	live := summarise(t, p, options)
	if live.States != memoised.States || live.Transitions != memoised.Transitions || !slices.Equal(Outcomes(live), Outcomes(memoised)) {
		t.Errorf("live: %d states, %d transitions, %q\nmemoised: %d states, %d transitions, %q",
			live.States, live.Transitions, Outcomes(live), memoised.States, memoised.Transitions, Outcomes(memoised))
	}
	return Outcomes(whole)
}

// A Case is a set-up with its whole set of outcomes, which are separated by " | ".
type Case struct {
	Name      string
	Setup     func(*sim.Scheduler)
	Want      string
	FIFO      string // under fifo order, if that is to be checked exactly
	AnyTimers string // if it is not Want
}

// Run checks each case on both paths, under each order and kind of timer.
func Run(t *testing.T, cases []Case) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			p := Program(c.Setup)
			all := BothWays(t, p, explore.Options{})
			expect(t, "by default", all, c.Want)

			fifo := BothWays(t, p, explore.Options{FIFO: true})
			if c.FIFO != "" {
				expect(t, "under fifo", fifo, c.FIFO)
			}
			if slices.ContainsFunc(fifo, func(o string) bool { return !slices.Contains(all, o) }) {
				t.Errorf("the outcomes under fifo, %q, are not among %q", fifo, all)
			}

			if c.AnyTimers == "" {
				c.AnyTimers = c.Want
			}
			expect(t, "with any timers", BothWays(t, p, explore.Options{AnyTimers: true}), c.AnyTimers)
		})
	}
}

func expect(t *testing.T, when string, got []string, want string) {
	t.Helper()
	if !slices.Equal(got, slices.Sorted(strings.SplitSeq(want, " | "))) {
		t.Errorf("outcomes %s:\n got: %s\nwant: %s", when, strings.Join(got, " | "), want)
	}
}

// Steps returns the text of each step of a seeded run, as "name: text".
func Steps(t testing.TB, setup func(*sim.Scheduler), seed uint64) (steps []string) {
	t.Helper()
	m := Open(t, Program(setup))
	machine, err := m.NewMachine()
	if err != nil {
		t.Fatal(err)
	}
	var random model.Random
	random.Seed(seed)
	run := model.Run{Machine: machine}
	for err = run.Reset(); err == nil && run.Open() > 0; {
		err = run.Step(random.Move(&run), &random)
		step := machine.Describe()
		steps = append(steps, step.Name+": "+step.Text)
	}
	if err != nil {
		t.Fatal(err)
	}
	return steps
}

// Open opens a program under fifo order, until the test ends.
func Open(t testing.TB, p sim.Program) model.Model {
	t.Helper()
	m, err := p.Open(model.Settings{FIFO: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m
}

// Refuses checks that a program cannot be explored, for a reason that contains want.
func Refuses(t testing.TB, setup func(*sim.Scheduler), want string) {
	t.Helper()
	_, err := explore.Explore(t.Context(), Program(setup), explore.Options{Workers: 1})
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}
