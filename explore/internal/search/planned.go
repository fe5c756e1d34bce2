package search

import (
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/planned"
)

// A plannable strategy can tell a [model.Planner] in advance what it will do.
type plannable interface {
	// plan also reports whether the strategy is to give way to the plan's own policy.
	plan() (plan planned.Plan, giveWay bool)
}

type uniform struct {
	model.Random
	seed uint64
}

func (u *uniform) Seed(seed uint64) { u.Random.Seed(seed); u.seed = seed }

func (u *uniform) plan() (planned.Plan, bool) {
	return planned.Plan{Policy: planned.Uniform, Seed: u.seed}, false
}

func (p *pct) plan() (planned.Plan, bool) {
	return planned.Plan{Policy: planned.Priority, Seed: p.seed, Length: p.lengths.Priority, Horizon: p.lengths.Most}, true
}

func (r *Replayer) plan() (planned.Plan, bool) {
	return planned.Plan{Prefix: model.Prefix(r.Choices)}, false
}

func (r *LenientReplayer) plan() (planned.Plan, bool) {
	plan, _ := r.Replayer.plan()
	return plan, true
}

// asPlanned is the strategy that makes the choices of a planner's run.
type asPlanned struct{ model.Planner }

func (a asPlanned) Move(*model.Run) int { return a.Planned() }

// announce tells a planner what a strategy will do, and returns the strategy to play.
func (r *Runner) announce(choose Strategy, maxSteps int) (Strategy, error) {
	strategy, ok := choose.(plannable)
	if !r.space.Info.Plans || !ok {
		return choose, nil
	}
	planner := r.Run.Machine.(model.Planner)
	plan, giveWay := strategy.plan()
	plan.MaxSteps, plan.Ahead = maxSteps, r.ahead
	// A planner knows best where a sampled stall is worth taking.
	if giveWay || plan.Policy == planned.Uniform && r.space.Mode.MaxStall > 0 {
		choose = asPlanned{planner}
	}
	_, _, err := planner.Plan(&plan)
	return choose, err
}

// cost returns about how long the last run took, in the time of one step.
func (r *Runner) cost() int {
	if r.space.Info.Plans {
		return r.Run.Machine.(model.Planner).Cost()
	}
	return r.Run.Steps
}
