package host

import (
	"maps"
	"slices"

	"github.com/ravel/ravel/internal/lang/golang/narrate"
	"github.com/ravel/ravel/internal/model"
)

// keepLoops remembers the loops of a run that was cut. It keeps the largest estimate for each, so that the order of runs
// does not matter.
func (m *Model) keepLoops(loops []narrate.Loop) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.loops == nil {
		m.loops = map[string]narrate.Loop{}
	}
	for _, loop := range loops {
		loop.Steps = max(loop.Steps, m.loops[loop.Where].Steps)
		m.loops[loop.Where] = loop
	}
}

// keepFailure remembers a failure of the first run of a process. Such a run is as good as a real one, so there can be
// no proof after it, even if it has changed something outside the process and never fails again.
func (m *Model) keepFailure(outcome model.Outcome) {
	timing := outcome.Stall != 0 || m.config.AnyTimers
	if outcome.Kind == model.Failed && !timing {
		m.keep(&m.failure, outcome.Value)
	}
}

// unfinishedRuns returns the notes that come from runs which have failed or were cut. The caller holds the mutex.
func (m *Model) unfinishedRuns() []model.Note {
	notes := model.Notes(model.StepAdvice, narrate.StepAdvice(slices.Collect(maps.Values(m.loops)))...)
	if m.failure != nil {
		text := "a run that failed, but not when it was repeated, so something outside the program has changed: " + *m.failure
		notes = append(notes, model.Note{Kind: model.Caveat, Text: text})
	}
	return notes
}
