package check

import (
	"cmp"
	"time"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// Stalls says how far the runs with a stall were searched.
type Stalls struct {
	Tried    bool
	Complete bool

	// These say why the search is not complete.
	Limit   table.Limit
	Limits  search.Limits
	Caveats []string
}

// Stall returns the length of the stall in a result's failing run, or 0.
func (r *Result) Stall() time.Duration {
	if r == nil || r.Found == nil {
		return 0
	}
	return r.Found.Violation.Stall
}

// searchStalls follows a search that has found nothing in the runs without a stall. It returns the
// result of a violation, if there is one. Otherwise it adds what it has learned to the clean result.
// If that is no proof, stalls are only sampled.
func searchStalls(session *search.Session, clean *Result) (violated *Result) {
	o := clean.Options
	o.Mode.MaxStall = model.AnyStall
	var excused *Result
	hasRun := false
	last, err := withChecker(session, o, func(c *checker) (err error) {
		c.space.Limits.MaxSteps = clean.Limits.MaxSteps
		if !c.space.Limits.StatesGiven {
			c.space.Limits.MaxStates = min(c.space.Limits.MaxStates, c.stallStates(clean))
		}
		if clean.Verdict != Proved && !o.Sampled() {
			c.result.Options.Sample.Seeds.Count = uint64(affordable(c.space, c.space.Budgets.StallSeeds))
		}
		excused, err = c.findShortestStall()
		hasRun = c.space.HasSampled() || c.result.States > 1
		return err
	})
	if excused != nil && (clean.Excused == nil || excused.Stall() <= clean.Excused.Stall()) {
		clean.Excused = excused
	}
	switch {
	case !hasRun && session.StoppedBy() != "" && (err != nil || last.Found == nil): // stalls were not even sampled
	case err != nil: // something that only a stall leads to cannot be explored, which leaves the runs without one as they are
		clean.Stalls = Stalls{Tried: true, Limit: session.StoppedBy(), Limits: clean.Limits}
		if clean.Stalls.Limit == "" {
			clean.Stalls.Caveats = []string{err.Error()}
		}
	case last.Found != nil:
		return last
	default:
		clean.Stalls = Stalls{Tried: true, Complete: last.isProof(), Limit: last.Limit, Limits: last.Limits, Caveats: last.Caveats}
		clean.Scope.assume(last.Scope.Assumes, last.Scope.risks)
	}
	return nil
}

// stallStates returns how many states the search of stalls may visit.
func (c *checker) stallStates(clean *Result) int {
	budgets := c.space.Budgets
	if c.space.Info.Plans {
		first, _ := c.space.Runner().PlaySeed(0, c.space.Limits.MaxSteps) // the search meets any error again
		costFactor := min(max(first.Cost/(budgets.CheapStep*(first.Steps+1)), 1), budgets.MaxCostFactor)
		return budgets.PlannedStallStates/costFactor + budgets.StallFactor*clean.States
	}
	return budgets.StallStates + budgets.StallFactor*clean.States
}

// findShortestStall searches until it has found a violation, or nothing. Each time that it finds an
// assertion which fails only after a long stall, it starts again, and excuses stalls that are as
// long. It returns the last of those, so that is the shortest if the final search is complete.
func (c *checker) findShortestStall() (excused *Result, err error) {
	empty, limits := *c.result, c.space.Limits
	wantsGraph := empty.Options.KeepGraph
	empty.Limits, empty.Options.KeepGraph = limits, false
	c.judge.longestStall = model.AnyStall
	for {
		*c.result, c.space.Limits = empty, limits
		_, err = c.decide()
		found := c.result.Found
		if err != nil && (found == nil || search.MustStartOver(err)) { // any other error must not hide a failure
			return excused, err
		}
		if found == nil || !found.Violation.IsExcusedBy(empty.Options.Delay) {
			break
		}
		c.explain(nil)
		excused = new(*c.result)
		c.judge.longestStall = found.Violation.Stall - 1
	}
	if c.result.Found != nil {
		c.result.Options.KeepGraph = wantsGraph
		return nil, c.concludeViolated()
	}
	if excused != nil && wantsGraph && !empty.Options.Sampled() && c.space.Session().StoppedBy() == "" {
		c.judge.longestStall = model.AnyStall
		excused.Table, excused.Found, err = c.pictureWith(excused.Found)
	}
	return excused, err
}

// keepAsSerious makes the judge excuse what is less serious than a violation, so that shrinking cannot lead there.
func (c *checker) keepAsSerious(broke search.Violation) {
	longest := c.result.Options.Delay
	if broke.IsExcusedBy(longest) {
		longest = broke.Stall
	}
	c.judge.longestStall = min(c.judge.longestStall, cmp.Or(longest, model.AnyStall))
}
