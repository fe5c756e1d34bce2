package python

import (
	"time"

	"github.com/ravel/ravel/internal/model"
)

// Tuned is a program with the settings that users cannot change.
type Tuned struct {
	Program
	Unmerged   bool
	SwitchesIn string // threads stop at every instruction of the functions whose names start so
	Patience   time.Duration
}

func (t Tuned) Open(settings model.Settings) (model.Model, error) {
	return t.open(settings, options{Merge: !t.Unmerged, SwitchesIn: t.SwitchesIn}, t.Patience)
}
