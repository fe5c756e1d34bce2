package sim_test

import (
	"fmt"
	"testing"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/internal/simtest"
)

// Package symbolic tests footprints further: with a wrong one, its counts would differ from enumeration.
func TestFootprints(t *testing.T) {
	machine, err := simtest.Open(t, simtest.Program(func(s *sim.Scheduler) {
		x, y := sim.NewVar(s, "x", 0), sim.NewVar(s, "y", 0)
		s.Spawn("parent", func(t *sim.Task) {
			t.Join(s.Spawn("child", func(t *sim.Task) { y.Set(y.Get() + t.Choose(2)) }))
			x.Set(1)
			t.Sleep(1)
		})
		s.Rule("once", func() bool { return x.Get() == 1 }, func() { x.Set(2) })
	})).NewMachine()
	if err != nil {
		t.Fatal(err)
	}
	// Slots are shown in the order of their first use: the parent, the child, y, x.
	letters, kinds := map[int32]string{}, []string{"reads", "done", "exists", "picks", "writes", "finishes", "wakes", "clock"}
	var steps []string
	for err = machine.Reset(); err == nil && machine.State().Moves > 0; {
		err = machine.Step(0, new(model.Odometer))
		var words []string
		for _, a := range machine.(model.Footprinter).Footprint(nil) {
			if a.Slot != 0 && letters[a.Slot] == "" {
				letters[a.Slot] = []string{":parent", ":child", ":y", ":x"}[len(letters)]
			}
			words = append(words, kinds[a.Kind]+letters[a.Slot])
		}
		steps = append(steps, fmt.Sprint(words))
	}
	equal(t, err, nil)
	equal(t, steps, []string{
		"[reads:parent exists:child done:child writes:child writes:parent]",
		"[reads:child reads:y picks writes:y writes:child finishes:child wakes:parent]",
		"[reads:parent writes:x clock writes:parent]",
		"[reads:x writes:x]",
		"[clock clock writes:parent]",
		"[reads:parent writes:parent finishes:parent]",
	})
}
