package check

import (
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
	o := Options{Mode: failed.Options.Mode, NoReduce: failed.Options.NoReduce}
	o.Mode.FIFO = true
	complete := false
	r, err := withChecker(session, o, func(c *checker) error {
		c.space.Limits.MaxStates = min(c.space.Limits.MaxStates, failed.States+2*search.StatesAfterViolation)
		t, err := c.decide()
		complete = err == nil && t.Figures().Complete
		return err
	})
	switch broke := failed.Found.Violation; {
	case err != nil:
		return FIFOUnknown
	case r.Found != nil && (r.Found.Violation == broke || slices.Contains(r.Met, broke)):
		return FIFOSame
	case r.Found != nil:
		return FIFOOther
	case complete:
		return FIFONone
	}
	return FIFOUnknown
}
