package sim

import "github.com/ravel/ravel/internal/model"

// Choose returns a number from 0 to n-1. Sampling picks one uniformly, and an
// exhaustive search tries them all. It does not end the step.
//
// In the set-up it gives a program several initial states, which must all have the same properties.
func (s *Scheduler) Choose(n int) int {
	return int(s.engine.Pick("Choose", "chooses", model.Pick{Of: int64(n)}))
}

// Random returns a number from 0 to n-1, from the seed's stream. Up to 16 it is
// Choose. A wider draw is too wide to try every value, so a search that meets one
// is never complete.
func (s *Scheduler) Random(n int64) int64 {
	return s.engine.Pick("Random", "draws", model.Pick{Of: n, Wide: n > model.MaxChoices})
}
