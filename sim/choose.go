package sim

import (
	"fmt"

	"github.com/ravel/ravel/internal/model"
)

// Choose returns a number from 0 to n-1. Sampling picks one uniformly, and an
// exhaustive search tries them all. It does not end the step.
func (s *Scheduler) Choose(n int) int {
	return int(s.engine.Pick("Choose", "chooses", model.Pick{Of: int64(n)}))
}

// Random returns a number from 0 to n-1, from the seed's stream. Up to 16 it is
// Choose. A wider draw is too wide to try every value, so a search that meets one
// is never complete.
func (s *Scheduler) Random(n int64) int64 {
	return s.engine.Pick("Random", "draws", model.Pick{Of: n, Wide: n > model.MaxChoices})
}

// Fault chooses whether something goes wrong. The probability, which lies
// strictly between 0 and 1, weights sampling; an exhaustive search tries both
// answers. Shrinking prefers schedules with fewer faults.
func (s *Scheduler) Fault(probability float64) bool {
	if !(probability > 0 && probability < 1) {
		s.engine.Misuse(fmt.Sprintf("gives a fault the probability %v, which is not strictly between 0 and 1", probability))
	}
	return s.engine.Pick("Fault", "", model.Pick{Of: 2, Fault: probability}) == 1
}
