package kernel

import (
	"errors"

	"github.com/ravel/ravel/internal/model"
)

// The extent of the cross-check.
const (
	crossCheckSeeds = 8
	crossCheckSteps = 1000
	crossCheckLoops = 32 // steps that return to a state of the same run
)

// crossCheck runs a few seeds live and memoised. They differ only if the program
// is not as isolated as it declares.
func crossCheck(live, memoised *machine) error {
	for seed := range uint64(crossCheckSeeds) {
		got, memoErr := observe(memoised, seed) // first, as it is the memo that tells sentinel errors apart
		want, err := observe(live, seed)
		if errors.Is(err, model.ErrClock) {
			return err
		} else if err != nil {
			return nil // the search will meet it, unless a violation comes first
		}
		if memoErr != nil {
			return memoErr
		}
		for i := range min(len(want), len(got)) {
			if want[i] != got[i] {
				return notIsolated(want[i].whoDiffers(got[i]))
			}
		}
	}
	return nil
}

// An observation holds the state after one step of a run, and the outcome if that step was the last.
type observation struct {
	actor string
	key   uint64
	point model.Point
}

func (a observation) whoDiffers(b observation) string {
	if a.key != b.key || a.point.Compare(b.point) == model.InStep {
		return a.actor
	}
	return "a guard, a property or the result function"
}

func observe(m *machine, seed uint64) ([]observation, error) {
	var random model.Random
	random.Seed(seed)
	run := model.Run{Machine: m}
	var seen []observation
	states := map[uint64]bool{}
	err := run.Reset()
	for ; err == nil; err = run.Step(random.Move(&run), &random) {
		step := observation{actor: "a CallAfter action", key: m.Key()}
		if m.last.actor != nil {
			step.actor = m.last.actor.String()
		}
		step.point, err = model.PointOf(m, run.Open() == 0)
		seen, states[m.state.ID] = append(seen, step), true
		if run.Open() == 0 || run.Steps == crossCheckSteps || len(seen)-len(states) == crossCheckLoops {
			break
		}
	}
	return seen, err
}
