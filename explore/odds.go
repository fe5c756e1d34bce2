package explore

import (
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// odds say how likely a failure is under random scheduling.
type odds struct {
	Probability float64 `json:"probability"`
	Exact       bool    `json:"exact"`
	Seeds       int     `json:"seeds,omitempty"`

	hits   int
	within int // if not 0, some runs were stopped after this many steps
}

// The budget for estimating odds.
const (
	oddsSeeds = 1000
	oddsSteps = 20_000
)

// sampleOdds runs seeds, and returns nil if they cannot be run.
// A run that is still waiting when it is stopped counts as caught in a loop.
func (s *search) sampleOdds(c *counterexample) *odds {
	r := s.firstRunner()
	o, choose, maxSteps := new(odds), uniform(), min(s.MaxSteps, 200+10*len(c.choices))
	for steps := 0; o.Seeds < oddsSeeds && steps < oddsSteps; o.Seeds++ {
		choose.Seed(uint64(o.Seeds))
		end, err := r.play(choose, maxSteps)
		if err != nil || s.stopped() {
			return nil
		}
		if steps += end.steps; end.outcome.Kind == model.Limit {
			o.within, end.broke = maxSteps, s.starved(end.held)
		}
		if end.broke == c.violation {
			o.hits++
		}
	}
	o.Probability = table.Round(float64(o.hits) / float64(o.Seeds))
	return o
}

// starved returns what a run breaks by going on for ever, when the given properties have held.
func (s *search) starved(held uint64) violation {
	if s.info.MustEnd {
		return endless()
	}
	return s.judge.unmet(model.Eventually, held)
}
