package sim_test

import (
	"fmt"

	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/disk"
	"github.com/ravel/ravel/sim/network"
	"github.com/ravel/ravel/sim/node"
)

// These programs are easy to judge wrongly. TestVerdictsSayNoMoreThanWasSearched has the right answers.

func daemonLocks(s *sim.Scheduler) {
	mu := []sim.Mutex{sim.NewMutex(s, "a"), sim.NewMutex(s, "b")}
	for i := range 2 {
		s.SpawnDaemon(fmt.Sprint("server", i), func(t *sim.Task) {
			mu[i].Lock(t)
			mu[1-i].Lock(t)
			mu[1-i].Unlock(t)
			mu[i].Unlock(t)
		})
	}
}

func doubleClose(s *sim.Scheduler) {
	finished := sim.NewChan[struct{}](s, "finished", 0)
	for range 2 {
		s.Spawn("closer", func(t *sim.Task) {
			if sim.Select(t, finished.RecvCase(nil, nil), sim.Default()) == 1 {
				finished.Close(s)
			}
		})
	}
}

func selectTwice(s *sim.Scheduler) {
	bits := sim.NewChan[int](s, "bits", 0)
	s.Spawn("source", func(t *sim.Task) { sim.Select(t, bits.SendCase(0), bits.SendCase(1)) })
	s.Spawn("user", func(t *sim.Task) {
		t.Sleep(1)
		if bit, _ := bits.Recv(t); bit == 1 {
			t.Failf("got 1")
		}
	})
}

func plainProperty(s *sim.Scheduler) {
	inside := 0
	for i := range 2 {
		s.Spawn("worker", func(t *sim.Task) {
			for range 8 * i {
				t.Yield()
			}
			inside++
			t.Yield()
			inside--
		})
	}
	s.Always("at most one", func() bool { return inside <= 1 })
}

// triangle fails if a message is overtaken by a path of two.
func triangle(config network.Config) func(*sim.Scheduler) {
	return func(s *sim.Scheduler) {
		net := network.New[string](s, config)
		a, b, c := net.Listen(s, "a"), net.Listen(s, "b"), net.Listen(s, "c")
		s.Spawn("a", func(t *sim.Task) { a.Send(t, "c", "x"); a.Send(t, "b", "go") })
		s.Spawn("b", func(t *sim.Task) { b.Recv(t); b.Send(t, "c", "y") })
		s.Spawn("c", func(t *sim.Task) {
			if c.Recv(t).Body == "y" {
				t.Failf("y overtook x")
			}
		})
	}
}

func twoActions(secondDelay int64) func(*sim.Scheduler) {
	return func(s *sim.Scheduler) {
		first := sim.NewVar(s, "first", false)
		s.Spawn("main", func(t *sim.Task) {
			s.CallAfter(1, func() { first.Set(true) })
			t.Yield()
			s.CallAfter(secondDelay, func() {
				if !first.Get() {
					s.Failf("the second timer fired first")
				}
			})
		})
	}
}

// sendTo has a server that starts to listen only in its first step.
func sendTo(address string) func(*sim.Scheduler) {
	return func(s *sim.Scheduler) {
		net := network.New[string](s, network.Config{})
		client := net.Listen(s, "client")
		s.SpawnDaemon("server", func(t *sim.Task) { net.Listen(t, "server").Recv(t) })
		s.Spawn("client", func(t *sim.Task) { client.Send(t, address, "boom") })
	}
}

func withDisk(crashes int) func(*sim.Scheduler) {
	return func(s *sim.Scheduler) {
		d := disk.New(s, "disk", disk.Config{})
		node.Start(s, "n", node.Config{Disks: []disk.Disk{d}, Crashes: sim.Risk{Budget: crashes}}, func(t *sim.Task) { _ = d.Create(t, "f") })
	}
}

func heartbeat(s *sim.Scheduler) {
	a, b := sim.NewMutex(s, "a"), sim.NewMutex(s, "b")
	s.Spawn("x", func(t *sim.Task) { a.Lock(t); b.Lock(t); b.Unlock(t); a.Unlock(t) })
	s.Spawn("y", func(t *sim.Task) { b.Lock(t); a.Lock(t); a.Unlock(t); b.Unlock(t) })
	s.SpawnDaemon("ticker", func(t *sim.Task) {
		for {
			t.Checkpoint(nil)
			t.Sleep(10)
		}
	})
	s.AtEnd("false", func() bool { return false })
}

func endlessRule(s *sim.Scheduler) {
	n, up := sim.NewVar(s, "n", 0), sim.NewVar(s, "up", true)
	for range 2 {
		s.Spawn("inc", func(t *sim.Task) { v := n.Get(); t.Yield(); n.Set(v + 1) })
	}
	s.Rule("link flaps", func() bool { return true }, func() { up.Set(!up.Get()) })
	s.AtEnd("n is 2", func() bool { return n.Get() == 2 })
}

func timeoutBesideARule(s *sim.Scheduler) {
	up := sim.NewVar(s, "up", true)
	s.Rule("heal", func() bool { return true }, func() { up.Set(true) })
	s.Spawn("main", func(t *sim.Task) {
		if _, ok := sim.Timeout(t, "work", 1000, func(*sim.Task) int { return 1 }); !ok {
			t.Failf("timed out")
		}
	})
}

// retries has a client that gives up at its third timeout, unless it has no need to count.
func retries(patient bool) func(*sim.Scheduler) {
	return func(s *sim.Scheduler) {
		timeout := sim.NewHazard(s, "timeout", sim.Risk{Budget: 3})
		s.Spawn("client", func(t *sim.Task) {
			for tries := 0; ; tries++ {
				t.Checkpoint(nil)
				t.Yield()
				if !timeout.Strikes(t) {
					return
				}
				if tries == 2 && !patient {
					t.Failf("gave up")
				}
			}
		})
	}
}

// rareRounds fails in its fourth round, which seed 22 reaches.
func rareRounds(s *sim.Scheduler) {
	s.Spawn("worker", func(t *sim.Task) {
		for tries := 0; ; tries++ {
			t.Checkpoint(nil)
			t.Yield()
			if tries == 3 {
				t.Failf("too many tries")
			}
			if t.Choose(4) != 0 {
				return
			}
		}
	})
}

func plainDuplicateCount(s *sim.Scheduler) {
	net := network.New[int](s, network.Config{Duplication: sim.Risk{Budget: 1, Probability: 0.01}})
	client, server := net.Listen(s, "client"), net.Listen(s, "server")
	applied := 0
	s.Spawn("client", func(t *sim.Task) { client.Send(t, "server", 1) })
	s.SpawnDaemon("server", func(t *sim.Task) {
		for {
			server.Recv(t)
			applied++
		}
	})
	s.AtEnd("applied at most once", func() bool { return applied <= 1 })
}

func ruleDeadlock(s *sim.Scheduler) {
	locked := []sim.Var[bool]{sim.NewVar(s, "lock0", false), sim.NewVar(s, "lock1", false)}
	for i := range 2 {
		holding := sim.NewVar(s, fmt.Sprint("holding", i), false)
		s.Rule("first", func() bool { return !holding.Get() && !locked[i].Get() }, func() { locked[i].Set(true); holding.Set(true) })
		s.Rule("second", func() bool { return holding.Get() && !locked[1-i].Get() }, func() { locked[i].Set(false); holding.Set(false) })
	}
}

func goalAtStart(s *sim.Scheduler) {
	waiting, served := sim.NewVar(s, "waiting", false), sim.NewVar(s, "served", false)
	s.Rule("ask", func() bool { return !waiting.Get() }, func() { waiting.Set(true) })
	s.Rule("serve", func() bool { return waiting.Get() && !served.Get() }, func() { waiting.Set(false); served.Set(true) })
	s.Eventually("not waiting", func() bool { return !waiting.Get() })
}
