package cmd_test

import (
	"github.com/ravel/ravel/cmd"
	"github.com/ravel/ravel/sim"
)

// With this as its main function, a module can "go run . explore greet".
func ExampleMain() {
	cmd.Main(sim.Program{
		Name: "greet", About: "two tasks write to one variable", Isolated: true,
		Setup: func(s *sim.Scheduler, _ sim.Args) {
			last := sim.NewVar(s, "last", "")
			s.Spawn("alice", func(*sim.Task) { last.Set("hello") })
			s.Spawn("bob", func(*sim.Task) { last.Set("goodbye") })
			s.Result(func() any { return last.Get() })
		},
	})
}
