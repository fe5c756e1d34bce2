package explore

import (
	"context"

	"github.com/ravel/ravel/explore/internal/check"
	"github.com/ravel/ravel/explore/internal/search"
)

// Check looks for a schedule that fails, deadlocks or breaks one of the program's
// properties. Only an exhaustive search that meets no limit proves that there is none.
func Check(ctx context.Context, p Program, o Options) (*Report, error) {
	return inSession(ctx, p, o, func(s *search.Session) (*Report, error) {
		r, err := check.Check(s, check.Options{
			Mode: s.OwnMode(o.mode()), Sample: o.samplePlan(), KeepGraph: !o.NoGraph, NoReduce: o.NoReduce, Symbolic: o.Symbolic,
		})
		if err == nil {
			keepFailingRun(s, r)
		}
		return newReport(r, err)
	})
}

// keepFailingRun replaces a graph that stops short of the failure, which a sample
// may have found far deeper, with the graph of the failing run alone.
func keepFailingRun(s *search.Session, r *check.Result) {
	if r.Table == nil || r.Table.Mark != nil || r.Found == nil || r.Found.Violation.Kind == check.Unreachable {
		return
	}
	if again, err := check.Replay(s, r.Schedule); err == nil && again.Found != nil {
		r.Table = again.Table
	}
}

// Replay runs a schedule again. The verdict is "violated" if it still breaks
// something. Otherwise it is "inconclusive", and the report says at which step the
// program diverged from the schedule, or that the failure is gone.
func Replay(ctx context.Context, p Program, schedule *Schedule) (*Report, error) {
	return inSession(ctx, p, Options{Params: schedule.Params}, func(s *search.Session) (*Report, error) {
		return newReport(check.Replay(s, schedule.current()))
	})
}
