package sim_test

import (
	"io/fs"
	"testing"

	"github.com/ravel/ravel/sim"
)

func TestAnyPanicFailsTheRunInTheSameWords(t *testing.T) {
	type job struct{ done chan int }
	loop := map[string]any{}
	loop["self"] = loop
	for want, reason := range map[string]any{
		"panic: <nil>":                                   (*fs.PathError)(nil), // its Unwrap panics
		"panic: a value of type sim_test.job":            job{make(chan int)},  // fmt prints an address
		"panic: a value of type map[string]interface {}": loop,                 // fmt overflows the stack
	} {
		t.Run(want, func(t *testing.T) {
			inTask, inAction := newScheduler(t, 0), newScheduler(t, 0)
			inTask.Spawn("a", func(*sim.Task) { panic(reason) })
			inAction.CallAfter(1, func() { panic(reason) })
			equal(t, []string{runAll(t, inTask).Value, runAll(t, inAction).Value}, []string{want, want})
		})
	}
}
