package python

import (
	"time"

	"github.com/ravel/ravel/internal/model"
)

// Tuned is a program with the settings that users cannot change.
type Tuned struct {
	Program
	Unmerged bool
	Patience time.Duration
}

func (t Tuned) Open(settings model.Settings) (model.Model, error) {
	return t.open(settings, options{Merge: !t.Unmerged}, t.Patience)
}
