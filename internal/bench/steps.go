//go:build unix

package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/programs"
	"github.com/ravel/ravel/sim"
)

// The steps that each task takes, and that each measurement takes in all.
const (
	taskSteps = 20
	allSteps  = 4_000_000
)

func (b *bench) steps() {
	bare, live := fibSteps()
	atMost("a live step of fib2: times one of bare iter.Pull", live/bare, 3, "%.0f ns against %.0f ns", live, bare)
	bare, live = bareStep(10), sampledStep(10)
	atMost("the same for 10 tasks that only yield", live/bare, 3, "%.0f ns against %.0f ns", live, bare)
	manyBare, manyLive := bareStep(10_000), sampledStep(10_000)
	atMost("the same for 10,000 tasks", manyLive/manyBare, 3, "%.0f ns against %.0f ns", manyLive, manyBare)
	atMost("a live step, 10,000 tasks: times 10 tasks", manyLive/live, 2, "bare iter.Pull: %.2f times", manyBare/bare)
	few, many := sleepersStep(100), sleepersStep(100_000)
	atMost("a step, 100,000 sleepers: times 100 (log n gives 2.5)", many/few, 2.5, "%.0f ns against %.0f ns", many, few)
}

// nanoseconds returns the best time for a step, in three runs of allSteps.
func nanoseconds(work func()) float64 {
	best := time.Hour
	for range 3 {
		start := time.Now()
		work()
		best = min(best, time.Since(start))
	}
	return float64(best) / allSteps
}

func bareStep(tasks int) float64 {
	return nanoseconds(func() {
		var b bare
		for range allSteps / taskSteps / tasks {
			b.yielders(tasks)
		}
	})
}

// fibSteps times fib2 at n=5, bare and live. Starting and awaiting tasks is most of its work.
func fibSteps() (bareStep, liveStep float64) {
	const runs = allSteps / 43 // steps in each
	fib2 := programs.All()[slices.IndexFunc(programs.All(), func(p sim.Program) bool { return p.Name == "fib2" })]
	o := explore.Options{Params: map[string]string{"n": "5"}, Seeds: runs, Workers: 1, NoGraph: true, Live: true}
	return nanoseconds(func() {
		var b bare
		for range runs {
			b.spawn(b.fib2(5))
			b.run()
		}
	}), nanoseconds(func() { must(explore.Check(context.Background(), fib2, o)) })
}

// sampledStep times the same work as a sampled check, on one worker.
func sampledStep(tasks int) float64 {
	p := sim.Program{Setup: func(s *sim.Scheduler, _ sim.Args) {
		for range tasks {
			s.Spawn("task", func(t *sim.Task) {
				for range taskSteps - 1 {
					t.Yield()
				}
			})
		}
	}}
	o := explore.Options{Seeds: uint64(allSteps / taskSteps / tasks), Workers: 1, MaxSteps: allSteps, NoGraph: true}
	return nanoseconds(func() { must(explore.Check(context.Background(), p, o)) })
}

func sleepersStep(tasks int) float64 {
	s := sim.New(0)
	defer s.Close()
	for i := range tasks {
		s.Spawn(fmt.Sprint("sleeper", i), func(t *sim.Task) {
			for {
				t.Sleep(1 + s.Random(1_000_000))
			}
		})
	}
	must(s.RunUntilQuiescent(int64(tasks), sim.NoLimit))
	const steps = allSteps / 10
	return 10 * nanoseconds(func() { must(s.RunUntilQuiescent(steps, sim.NoLimit)) })
}
