package explore_test

import (
	"errors"
	"runtime"
	"slices"
	"testing"

	"go.uber.org/goleak"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/sim"
)

func TestAnErrorPastTheCutCountsForNothing(t *testing.T) {
	p := isolated(func(s *sim.Scheduler) {
		s.Spawn("main", func(t *sim.Task) {
			i := t.Choose(200)
			if t.Yield(); i == 150 {
				t.Choose(0)
			}
		})
	})
	const cut = 1 + 200 + 149
	for _, workers := range []int{1, 2, 7} {
		if got := search(t, p, explore.Options{Workers: workers, MaxStates: cut}).Summary.States; got != cut {
			t.Errorf("%d workers found %d states, want %d", workers, got, cut)
		}
	}
}

func TestGoexitLeavesNoGoroutine(t *testing.T) {
	for _, inTask := range []bool{true, false} {
		p := isolated(func(s *sim.Scheduler) {
			x := sim.NewVar(s, "x", 0)
			exit := func() {
				if x.Get() == 77 {
					runtime.Goexit()
				}
			}
			s.Spawn("chooser", func(t *sim.Task) { x.Set(t.Choose(200)) })
			s.SpawnDaemon("server", func(t *sim.Task) { t.Suspend("work") })
			if inTask {
				s.Spawn("quitter", func(*sim.Task) { exit() })
			} else {
				s.CallAfter(1, exit)
			}
		})
		for _, o := range []explore.Options{{}, {Seeds: 100_000}, {Seeds: 100_000, Live: true}} {
			o.Workers = 3
			if _, err := explore.Explore(t.Context(), p, o); !errors.Is(err, model.ErrGoexit) {
				t.Errorf("in a task: %v, %+v: got %v", inTask, o, err)
			}
		}
	}
	goleak.VerifyNone(t)
}

func TestAChoiceAmongABillionHeedsTheLimits(t *testing.T) {
	p := isolated(func(s *sim.Scheduler) {
		s.Spawn("main", func(t *sim.Task) { t.Choose(1e9) })
	})
	for _, noGraph := range []bool{true, false} {
		o := explore.Options{MaxStates: 100, NoGraph: noGraph}
		if explored, checked := search(t, p, o).Summary.Limit, check(t, p, o).Limit; explored != "max-states" || checked != explored {
			t.Errorf("the limits are %q and %q", explored, checked)
		}
	}
}

func TestReductionLosesNoneOfManyChoices(t *testing.T) {
	expectVerdict(t, isolated(func(s *sim.Scheduler) {
		s.Spawn("main", func(t *sim.Task) {
			i := t.Choose(4200)
			if t.Yield(); i == 0 {
				t.Failf("the first")
			}
		})
	}), explore.Options{NoGraph: true}, "violated")
}

func TestMovesDoNotDependOnTheStateExpandedBefore(t *testing.T) {
	m, err := isolated(func(s *sim.Scheduler) {
		s.Spawn("main", func(t *sim.Task) {
			for range []int{150, 3, 100, 140}[t.Choose(4)] {
				s.Spawn("child", func(*sim.Task) {})
			}
		})
	}).Open(model.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	newExpander := func() model.Expander {
		machine, _ := m.NewMachine()
		return machine.(model.Expander)
	}
	expand := func(e model.Expander, snapshot []uint32) *model.Transitions {
		found := &model.Transitions{Look: func() bool { return true }}
		if err := e.Expand(snapshot, model.AllMoves, found); err != nil {
			t.Fatal(err)
		}
		return found
	}
	used := newExpander()
	start, _ := used.Start()
	first := expand(used, start)
	for i := range first.List {
		next := used.Apply(nil, start, first.Delta(&first.List[i]))
		if got, want := expand(used, next).List, expand(newExpander(), next).List; !slices.Equal(got, want) {
			t.Errorf("choice %d: a used machine lists %d moves, and a new one %d or another order", i, len(got), len(want))
		}
	}
}
