package programs

import "github.com/ravel/ravel/sim"

// A task that gives the turn away before it raises its flag can be overtaken
// between the two, and then both get in. The repair is to raise the flag first.
func peterson() sim.Program {
	return sim.Program{
		Name: "peterson", About: "Peterson's mutual exclusion, with turn set before the flag", Isolated: true,
		Params: []sim.Param{sim.Bool("fixed")},
		Setup: func(s *sim.Scheduler, args sim.Args) {
			names := [2]string{"alice", "bob"}
			turn := sim.NewVar(s, "turn", names[0])
			var wants, inside [2]sim.Var[bool]
			for i, name := range names {
				wants[i], inside[i] = sim.NewVar(s, name+".wants", false), sim.NewVar(s, name+".inside", false)
			}
			for me, name := range names {
				other := 1 - me
				s.Spawn(name, func(t *sim.Task) {
					if args.Bool("fixed") {
						wants[me].Set(true)
						t.Yield()
						turn.Set(names[other])
					} else {
						turn.Set(names[other])
						t.Yield()
						wants[me].Set(true)
					}
					for waiting := true; waiting; waiting = wants[other].Get() && turn.Get() != name {
						t.Checkpoint(nil)
						t.Yield()
					}
					inside[me].Set(true)
					t.Checkpoint(nil) // why it got in no longer matters
					t.Yield()
					inside[me].Set(false)
					wants[me].Set(false)
				})
				s.Eventually(name+" gets in", inside[me].Get)
			}
			s.Always("at most one is inside", func() bool { return !inside[0].Get() || !inside[1].Get() })
		},
	}
}
