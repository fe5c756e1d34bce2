package host

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/lang/golang/host/process"
	"github.com/ravel/ravel/internal/lang/golang/narrate"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/planned"
)

// A runner runs plans so that each behaves as the first run of a new process. It
// reuses a process for as long as nothing speaks against that.
type runner struct {
	model   *Model
	process *process.Process
	served  int // runs by that process

	run      process.Run
	narrator *narrate.Narrator // nil while there is no run
	outcome  model.Outcome
	ended    bool // the run has no next step, whatever its last options
	cost     int
}

// What the parts of a run cost. Searches set their budgets in steps of programs that run within ravel.
const (
	stepCost    = 3
	runCost     = 40
	raceCost    = 1000
	stallCost   = 2000
	processCost = 10_000
)

// maxConfirmed is how many different failures are run again in a new process during
// a search. The one that is reported always is.
const maxConfirmed = 3

// maxServed is how many runs a process makes before it is replaced, as its resident
// memory grows by about a kilobyte with each.
const maxServed = 20_000

// topTest returns the name of a test's first task.
func topTest(name string) string {
	top, _, _ := strings.Cut(name, "/")
	if strings.Contains(top, "+") {
		return "go test"
	}
	return top
}

func (r *runner) play(plan *planned.Plan) error {
	m := r.model
	reused, err := r.once(plan, m.fresh.Load())
	if err == nil && !m.fresh.Load() && r.run.Work > 0 {
		err = r.verify(plan, reused)
	}
	if err == nil {
		err = r.refuseOutsideServer(plan)
	}
	if err == nil {
		err = r.learn()
	}
	if err != nil {
		return err
	}
	m.keepTrusted(r.run.Trusted)
	switch run := &r.run; {
	case run.End == wire.Refused:
		refusal := r.narrator.Refusal()
		r.narrator = nil
		return fmt.Errorf("%s %s", m.info.Name, refusal)
	case run.End == wire.Returned && run.Message.From != run.Message.To && len(plan.Prefix) == 0:
		return fmt.Errorf("%s: %w", m.info.Name, model.Skipped(run.String(run.Message)))
	case run.End == wire.Cut && len(run.Steps) > wire.LongRun:
		m.keep(&m.busy, r.narrator.Busy())
		m.keepLoops(r.narrator.Loops())
	case (run.End == wire.Stalled || run.End == wire.Lingered) && len(run.Steps) <= plan.MaxSteps:
		return r.confirmStall(*plan)
	}
	for _, note := range r.run.Notes {
		m.keep(&m.notes[note.Kind], narrate.Where(&r.run.Sites[note.Site]))
	}
	return nil
}

// once runs a plan, and reports whether the process had been used before.
func (r *runner) once(plan *planned.Plan, fresh bool) (reused bool, err error) {
	if plan.StallsAt = int(r.model.stallsAt.Load()); fresh {
		plan.Ahead = 0
	}
	for err = process.ErrMustRestart; errors.Is(err, process.ErrMustRestart); {
		if r.process != nil && (r.run.MustRestart || fresh && r.process.Used || r.served >= maxServed) {
			r.model.stop(r.process)
			r.process, r.served = nil, 0
		}
		if r.process == nil {
			if r.process, err = r.model.start(); err != nil {
				return false, err
			}
		}
		reused, r.served = r.process.Used, r.served+1
		err = r.process.Run(plan, &r.run)
	}
	if err != nil {
		r.run.MustRestart, r.narrator = true, nil
		return false, fmt.Errorf("%s: %w", r.model.info.Name, err)
	}
	r.narrator = narrate.New(&r.model.sources, r.model.narrated(), &r.run)
	r.outcome, r.ended, r.cost = r.narrator.Outcome(), r.run.End != wire.Asleep && (r.run.End != wire.Cut || len(r.run.Steps) <= plan.MaxSteps), runCost+stepCost*int(r.run.Work)
	if !reused {
		r.model.keepFailure(r.outcome)
	}
	r.cost += r.libraryCost()
	if r.run.Line != 0 {
		r.cost = runCost + stallCost // its steps depend on what was known
	} else if r.run.End == wire.Raced {
		r.cost += raceCost
	}
	if r.run.MustRestart || r.model.fresh.Load() {
		r.cost += processCost
	}
	return reused, nil
}

// A result is what two runs of one plan must agree on. Messages may hold what does not steer a program.
type result struct {
	state uint64
	end   wire.End
}

func (r *runner) result() result { return result{r.run.Steps[len(r.run.Steps)-1].State, r.run.End} }

// verify runs a plan again if there is reason to doubt that the process can be reused:
// after the very first run, after a new failure, or if a known prefix has led elsewhere.
func (r *runner) verify(plan *planned.Plan, reused bool) error {
	m, first := r.model, r.result()
	diverged := plan.From != 0 && (len(r.run.Steps) < len(plan.Prefix) || r.run.Steps[len(plan.Prefix)-1].State != plan.From)
	failed := r.run.End >= wire.Failed && r.run.End <= wire.Leaked && r.run.End != wire.Stalled
	m.mutex.Lock()
	compare := !m.compared && !r.run.MustRestart && r.run.End == wire.Returned
	confirm := reused && failed && !m.confirmed[r.outcome] && len(m.confirmed) < maxConfirmed
	if m.compared = m.compared || compare; confirm {
		m.confirmed[r.outcome] = true
	}
	m.mutex.Unlock()
	if !compare && !confirm && (!diverged || !reused) {
		return nil
	}
	again := *plan
	again.Ahead = 0
	if _, err := r.once(&again, reused); err != nil || r.result() == first {
		return err
	}
	m.fresh.Store(true)
	_, err := r.once(&again, true)
	return err
}

// confirmStall makes sure that a run which was cut back to the start of a stall also
// stalls when it is replayed to there. If not, it is only a run that was cut.
func (r *runner) confirmStall(plan planned.Plan) error {
	cost := r.cost
	plan.MaxSteps, plan.Ahead = len(r.run.Steps)-1, 0
	_, err := r.once(&plan, r.model.fresh.Load())
	if r.ended, r.cost = true, cost+r.cost; r.run.Line != 0 {
		r.model.stallsAt.Store(r.run.Line)
	}
	return err
}
