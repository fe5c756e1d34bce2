package check

import (
	"cmp"
	"errors"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/inputs"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// Check looks for a schedule that breaks something. It first searches the runs without a stall,
// under fixed values. If those are clean it goes on to real runs, other values and stalls.
func Check(session *search.Session, o Options) (*Result, error) {
	r, err := findSaved(session, o)
	if r == nil && err == nil {
		r, err = findViolation(session, o)
	}
	for err == nil && r.Found == nil && r.hasTooFewPoints(session) && session.StoppedBy() == "" {
		r, err = findViolation(session, o)
	}
	if err != nil {
		return nil, err
	}
	if r.Found == nil {
		return r, r.concludeClean(session)
	}
	if err := r.confirm(session); err != nil {
		return nil, err
	}
	undecided := &Result{
		Info: r.Info, Options: r.Options, Limits: r.Limits, Verdict: Inconclusive, Table: r.Table,
		States: r.States, Transitions: r.Transitions, Schedules: r.Schedules, Reduced: r.Reduced, Seeds: r.Seeds,
	}
	if r.onlyFailsInSimulation() {
		undecided.Real, undecided.Excused = r.Real, r
		return undecided, nil
	}
	if why := session.StoppedBy(); why != "" && r.needsARealRun() {
		undecided.Limit = why
		undecided.Caveats = []string{"a run that fails after time was made to pass in a busy loop, as no real run could confirm it: " +
			r.Found.Violation.Message}
		return undecided, nil
	}
	if r.hasOwnOrder() {
		r.UnderFIFO = underFIFO(session, r)
	}
	return r, nil
}

// errFoundMidway ends a search that was interrupted for samples, when they have found a violation.
var errFoundMidway = errors.New("a sample has found a violation")

func findViolation(session *search.Session, o Options) (*Result, error) {
	var midway *Result
	r, err := withChecker(session, o, func(c *checker) error {
		if o.Symbolic {
			return c.checkSymbolically()
		}
		// A search that runs out of time would leave none for stalls and variations.
		c.space.Midway = func() (err error) {
			c.result.observed = c.space.Observe()
			midway, err = lookFurther(session, c.result)
			if midway != nil {
				return errFoundMidway
			}
			return err
		}
		return c.checkAndRunForReal()
	})
	if errors.Is(err, errFoundMidway) {
		return midway, nil
	}
	if err == nil && r.Found == nil && r.mayLoop && r.Info.FIFORuntime != "" && !o.Mode.FIFO && !o.Sampled() {
		r, err = checkRealOrder(session, r)
	}
	if err != nil || r.Found != nil {
		return r, err
	}
	violated, err := lookFurther(session, r)
	return cmp.Or(violated, r), err
}

func (c *checker) checkAndRunForReal() error {
	if err := c.check(); err != nil {
		return err
	}
	r := c.result
	r.observed = c.space.Observe()
	if r.Verdict == Proved || r.Found != nil && r.alwaysFails() {
		r.Real = c.runForReal()
	}
	return nil
}

// lookFurther tries what a clean search has left out. It returns the result of a violation, if there is one.
func lookFurther(session *search.Session, clean *Result) (*Result, error) {
	violated, err := sampleVariations(session, clean, clean.observed.Uses)
	if err == nil && violated == nil && clean.MayStall() && session.StoppedBy() == "" {
		violated = searchStalls(session, clean)
	}
	if violated != nil && !clean.Options.Sampled() { // any seeds were part of an exhaustive search
		violated.Options.Sample, violated.Seeds = clean.Options.Sample, table.Seeds{}
		violated.States = max(violated.States, clean.States, len(violated.Found.Choices)+1)
	}
	return violated, err
}

// MayStall reports whether a stall could lead to anything new.
func (r *Result) MayStall() bool {
	return r.Info.Stalls && r.observed.MayStall && !r.Options.Mode.AnyTimers
}

// concludeClean gives the verdict for a result that has no violation.
func (r *Result) concludeClean(session *search.Session) error {
	if r.Excused != nil {
		r.Excused.Table = cmp.Or(r.Excused.Table, r.Table) // unless that has the failing run, confirm replaces it
		if err := r.Excused.confirm(session); err != nil {
			return err
		}
		r.Table = r.Excused.Table
	}
	if r.Verdict != Proved {
		return nil
	}
	if r.observed.Uses&model.VariedDate != 0 {
		inputs.From(session.Context()).Add(inputs.Date, "")
	}
	switch stopped := session.StoppedBy(); {
	case r.ContradictsSearch():
		r.Verdict = Inconclusive
	case r.hasTooFewPoints(session): // and no time was left to search again
		r.Verdict, r.Limit = Inconclusive, stopped
	case stopped == table.Interrupt && !r.Stalls.Complete, stopped != "" && r.isCutBeforeStalls():
		r.Verdict, r.Limit = Inconclusive, stopped
	case r.Excused != nil, r.MayStall() && !r.Stalls.Complete:
		r.Verdict = Timed
		if !r.Stalls.Complete {
			r.Stalls.Limit = cmp.Or(r.Stalls.Limit, stopped) // only the sample in the middle of the search was taken
		}
	}
	return nil
}

// hasTooFewPoints reports whether a later phase has learned of scheduling points that the search did not have.
func (r *Result) hasTooFewPoints(session *search.Session) bool {
	return r.Options.Mode.Variation.Points != session.Points()
}

// isCutBeforeStalls reports whether a stopped check may have left out variations, or has not even sampled stalls.
func (r *Result) isCutBeforeStalls() bool {
	return !r.Stalls.Tried && (r.MayStall() || r.observed.Uses&^model.VariedDate != 0)
}
