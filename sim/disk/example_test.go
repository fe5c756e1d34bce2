package disk_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/disk"
)

// An exhaustive search finds every file that a crash can leave.
func Example() {
	program := sim.Program{Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
		d := disk.New(s, "disk", disk.Config{Files: map[string]string{"log": ""}})
		sim.Start(s, "writer", func(t *sim.Task) string {
			if err := errors.Join(d.Append(t, "log", []byte("a")), d.Append(t, "log", []byte("b"))); err != nil {
				t.Failf("%v", err)
			}
			d.Crash(t)
			return d.Files()["log"]
		})
	}}
	result, err := explore.Explore(context.Background(), program, explore.Options{})
	if err != nil {
		panic(err)
	}
	for _, outcome := range result.Summary.Outcomes {
		fmt.Printf("%q\n", outcome.Value)
	}
	// Output:
	// ""
	// "\x00b"
	// "a"
	// "ab"
}
