package programs

import "github.com/ravel/ravel/sim"

// Each takes one thing, finds the other taken, and politely starts again: both
// keep moving and neither writes. The repair is that both take the pen first.
func livelock() sim.Program {
	return sim.Program{
		Name: "livelock", About: "two polite tasks give way to each other for ever", Isolated: true,
		Params: []sim.Param{sim.Bool("fixed")},
		Setup: func(s *sim.Scheduler, args sim.Args) {
			pen, paper := sim.NewMutex(s, "pen"), sim.NewMutex(s, "paper")
			letters := sim.NewVar(s, "letters", 0)
			writer := func(first, second sim.Mutex) func(*sim.Task) {
				return func(t *sim.Task) {
					for {
						t.Checkpoint(nil)
						first.Lock(t)
						if second.TryLock(t) {
							break
						}
						first.Unlock(t)
					}
					letters.Set(letters.Get() + 1)
					second.Unlock(t)
					first.Unlock(t)
				}
			}
			s.Spawn("alice", writer(pen, paper))
			if args.Bool("fixed") {
				s.Spawn("bob", writer(pen, paper))
			} else {
				s.Spawn("bob", writer(paper, pen))
			}
			s.Result(func() any { return letters.Get() })
			s.Eventually("a letter is written", func() bool { return letters.Get() > 0 })
		},
	}
}
