package sim

import (
	"cmp"
	"fmt"

	"github.com/ravel/ravel/internal/model"
)

// A Risk bounds one kind of fault. The zero Risk means that it never happens.
type Risk struct {
	Budget      int     // the most times that it happens in a run, in every kind of search
	Probability float64 // at each chance; it only weights sampling. 0 means 0.1
}

// A Hazard is one kind of fault, with what is left of its budget.
type Hazard struct {
	left        Var[int]
	probability float64
}

// NewHazard makes a hazard. Traces show the budget that is left as a Var of that
// name, unless it starts at 0. The caller should [Scheduler.Assume] the budget.
func NewHazard(in Scope, name string, risk Risk) Hazard {
	probability := cmp.Or(risk.Probability, 0.1)
	if risk.Budget < 0 || !(probability > 0 && probability < 1) {
		in.Scheduler().engine.Misuse(fmt.Sprintf("gives %q a budget of %d and a probability of %v: "+
			"a budget is 0 or more, and a probability lies between 0 and 1", name, risk.Budget, risk.Probability))
	}
	if risk.Budget == 0 {
		return Hazard{}
	}
	return Hazard{NewVar(in, name, risk.Budget), probability}
}

// Strikes chooses whether the fault happens now, if the budget allows it. It does
// not end the step. Shrinking prefers schedules with fewer faults.
func (h Hazard) Strikes(in Scope) bool {
	return h != Hazard{} && Abstract(in, func() bool {
		left := h.left.Get()
		struck := left > 0 && in.Scheduler().engine.Pick("Fault", "", model.Pick{Of: 2, Fault: h.probability}) == 1
		if struck {
			h.left.Set(left - 1)
		}
		return struck
	})
}
