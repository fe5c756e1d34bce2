package check

import (
	"context"
	"errors"
	"time"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/secret"
)

// RealRuns says how the program fared with the scheduler and the virtual clock off.
// They catch what the model of its language has missed.
type RealRuns struct {
	Passed  bool           // some run has ended, and none has failed
	Failure *model.Outcome // of the run that failed
	Took    time.Duration  // how long the failed run took
	TooSlow time.Duration  // if set, no run could end within this time
	Err     error          // why no real run could be made
}

// runForReal makes a few real runs, if the program can.
func (c *checker) runForReal() (runs RealRuns) {
	session, run := c.space.Session(), c.space.Info.RunForReal
	if run == nil {
		return runs
	}
	if why := session.StoppedBy(); why != "" {
		return RealRuns{Err: errors.New("the check was ended by " + why.Words())}
	}
	budgets := c.space.Budgets
	allowed := budgets.RealTime
	if timeout := session.Timeout(); timeout > 0 {
		allowed = min(allowed, (timeout / time.Duration(budgets.RealShare)).Round(time.Millisecond))
	}
	// A run that has waited for a finalizer, or for a busy loop, says nothing of how long a real one takes.
	mayBeQuicker := c.result.Found != nil && (c.result.observed.Finalizes || c.result.SlowsLoops())
	if !mayBeQuicker && c.virtualTime() >= allowed {
		return RealRuns{TooSlow: allowed}
	}
	ctx, cancel := context.WithTimeout(session.Context(), allowed)
	defer cancel()
	first := time.Now()
	for number := 0; number < budgets.RealRuns && time.Since(first) < budgets.RealRepeatTime; number++ {
		start := time.Now()
		outcome, err := run(ctx, number)
		outcome.Value, err = secret.Mask(outcome.Value), secret.MaskError(err)
		switch cut := ctx.Err() != nil || outcome.Kind == model.Limit; {
		case runs.Passed && (cut || err != nil):
			return runs
		case cut:
			return RealRuns{TooSlow: allowed}
		case err != nil:
			return RealRuns{Err: err}
		case outcome.Kind != model.Returned:
			return RealRuns{Failure: &outcome, Took: time.Since(start)}
		}
		runs.Passed = true
	}
	return runs
}

// virtualTime returns how long the run of the first seed would sleep in real time.
func (c *checker) virtualTime() time.Duration {
	runner := c.space.Runner()
	if _, err := runner.PlaySeed(0, c.space.Limits.MaxSteps); err != nil || runner.Stopped() {
		return 0
	}
	machine := runner.Run.Machine
	end := machine.Now()
	if machine.Reset() != nil {
		return 0
	}
	return time.Duration(end-machine.Now()) * c.space.Info.Tick
}

// ContradictsSearch reports whether a real run has failed as no schedule does.
// A failure that needs a stall explains one only if that lasted as long.
func (r *Result) ContradictsSearch() bool {
	return r.Real.Failure != nil && (r.Excused == nil || r.Real.Took < r.Excused.Stall())
}

// alwaysFails reports whether no schedule is known to pass, though the language's own runner would see the failure.
func (r *Result) alwaysFails() bool {
	broke := r.Found.Violation
	if broke.Cause == model.Leak || broke.Cause == model.Race || broke.Unseen {
		return false
	}
	if r.LastChance != nil {
		return r.LastChance.Step == 0
	}
	return r.Odds != nil && r.Odds.Probability == 1
}

// onlyFailsInSimulation reports whether every schedule fails an assertion while real runs pass, and the simulation
// explains that: in it, computing takes no time, busy loops are slow, and allocating starts no collection of garbage.
func (r *Result) onlyFailsInSimulation() bool {
	return r.Real.Passed && r.Found.Violation.IsAssertion() && (r.ReadsClock() || r.SlowsLoops() || r.observed.Finalizes)
}

// needsARealRun reports whether only a real run, which was not made, could tell a failure from the effect of a slow loop.
func (r *Result) needsARealRun() bool {
	mayAlwaysFail := r.Odds == nil && r.LastChance == nil || r.alwaysFails()
	return r.SlowsLoops() && r.Found.Violation.IsAssertion() && r.Stall() == 0 && r.Real.Failure == nil && mayAlwaysFail
}

// SlowsLoops reports whether time was made to pass during a busy loop in some run.
func (r *Result) SlowsLoops() bool { return r.observed.SlowsLoops }

// ReadsClock reports whether the program's own code has read the clock in some run.
func (r *Result) ReadsClock() bool { return r.observed.Uses&model.VariedPhase != 0 }
