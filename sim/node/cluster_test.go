package node_test

import (
	"testing"

	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/internal/simtest"
	"github.com/ravel/ravel/sim/node"
)

// pair is a cluster of two atomic nodes, which log each start.
func pair(budget int, downtime int64) func(*sim.Scheduler) {
	return logged(func(s *sim.Scheduler, log func(string)) {
		config := node.Config{Atomic: true, Downtime: downtime}
		a, b := node.Start(s, "a", config, func(*sim.Task) { log("a") }), node.Start(s, "b", config, func(*sim.Task) { log("b") })
		node.Crashes(s, sim.Risk{Budget: budget}, a, b)
	})
}

func TestOneBudgetForACluster(t *testing.T) {
	simtest.Run(t, []simtest.Case{
		{Name: "none", Setup: pair(0, 0), Want: ">ab"},
		{Name: "one in all", Setup: pair(1, 0), Want: ">ab | >aba | >abb"},
		{Name: "two in all", Setup: pair(2, 0), Want: ">ab | >aba | >abb | >abaa | >abab | >abba | >abbb"},
		{Name: "more than there are nodes", Setup: pair(3, node.Forever), Want: ">ab"},
	})
}
