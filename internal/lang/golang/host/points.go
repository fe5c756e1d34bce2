package host

import (
	"slices"
	"strconv"

	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/model"
)

// pointsOf reads the scheduling points of a variation, or the details of a hash. Replays store points, so their numbers never change.
func pointsOf(learned string) wire.Points {
	points, _ := strconv.ParseUint(learned, 10, 8) // there are none at first
	return wire.Points(points)
}

// learn returns an error that restarts the search, if the last run needed scheduling points or details that it did not have.
// A run that has failed without the points stands, unless a task has spun in it: what would have ended the spin may be
// such a point. Without the details, states may have been merged that lead to different failures.
func (r *runner) learn() error {
	known := r.model.config.Points
	needed := known | r.run.Needs
	failed := r.outcome.Kind == model.Failed || r.outcome.Kind == model.Deadlock
	stands := failed && !slices.ContainsFunc(r.run.Notes, func(n wire.Note) bool { return n.Kind == wire.Spun })
	switch missing := needed &^ known; {
	case !r.model.learns:
	case missing&^wire.Details != 0 && !stands, missing&wire.Meetings != 0:
		return model.NewPointsError{Points: strconv.Itoa(int(needed &^ wire.Details))}
	case missing&wire.Details != 0:
		return model.NewDetailsError{Details: strconv.Itoa(int(needed & wire.Details))}
	}
	return nil
}
