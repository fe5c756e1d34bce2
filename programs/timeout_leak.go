package programs

import "github.com/ravel/ravel/sim"

// Once the caller has timed out, nobody receives, and the worker waits for ever.
// The repair is a buffer with room for the result.
func timeoutLeak() sim.Program {
	return sim.Program{
		Name: "timeout-leak", About: "a worker sends its result after the caller has timed out", Isolated: true,
		Params: []sim.Param{sim.Bool("fixed")},
		Setup: func(s *sim.Scheduler, args sim.Args) {
			capacity := 0
			if args.Bool("fixed") {
				capacity = 1
			}
			sim.Start(s, "caller", func(t *sim.Task) string {
				results := sim.NewChan[string](t, "results", capacity)
				s.Spawn("worker", func(t *sim.Task) {
					t.Sleep([]int64{1, 9}[t.Choose(2)]) // a quick job or a slow one
					results.Send(t, "done")
				})
				result := "timed out"
				sim.Select(t, results.RecvCase(&result, nil), sim.After(5))
				return result
			})
		},
	}
}
