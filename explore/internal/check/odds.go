package check

import (
	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// Odds say how likely a failure is under random scheduling.
type Odds struct {
	Probability float64 `json:"probability"`
	Exact       bool    `json:"exact"`
	Seeds       int     `json:"seeds,omitempty"`

	Hits   int `json:"-"`
	Within int `json:"-"` // if not 0, some runs were stopped after this many steps
}

// The budget for estimating odds.
const (
	oddsSeeds     = 1000
	oddsSteps     = 20_000
	oddsCostShare = 15 // a run that costs more than its steps counts for this share of its cost
)

// sampleOdds runs seeds, and returns nil if they cannot be run.
// A run that is still waiting when it is stopped counts as caught in a loop.
func (c *checker) sampleOdds(found *search.Counterexample) *Odds {
	runner, limits := c.space.Runner(), c.space.Limits
	o, choose, maxSteps := new(Odds), search.Uniform(), min(limits.MaxSteps, 200+10*len(found.Choices))
	for steps := 0; o.Seeds < oddsSeeds && steps < min(oddsSteps, limits.MaxStates); o.Seeds++ {
		choose.Seed(uint64(o.Seeds))
		end, err := runner.Play(choose, maxSteps)
		if err != nil || runner.Stopped() {
			return nil
		}
		if steps += max(end.Steps, end.Cost/oddsCostShare); end.Outcome.Kind == model.Limit {
			o.Within, end.Broke = maxSteps, c.endlessRun(end.Held)
			if c.trapped[runner.Run.Machine.State().ID] {
				end.Broke = found.Violation
			}
		}
		if end.Broke == found.Violation {
			o.Hits++
		}
	}
	o.Probability = table.Round(float64(o.Hits) / float64(o.Seeds))
	return o
}

// endlessRun returns what a run breaks by going on for ever, when the given properties have held.
func (c *checker) endlessRun(held uint64) search.Violation {
	if c.space.Info.MustEnd {
		return endless()
	}
	return c.judge.Run(held)
}
