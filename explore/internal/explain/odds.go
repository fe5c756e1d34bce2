package explain

import (
	"time"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A Failure is a counterexample, and what is known of the runs that fail like it.
type Failure struct {
	Space   *search.Space
	Found   *search.Counterexample
	Trapped map[uint64]bool // the ids of the states in which the same tasks are stuck, if any are
	// Endless returns what a run breaks by going on for ever, once it has seen some properties.
	Endless func(seen uint64) search.Violation
}

// Odds say how likely a failure is under random scheduling.
type Odds struct {
	Probability float64 `json:"probability"`
	Exact       bool    `json:"exact"`
	Seeds       int     `json:"seeds,omitempty"`

	Hits   int `json:"-"`
	Within int `json:"-"` // if not 0, some runs were stopped after this many steps
}

// SampleOdds runs seeds, and returns nil if they cannot be run.
// A run that is still waiting when it is stopped counts as caught in a loop.
func (c Failure) SampleOdds() *Odds {
	const costShare = 15 // a run that costs more than its steps counts for this share of its cost
	runner, limits, budgets := c.Space.Runner(), c.Space.Limits, c.Space.Budgets
	o, steps, maxSteps := new(Odds), 0, min(limits.MaxSteps, 200+10*len(c.Found.Choices))
	deadline := time.Now().Add(budgets.OddsTime)
	err := runner.EachSeed(search.Uniform(), table.Seeds{Count: uint64(budgets.OddsSeeds)}, maxSteps, func(end search.End) bool {
		if end.Outcome.Kind == model.Limit {
			o.Within, end.Broke = maxSteps, c.Endless(end.PropertiesSeen)
			if c.Trapped[runner.Run.Machine.State().ID] {
				end.Broke = c.Found.Violation
			}
		}
		if end.Broke == c.Found.Violation {
			o.Hits++
		}
		o.Seeds++
		steps += max(end.Steps, end.Cost/costShare)
		return steps < min(budgets.OddsSteps, limits.MaxStates) && time.Now().Before(deadline)
	})
	if err != nil || runner.Stopped() {
		return nil
	}
	o.Probability = table.Round(float64(o.Hits) / float64(o.Seeds))
	return o
}
