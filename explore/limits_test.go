package explore_test

import (
	"context"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/sim"
)

// Closing a level runs the properties of each state in it, and must heed a stop too.
func TestAStopEndsTheClosingOfALevel(t *testing.T) {
	const width = 20_000
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var looked, seen atomic.Int64
	p := isolated(func(s *sim.Scheduler) {
		x := sim.NewVar(s, "x", -1)
		s.Spawn("main", func(t *sim.Task) { x.Set(t.Choose(width)); t.Yield() })
		s.Always("counted", func() bool {
			if x.Get() >= 0 && looked.Add(1) == 100 {
				cancel()
				for polls := seen.Load(); seen.Load() < polls+2; { // until the search has had to notice
					runtime.Gosched()
				}
			}
			return true
		})
	})
	o := explore.Options{MaxSteps: 1, Workers: 1, NoGraph: true, NoReduce: true, Progress: func(explore.Progress) { seen.Add(1) }}
	r, err := explore.Check(ctx, p, o)
	if err != nil || r.Verdict != "inconclusive" || r.States != width+1 || looked.Load() > width/4 {
		t.Errorf("looked at %d states, and got %+v, %v", looked.Load(), r, err)
	}
}

// A countingProgram notes how it is opened.
type countingProgram struct {
	explore.Program
	opened []model.Settings
}

func (p *countingProgram) Open(s model.Settings) (model.Model, error) {
	p.opened = append(p.opened, s)
	return p.Program.Open(s)
}

func TestACheckRemembersTheClock(t *testing.T) {
	p := &countingProgram{Program: isolated(func(s *sim.Scheduler) {
		s.Spawn("main", func(t *sim.Task) { t.Sleep(1); t.Failf("at %d", s.Now()) })
	})}
	check(t, p, explore.Options{})
	if len(p.opened) != 3 || p.opened[0].Clocked || !p.opened[1].Clocked || !p.opened[2].Clocked {
		t.Errorf("opened with %+v", p.opened)
	}
}

// Growth hints, odds and shrinking run the program too.
func TestMaxStatesBoundsWhatFollowsTheSearch(t *testing.T) {
	for _, fails := range []bool{false, true} {
		steps := 0
		p := ordinary(func(s *sim.Scheduler) {
			for range 3 {
				s.Spawn("worker", func(t *sim.Task) {
					for range 200 {
						steps++
						t.Yield()
					}
					if fails {
						t.Failf("late")
					}
				})
			}
		})
		o := explore.Options{MaxStates: 5, NoGraph: true}
		if fails {
			o.Seeds = 1
		}
		if r := check(t, p, o); steps > 5000 || !fails && steps > 700 || (r.Failure != nil) != fails {
			t.Errorf("took %d steps for\n%s", steps, words(t, r))
		}
	}
}
