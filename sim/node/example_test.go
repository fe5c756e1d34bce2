package node_test

import (
	"fmt"

	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/node"
)

func Example() {
	s := sim.New(0)
	defer s.Close()
	counter := node.Start(s, "counter", node.Config{Downtime: 100}, func(t *sim.Task) {
		for count := range 3 {
			fmt.Println(count, "at", s.Now())
			t.Sleep(10)
		}
	})
	s.CallAfter(15, func() { counter.Crash(s) })
	if _, err := s.RunUntilQuiescent(sim.NoLimit, sim.NoLimit); err != nil {
		panic(err)
	}
	// Output:
	// 0 at 0
	// 1 at 10
	// 0 at 115
	// 1 at 125
	// 2 at 135
}
