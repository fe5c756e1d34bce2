package programs

import (
	"fmt"

	"github.com/ravel/ravel/sim"
)

// If every philosopher holds the fork on the left, none gets the one on the
// right. The repair is that all take the lower-numbered fork first.
func philosophers() sim.Program {
	return sim.Program{
		Name: "philosophers", About: "n philosophers each need the two forks beside them", Isolated: true,
		Params: []sim.Param{sim.Int("n", 3, 2, 100), sim.Bool("fixed")},
		Setup: func(s *sim.Scheduler, args sim.Args) {
			forks := make([]sim.Mutex, args.Int("n"))
			for i := range forks {
				forks[i] = sim.NewMutex(s, fmt.Sprint("fork", i+1))
			}
			for i := range forks {
				first, second := i, (i+1)%len(forks)
				if args.Bool("fixed") && second < first {
					first, second = second, first
				}
				s.Spawn(philosopherName(i), func(t *sim.Task) {
					forks[first].Lock(t)
					defer forks[first].Unlock(t)
					forks[second].Lock(t)
					defer forks[second].Unlock(t)
					s.Note("eats")
				})
			}
		},
	}
}

// philosopherName numbers the names once they run out: plato2 follows zeno.
func philosopherName(i int) string {
	names := []string{"plato", "kant", "hume", "locke", "hegel", "arendt", "laozi", "zeno"}
	if i < len(names) {
		return names[i]
	}
	return fmt.Sprint(names[i%len(names)], i/len(names)+1)
}
