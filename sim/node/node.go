// Package node simulates machines that crash and restart.
//
// A node is a main task with all the tasks below it, and perhaps some disks. A
// crash kills those tasks at once, with no deferred calls, and crashes the disks.
// A restart runs main again from the top. So whatever main made is the node's
// memory, and is lost: its variables, locks, channels and network endpoints.
//
// An action that the node has passed to CallAfter is not a task, and still runs.
// For a timer that a crash should stop, let a task sleep.
package node

import (
	"fmt"

	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/disk"
	"github.com/ravel/ravel/sim/internal/kernel"
)

// Forever is the Downtime of a node that never restarts.
const Forever = -1

// Config describes a node. With the zero Config, only [Node.Crash] crashes it.
type Config struct {
	Disks  []disk.Disk
	Daemon bool // main may be left blocked at the end of a run, as a server is

	// Crashes lets the node crash between any two steps, also after main has
	// returned. Sampling crashes it with the given probability in each of its lives,
	// and tends to do so early; for a long run, call Crash from a task that sleeps.
	Crashes sim.Risk

	// Downtime is the least number of ticks from a crash to the restart, which
	// is a step of its own and may come at any point after that.
	Downtime int64
}

// A Node can be copied, and stored in Vars.
type Node struct {
	config Config
	phase  sim.Var[string]
	main   sim.Var[sim.TaskID]
}

// The phases of a node.
const (
	up         = "up"
	down       = "down"
	restarting = "restarting"
)

// Start makes a node and spawns its main task, both under the given name. Only
// the set-up may call it.
func Start(s *sim.Scheduler, name string, config Config, main func(*sim.Task)) Node {
	if config.Downtime < Forever {
		s.Failf("node: the Downtime of %s is %d ticks, which is less than 0", name, config.Downtime)
	}
	spawn := s.Spawn
	if config.Daemon {
		spawn = s.SpawnDaemon
	}
	n := Node{config, sim.NewVar(s, name, up), sim.NewVar(s, "", spawn(name, main))}
	// A rule restarts the node, so that the new main is no descendant of the task that crashed the old one.
	s.Rule(name+" restarts", func() bool { return n.phase.Get() == restarting }, func() {
		n.phase.Set(up)
		n.main.Set(spawn(name, main))
	})
	n.declareCrashes(s)
	return n
}

// declareCrashes declares the crash as a fault. Once the rule has chosen not to crash the node, it
// never fires again. If it could fire and change nothing, every state would lie on a cycle, and
// every fair run would crash the node in the end.
func (n Node) declareCrashes(s *sim.Scheduler) {
	crash := sim.NewHazard(s, n.String()+" crashes left", n.config.Crashes)
	budget := n.config.Crashes.Budget
	if budget == 0 {
		return
	}
	times := fmt.Sprint(budget, " times")
	if budget == 1 {
		times = "once"
	}
	s.Assume(fmt.Sprintf("%v crashes at most %s of its own accord", n, times))
	chances := sim.NewVar(s, "", budget)
	s.Rule(n.String()+"'s fate", func() bool { return chances.Get() > 0 && n.Up() }, func() {
		if crash.Strikes(s) {
			chances.Set(chances.Get() - 1)
			n.Crash(s)
		} else {
			chances.Set(0)
			s.Note("spares %v", n)
		}
	})
}

// String returns the node's name.
func (n Node) String() string { return n.phase.String() }

// Up reports whether the node has not crashed, or has restarted since. It does not end the step.
func (n Node) Up() bool { return n.phase.Get() == up }

// Crash crashes the node, unless it is down. In a task, it ends the step
// first. If that task is one of the node's own, Crash does not return.
func (n Node) Crash(in sim.Scope) {
	in.Before("crash " + n.String())
	s := in.Scheduler()
	sim.Abstract(s, func() bool {
		if n.Up() {
			n.crash(s)
		}
		return true
	})
}

func (n Node) crash(s *sim.Scheduler) {
	s.Note("crashes %v", n)
	for _, d := range n.config.Disks {
		d.Crash(s)
	}
	n.phase.Set(down)
	if n.config.Downtime == 0 {
		n.phase.Set(restarting)
	} else if n.config.Downtime != Forever {
		kernel.EngineOf(s).AfterUnordered(n.config.Downtime, func() { n.phase.Set(restarting) })
	}
	s.Kill(n.main.Get()) // last, as it may kill the caller
}
