//go:build unix

package main

import (
	"context"
	"fmt"
	"iter"
	"math/rand/v2"
	"time"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/sim"
)

// The steps that each task takes, and that each measurement takes in all.
const (
	taskSteps = 20
	allSteps  = 4_000_000
)

func (b *bench) steps() {
	bare, live := nanoseconds(func() { bareRuns(10) }), sampledStep(10, false)
	atMost("a live step: times one of bare iter.Pull", live/bare, 3, "%.0f ns against %.0f ns", live, bare)
	manyBare, manyLive := nanoseconds(func() { bareRuns(10_000) }), sampledStep(10_000, false)
	atMost("a live step, 10,000 tasks: times 10 tasks", manyLive/live, 2, "%.0f ns; bare iter.Pull takes %.0f ns", manyLive, manyBare)
	few, many := sampledStep(10, true), sampledStep(10_000, true)
	atMost("a memoised step, 10,000 tasks: times 10 tasks", many/few, 2, "%.0f ns against %.0f ns", many, few)
	few, many = sleepersStep(100), sleepersStep(100_000)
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

// bareRuns schedules coroutines at random, with no simulator.
func bareRuns(tasks int) {
	for range allSteps / taskSteps / tasks {
		runnable := make([]func() (int, bool), tasks)
		for i := range runnable {
			runnable[i], _ = iter.Pull(func(yield func(int) bool) {
				for range taskSteps - 1 {
					yield(0)
				}
			})
		}
		for len(runnable) > 0 {
			i, last := rand.IntN(len(runnable)), len(runnable)-1
			if _, more := runnable[i](); !more {
				runnable[i], runnable = runnable[last], runnable[:last]
			}
		}
	}
}

// sampledStep times the same work as a sampled check, on one worker.
func sampledStep(tasks int, isolated bool) float64 {
	p := sim.Program{Isolated: isolated, Setup: func(s *sim.Scheduler, _ sim.Args) {
		for range tasks {
			s.Spawn("task", func(t *sim.Task) {
				for range taskSteps - 1 {
					t.Yield()
				}
			})
		}
	}}
	o := explore.Options{Seeds: uint64(allSteps / taskSteps / tasks), Workers: 1, MaxSteps: allSteps, NoGraph: true}
	if !isolated {
		return nanoseconds(func() { must(explore.Check(context.Background(), p, o)) })
	}
	// The memo is learnt once, however many seeds follow, so that cost is taken off.
	first := nanoseconds(func() { must(explore.Check(context.Background(), p, o)) })
	o.Seeds *= 4
	return (nanoseconds(func() { must(explore.Check(context.Background(), p, o)) }) - first) / 3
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
