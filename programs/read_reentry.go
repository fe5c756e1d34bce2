package programs

import "github.com/ravel/ravel/sim"

// A waiting writer keeps new readers out, even one that holds the read lock
// already. The repair is to take the lock once.
func readReentry() sim.Program {
	return sim.Program{
		Name: "read-reentry", About: "a task takes a read lock twice, and a writer arrives between", Isolated: true,
		Params: []sim.Param{sim.Bool("fixed")},
		Setup: func(s *sim.Scheduler, args sim.Args) {
			mu := sim.NewRWMutex(s, "mu")
			price := sim.NewVar(s, "price", 10)
			getPrice := func(t *sim.Task) int {
				mu.RLock(t)
				defer mu.RUnlock(t)
				return price.Get()
			}
			sim.Start(s, "reader", func(t *sim.Task) int {
				mu.RLock(t)
				defer mu.RUnlock(t)
				if args.Bool("fixed") {
					return 2 * price.Get()
				}
				return 2 * getPrice(t)
			})
			s.Spawn("writer", func(t *sim.Task) {
				mu.Lock(t)
				defer mu.Unlock(t)
				price.Set(15)
			})
		},
	}
}
