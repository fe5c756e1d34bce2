// Package needle holds a bug that is hard to hit by chance, to compare strategies on.
package needle

import "github.com/ravel/ravel/sim"

// Program has two tasks of 100 steps each, and a bug of depth 2: the reader's last
// step must come after the writer's 10th and before its 11th. Uniform choice keeps
// the two level, and almost never lets one get 90 steps ahead.
func Program() sim.Program {
	return sim.Program{Name: "needle", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
		torn := sim.NewVar(s, "torn", false)
		s.Spawn("writer", func(t *sim.Task) {
			for step := 1; step < 100; step++ {
				torn.Set(step == 10)
				t.Yield()
			}
		})
		s.Spawn("reader", func(t *sim.Task) {
			for range 99 {
				t.Yield()
			}
			if torn.Get() {
				t.Failf("read a torn value")
			}
		})
	}}
}
