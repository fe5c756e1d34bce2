package programs

import "github.com/ravel/ravel/sim"

// The channel can be closed between the check of the flag and the send. The
// repair is a lock that makes one action of the two.
func sendAfterClose() sim.Program {
	return sim.Program{
		Name: "send-after-close", About: "a sender checks a closed flag just before it sends", Isolated: true,
		Params: []sim.Param{sim.Bool("fixed")},
		Setup: func(s *sim.Scheduler, args sim.Args) {
			events := sim.NewChan[string](s, "events", 1)
			closed := sim.NewVar(s, "closed", false)
			mu := sim.NewMutex(s, "mu")
			s.Spawn("sender", func(t *sim.Task) {
				if args.Bool("fixed") {
					mu.Lock(t)
					defer mu.Unlock(t)
				}
				if !closed.Get() {
					events.Send(t, "hello")
				}
			})
			s.Spawn("closer", func(t *sim.Task) {
				if args.Bool("fixed") {
					mu.Lock(t)
					defer mu.Unlock(t)
				}
				closed.Set(true)
				events.Close(t)
			})
			s.Result(func() any { return events.Len() })
		},
	}
}
