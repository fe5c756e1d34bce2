package check

import (
	"cmp"
	"time"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/explore/internal/token"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// This file looks for a recorded failure in a program that may have been edited since.

// A Further says what a replay has searched, once the recorded schedule itself had not failed.
type Further struct {
	LongerStall time.Duration // the recorded schedule still fails, but only with this much longer stall
	Nearby      int           // how many schedules near it were run
	Whole       *Result       // the result of a check of all schedules, if one was made
}

// Replay runs a schedule again. That it does not fail may only mean that an edit has moved the
// failure, also if every step fits. So Replay then searches near it, and then checks the whole program for a while.
func Replay(session *search.Session, schedule *token.Schedule, delay time.Duration) (*Result, error) {
	o := Options{Mode: search.Mode{FIFO: schedule.FIFO, AnyTimers: schedule.AnyTimers}, KeepGraph: true, Delay: delay}
	if schedule.Kind == Unreachable {
		return Check(session, o) // no one run shows that something never happens
	}
	o.KeepGraph, o.Delay, o.Mode.Variation = false, longestStall(schedule, delay), schedule.Variation
	r, err := replay(session, schedule)
	if err != nil || r.Limit != "" || r.Found != nil && !r.Found.Violation.IsExcusedBy(o.Delay) {
		return r, err
	}
	r.Further = &Further{LongerStall: r.Stall()}
	r.Verdict, r.Found, r.Schedule = Inconclusive, nil, nil
	failed, err := r.searchFurther(session, o)
	if err != nil || failed == nil {
		return r, err
	}
	failed.Replayed, failed.Divergence, failed.Further = schedule, r.Divergence, r.Further
	return failed, nil
}

// longestStall returns the longest stall after which a failed assertion still counts as a recorded failure.
// A much longer one than the schedule had is a sign of a repair, such as a longer timeout.
func longestStall(schedule *token.Schedule, delay time.Duration) time.Duration {
	if schedule.Stalls && schedule.Kind == Failed && schedule.Version < token.StallVersion {
		return model.AnyStall // its length is not known
	}
	return max(delay, 2*min(schedule.AssertionStall, model.AnyStall/2))
}

// searchFurther returns the result of a violation, if there is one.
func (r *Result) searchFurther(session *search.Session, o Options) (*Result, error) {
	near, err := searchNear(session, o, r.Replayed, 0)
	if err != nil {
		return nil, err
	}
	r.Further.Nearby = near.nearbyRuns
	if near.Found != nil {
		near.Options.KeepGraph = true // of its run
		return near, near.confirm(session)
	}
	if r.Limit = session.StoppedBy(); r.Limit != "" {
		return nil, nil
	}

	defer session.StopWithin(search.DefaultBudgets().ReplayCheckTime)()
	o.Mode = session.OwnMode(o.Mode)
	whole, err := Check(session, o)
	if session.StoppedBy() == table.Interrupt {
		r.Limit = table.Interrupt
	}
	if err != nil && session.StoppedBy() != "" {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	r.Further.Whole = whole
	if whole.Verdict != Violated {
		return nil, nil
	}
	whole.Options.KeepGraph = true
	return whole, whole.confirm(session)
}

// searchNear searches near a schedule, under its own mode. A failure is explained as any other is.
func searchNear(session *search.Session, o Options, schedule *token.Schedule, limit time.Duration) (*Result, error) {
	mode := replayOptions(schedule).Mode
	mode.Lines, mode.Recorded, mode.Live = false, false, o.Mode.Live
	mode.FIFO = mode.FIFO || o.Mode.FIFO
	mode.Variation.Date = cmp.Or(mode.Variation.Date, o.Mode.Variation.Date)
	o.Mode, o.Sample = mode, search.SamplePlan{}
	forgetPoints := session.StartFromPoints(schedule.Variation.Points)
	r, err := withChecker(session, o, func(c *checker) error {
		return c.searchNear(search.NearbyPlan{
			Choices: schedule.Choices, Marks: schedule.Marks, MarkOf: schedule.MarkOf, Kind: schedule.Kind, Time: limit,
		})
	})
	if err != nil || r.Found == nil {
		forgetPoints()
	}
	return r, err
}

func (c *checker) searchNear(plan search.NearbyPlan) error {
	r := c.result
	near, err := c.space.SearchNear(plan)
	r.nearbyRuns = near.Runs
	if err != nil || near.Found == nil {
		return err
	}
	r.Found, r.States = near.Found, len(near.Found.Choices)+1
	if !near.Exact {
		if shrunk := c.shrink(near.Found); shrunk.Violation.Kind == near.Found.Violation.Kind {
			r.Found = shrunk
		}
		r.Shortest, r.Unshrunk = false, 0
	}
	if err := c.concludeViolated(); err != nil {
		return err
	}
	if r.alwaysFails() {
		r.Real = c.runForReal()
	}
	return nil
}

// findSaved tries the schedules that a check is to try first, and those near them.
// It returns the result of a violation, if there is one.
func findSaved(session *search.Session, o Options) (*Result, error) {
	share := time.Duration(search.DefaultBudgets().SavedShare * max(len(o.Saved), 1))
	for _, schedule := range o.Saved {
		r, err := trySaved(session, o, schedule, session.Timeout()/share)
		switch {
		case session.StoppedBy() != "" && (err != nil || r.Found == nil):
			return nil, nil
		case err != nil:
			return nil, err
		case r.Found != nil:
			r.Saved, r.Replayed, r.Divergence = schedule, nil, ""
			return r, nil
		}
	}
	return nil, nil
}

func trySaved(session *search.Session, o Options, schedule *token.Schedule, limit time.Duration) (*Result, error) {
	if schedule.Loop > 0 && (schedule.FIFO || !o.Mode.FIFO) { // only a replay judges a loop
		r, err := replay(session, schedule)
		if err != nil || r.Found != nil && !r.Found.Violation.IsExcusedBy(o.Delay) {
			return r, err
		}
	}
	return searchNear(session, o, schedule, limit)
}
