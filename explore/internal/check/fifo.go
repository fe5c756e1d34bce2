package check

import (
	"cmp"
	"slices"

	"github.com/ravel/ravel/explore/internal/search"
)

// What first-in-first-out order makes of a failure.
const (
	FIFOSame    = "same"
	FIFOOther   = "other"
	FIFONone    = "none"
	FIFOUnknown = "unknown"
)

// searchFIFO finds out whether the order in which the program really runs can reach a failure.
func searchFIFO(session *search.Session, failed *Result) string {
	o := Options{Mode: failed.Options.Mode, NoReduce: failed.Options.NoReduce, Delay: failed.Options.Delay}
	o.Mode.FIFO = true
	complete := false
	r, err := withChecker(session, o, func(c *checker) error {
		c.space.Limits.MaxStates = min(c.space.Limits.MaxStates, failed.States+2*c.space.Budgets.StatesAfterViolation)
		t, err := c.decide()
		complete = err == nil && t.Figures().Complete
		return err
	})
	switch broke := failed.Found.Violation; {
	case err != nil:
		return FIFOUnknown
	case r.Found != nil && (broke.IsLike(r.Found.Violation) || slices.ContainsFunc(r.Met, broke.IsLike)):
		return FIFOSame
	case r.Found != nil:
		return FIFOOther
	case complete:
		return FIFONone
	}
	return FIFOUnknown
}

// checkRealOrder follows a clean search of every order with one of the order in which
// the program really runs. That order alone may loop for ever, though others get out.
func checkRealOrder(session *search.Session, clean *Result) (*Result, error) {
	if why := session.StoppedBy(); why != "" {
		clean.Verdict, clean.Limit = Inconclusive, cmp.Or(clean.Limit, why)
		return clean, nil
	}
	o := clean.Options
	o.Mode.FIFO = true
	r, err := withChecker(session, o, func(c *checker) error {
		if clean.Limit != "" { // no proof depends on this search
			c.space.Limits.MaxStates = min(c.space.Limits.MaxStates, c.space.Budgets.FIFOLoopStates)
		}
		return c.check()
	})
	switch {
	case err != nil && session.StoppedBy() == "":
		return nil, err
	case err != nil:
		clean.Verdict, clean.Limit = Inconclusive, session.StoppedBy()
	case r.Found != nil:
		r.OnlyFIFO = clean.Limit == ""
		return r, nil
	case r.Limit != "" && clean.Limit == "":
		clean.Verdict, clean.Limit = Inconclusive, r.Limit
		clean.Caveats = append(clean.Caveats, "whether the program ends when its tasks run first in, first out, as they really do")
	}
	return clean, nil
}
