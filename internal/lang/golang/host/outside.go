package host

import (
	"fmt"
	"slices"

	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/lang/golang/narrate"
	"github.com/ravel/ravel/internal/planned"
)

// outsideTrials is how many schedules must fail before a test is taken to need a server outside the program.
const outsideTrials = 64

// unserved returns where the last run dialled an address at which the program had never listened, if the run failed.
func (r *runner) unserved() (where string, found bool) {
	at := slices.IndexFunc(r.run.Notes, func(n wire.Note) bool { return n.Kind == wire.DialledNobody })
	if at < 0 || r.run.End == wire.Returned || r.run.End == wire.Raced || r.run.End >= wire.Cut {
		return "", false
	}
	return narrate.Where(&r.run.Sites[r.run.Notes[at].Site]), true
}

// refuseOutsideServer returns an error if the last run failed after a dial that nobody answered, and
// so do all others that are tried. One that dials too early only in some schedules has a bug of its own.
func (r *runner) refuseOutsideServer(plan *planned.Plan) error {
	m := r.model
	where, found := r.unserved()
	if !found || m.servesItself.Load() {
		return nil
	}
	for seed := range uint64(outsideTrials) {
		trial := planned.Plan{
			Policy: planned.Priority, Seed: seed, Length: len(r.run.Steps),
			Horizon: unplannedSteps, MaxSteps: plan.MaxSteps + unplannedSteps,
		}
		if _, err := r.once(&trial, m.fresh.Load()); err != nil {
			return err
		}
		if _, found := r.unserved(); !found {
			m.servesItself.Store(true)
			_, err := r.once(plan, m.fresh.Load())
			return err
		}
	}
	if where != "" {
		where = ", at " + where
	}
	return fmt.Errorf("%s needs a server outside the program: it fails after it dials an address at which it does not listen%s", m.info.Name, where)
}
