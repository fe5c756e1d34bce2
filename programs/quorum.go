package programs

import (
	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/network"
)

// A read from 2 of 3 replicas can miss a write that only 1 has taken. The repair
// is to write to 2, since any two pairs of the three overlap.
func quorum() sim.Program {
	replicas := []string{"r1", "r2", "r3"}
	return sim.Program{
		Name: "quorum", About: "a client writes to 1 of 3 replicas, then reads from 2", Isolated: true,
		Params: []sim.Param{sim.Bool("fixed")},
		Setup: func(s *sim.Scheduler, args sim.Args) {
			net := network.New[int](s, network.Config{})
			client := net.Listen(s, "client")
			// ask offers a version to any n replicas, and returns the newest that they then have.
			ask := func(t *sim.Task, n, version int) (newest int) {
				first := t.Choose(len(replicas))
				for i := range n {
					client.Send(t, replicas[(first+i)%len(replicas)], version)
				}
				for range n {
					newest = max(newest, client.Recv(t).Body)
				}
				return newest
			}
			sim.Start(s, "client", func(t *sim.Task) int {
				writeTo := 1
				if args.Bool("fixed") {
					writeTo = 2
				}
				ask(t, writeTo, 1)
				t.Checkpoint(nil)    // it does not remember which replicas it wrote to
				read := ask(t, 2, 0) // to offer the oldest version is to read
				if read != 1 {
					t.Failf("stale read: wrote version 1, then read version %d", read)
				}
				return read
			})
			for _, name := range replicas {
				replica, version := net.Listen(s, name), sim.NewVar(s, name+".version", 0)
				s.SpawnDaemon(name, func(t *sim.Task) {
					for {
						t.Checkpoint(nil)
						request := replica.Recv(t)
						newest := max(version.Get(), request.Body)
						version.Set(newest)
						replica.Send(t, request.From, newest)
					}
				})
			}
		},
	}
}
