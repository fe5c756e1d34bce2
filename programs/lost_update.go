package programs

import "github.com/ravel/ravel/sim"

func lostUpdate() sim.Program {
	return sim.Program{
		Name: "lost-update", About: "two tasks read a counter, yield, and write it plus one", Isolated: true,
		Params: []sim.Param{sim.Bool("fixed")},
		Setup: func(s *sim.Scheduler, args sim.Args) {
			counter := sim.NewVar(s, "counter", 0)
			increment := func(t *sim.Task) {
				seen := counter.Get()
				if !args.Bool("fixed") {
					t.Yield()
				}
				counter.Set(seen + 1)
			}
			s.Spawn("alice", increment)
			s.Spawn("bob", increment)
			s.Result(func() any { return counter.Get() })
			s.AtEnd("the counter is 2", func() bool { return counter.Get() == 2 })
		},
	}
}
