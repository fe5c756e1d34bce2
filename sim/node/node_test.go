package node_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/disk"
	"github.com/ravel/ravel/sim/internal/simtest"
	"github.com/ravel/ravel/sim/network"
	"github.com/ravel/ravel/sim/node"
)

// logged returns a set-up whose result is the words that it logs.
func logged(setup func(s *sim.Scheduler, log func(string))) func(*sim.Scheduler) {
	return func(s *sim.Scheduler) {
		words := sim.NewVar(s, "log", ">")
		setup(s, func(word string) { words.Set(words.Get() + word) })
		s.Result(func() any { return words.Get() })
	}
}

// twoSteps is a node that logs a, and then b in a child task.
func twoSteps(config node.Config) func(*sim.Scheduler) {
	return logged(func(s *sim.Scheduler, log func(string)) {
		node.Start(s, "n", config, func(*sim.Task) {
			log("a")
			s.Spawn("child", func(t *sim.Task) { t.Sleep(1); log("b") })
		})
	})
}

func TestCrashes(t *testing.T) {
	once := sim.Risk{Budget: 1}
	simtest.Run(t, []simtest.Case{
		{Name: "none", Setup: twoSteps(node.Config{}), Want: ">ab"},
		{Name: "at any point", Setup: twoSteps(node.Config{Crashes: once}), Want: ">ab | >aab | >abab"},
		{Name: "twice", Setup: twoSteps(node.Config{Crashes: sim.Risk{Budget: 2}, Downtime: 1}), Want: ">ab | >aab | >abab | >aaab | >aabab | >abaab | >ababab"},
		{Name: "for good", Setup: twoSteps(node.Config{Crashes: once, Downtime: node.Forever}), Want: "> | >a | >ab"},
		{Name: "a restart does not hide a deadlock", Want: "deadlock | >", Setup: logged(func(s *sim.Scheduler, _ func(string)) {
			node.Start(s, "n", node.Config{Crashes: once, Downtime: node.Forever}, func(t *sim.Task) { t.Suspend("nothing") })
		})},
		{Name: "by its own task, with no clean-up", Want: ">aab-", Setup: logged(func(s *sim.Scheduler, log func(string)) {
			self, first := sim.NewVar(s, "self", node.Node{}), sim.NewVar(s, "first", true)
			self.Set(node.Start(s, "n", node.Config{}, func(t *sim.Task) {
				defer log("-")
				if log("a"); first.Get() {
					first.Set(false)
					self.Get().Crash(t)
				}
				log("b")
			}))
		})},
		{Name: "a node outlives the one that crashed it", Want: ">b", AnyTimers: ">b | >bb", Setup: logged(func(s *sim.Scheduler, log func(string)) {
			b := node.Start(s, "b", node.Config{}, func(t *sim.Task) { t.Sleep(1); log("b") })
			a := sim.NewVar(s, "a", node.Node{})
			a.Set(node.Start(s, "a", node.Config{Downtime: node.Forever}, func(t *sim.Task) { b.Crash(t); a.Get().Crash(t) }))
		})},
	})
}

func TestACrashLosesMemoryAndUnsyncedData(t *testing.T) {
	setup := logged(func(s *sim.Scheduler, log func(string)) {
		d := disk.New(s, "disk", disk.Config{Files: map[string]string{"f": ""}})
		net := network.New[string](s, network.Config{})
		client := net.Listen(s, "client")
		server := node.Start(s, "server", node.Config{Disks: []disk.Disk{d}, Daemon: true, Downtime: 5}, func(t *sim.Task) {
			endpoint := net.Listen(t, "server")
			saved, _ := d.Read(t, "f")
			log("(" + string(saved) + ")")
			word := endpoint.Recv(t).Body
			log(word)
			_ = d.Append(t, "f", []byte(word))
		})
		s.Spawn("client", func(t *sim.Task) {
			t.Sleep(1)
			client.Send(t, "server", "1")
			client.Send(t, "server", "2")
			t.Sleep(1)
			server.Crash(t)
			t.Sleep(4)
			if server.Up() {
				t.Failf("the server is up too soon")
			}
			client.Send(t, "server", "3")
		})
	})
	if got := fmt.Sprint(simtest.BothWays(t, simtest.Program(setup), explore.Options{})); got != "[>()1() >()1(1)]" {
		t.Errorf("got %s", got)
	}
}

func TestTheBudgetIsAssumed(t *testing.T) {
	p := simtest.Program(twoSteps(node.Config{Crashes: sim.Risk{Budget: 2}}))
	if got := model.Texts(simtest.Open(t, p).Info().Notes, model.Assumption); got[len(got)-1] != "n crashes at most 2 times of its own accord" {
		t.Errorf("got %q", got)
	}
}

func TestABadDowntimeIsRefused(t *testing.T) {
	simtest.Refuses(t, twoSteps(node.Config{Downtime: -2}), "the Downtime of n is -2 ticks")
}

func TestANodeThatHadReturnedKeepsItsColumn(t *testing.T) {
	r, err := explore.Check(t.Context(), simtest.Program(func(s *sim.Scheduler) {
		lives := sim.NewVar(s, "lives", 0)
		node.Start(s, "n", node.Config{Crashes: sim.Risk{Budget: 1}}, func(*sim.Task) { lives.Set(lives.Get() + 1) })
		s.Always("one life", func() bool { return lives.Get() < 2 })
	}), explore.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var report strings.Builder
	if err := r.WriteText(&report, 100, "ravel"); err != nil || !strings.Contains(report.String(), "\nstep  n\n") {
		t.Error(err, report.String())
	}
}
