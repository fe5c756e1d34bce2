package network_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/internal/simtest"
	"github.com/ravel/ravel/sim/network"
)

type net = network.Network[string]

// received returns a set-up whose result is what b receives from a script at a.
func received(config network.Config, script func(t *sim.Task, n net, send func(words ...string))) func(*sim.Scheduler) {
	return func(s *sim.Scheduler) {
		n := network.New[string](s, config)
		a, b, log := n.Listen(s, "a"), n.Listen(s, "b"), sim.NewVar(s, "log", "[")
		s.Spawn("a", func(t *sim.Task) {
			script(t, sim.NewVar(t, "copy", n).Get(), func(words ...string) {
				for _, word := range words {
					a.Send(t, "b", word)
				}
			})
		})
		s.SpawnDaemon("b", func(t *sim.Task) {
			for {
				t.Checkpoint(nil)
				word := b.Recv(t).Body
				log.Set(log.Get() + word)
			}
		})
		s.Result(func() any { return log.Get() + "]" })
	}
}

func sending(config network.Config, words ...string) func(*sim.Scheduler) {
	return received(config, func(_ *sim.Task, _ net, send func(...string)) { send(words...) })
}

var once, twice = sim.Risk{Budget: 1}, sim.Risk{Budget: 2}

func TestFaults(t *testing.T) {
	simtest.Run(t, []simtest.Case{
		{Name: "none", Setup: sending(network.Config{}, "1", "2"), Want: "[12]"},
		{Name: "latency keeps the order", Setup: sending(network.Config{MaxLatency: 2}, "1", "2", "3"), Want: "[123]"},
		{Name: "one loss", Setup: sending(network.Config{Loss: once}, "1", "2", "3"), Want: "[123] | [12] | [13] | [23]"},
		{Name: "two losses", Setup: sending(network.Config{Loss: twice}, "1", "2"), Want: "[12] | [1] | [2] | []"},
		{Name: "duplication", Setup: sending(network.Config{Duplication: twice}, "1", "2"), Want: "[12] | [112] | [122] | [1112] | [1122] | [1222]"},
		{Name: "one reordering", Setup: sending(network.Config{MinLatency: 1, Reordering: once}, "1", "2", "3"), Want: "[123] | [213] | [132] | [312]"},
		{
			Name: "two reorderings", Setup: sending(network.Config{MinLatency: 1, Reordering: twice}, "1", "2", "3"),
			Want: "[123] | [213] | [132] | [312] | [231] | [321]",
		},
		{Name: "a lasting partition", Setup: sending(network.Config{Partition: once}, "1", "2"), Want: "[12] | [1] | []"},
		{
			Name: "a passing partition", Want: "[123] | [12] | [13] | [3]", AnyTimers: "[123] | [12] | [13] | [3] | [23] | [1] | [2] | []",
			Setup: received(network.Config{Partition: once, PartitionTicks: 2}, func(t *sim.Task, _ net, send func(...string)) {
				send("1", "2")
				t.Sleep(3)
				send("3")
			}),
		},
		{
			Name: "a partition drops what is on its way", Want: "[3]", AnyTimers: "[13] | [3]",
			Setup: received(network.Config{MinLatency: 1}, func(t *sim.Task, n net, send func(...string)) {
				send("1")
				n.Partition(t, "b", "c")
				send("2")
				t.Sleep(2)
				n.Heal(t)
				n.Partition(t, "b", "a")
				send("3")
			}),
		},
		{Name: "a new endpoint takes the address over", Want: "[1]", AnyTimers: "[1] | []", Setup: received(network.Config{}, func(t *sim.Task, n net, send func(...string)) {
			send("1")
			n.Listen(t, "b")
			send("2")
		})},
		{Name: "nobody listens", Want: "1", Setup: func(s *sim.Scheduler) {
			a := network.New[int](s, network.Config{}).Listen(s, "a")
			sim.Start(s, "a", func(t *sim.Task) int { a.Send(t, "z", 0); return sim.Select(t, a.RecvCase(nil), sim.After(1)) })
		}},
	})
}

func TestLatencyCoversItsRange(t *testing.T) {
	summary := simtest.Search(t, simtest.Program(func(s *sim.Scheduler) {
		a := network.New[int](s, network.Config{MinLatency: 2, MaxLatency: 4}).Listen(s, "a")
		sim.Start(s, "a", func(t *sim.Task) int64 { a.Send(t, "a", 0); a.Recv(t); return s.Now() })
	}), explore.Options{})
	if got := fmt.Sprint(simtest.Outcomes(summary)); got != "[2 3 4]" {
		t.Errorf("arrives at %s", got)
	}
}

func TestProbabilityWeightsAndBudgetBinds(t *testing.T) {
	p := simtest.Program(sending(network.Config{Loss: sim.Risk{Budget: 1, Probability: 0.25}}, "1", "2"))
	want := map[string]float64{"[2]": 0.25, "[1]": 0.75 * 0.25, "[12]": 0.75 * 0.75}
	exact, sampled := simtest.Search(t, p, explore.Options{}).Outcomes, simtest.Search(t, p, explore.Options{Seeds: 4000}).Outcomes
	if len(exact) != len(want) || len(sampled) != len(want) {
		t.Fatalf("got the outcomes %v, and %v in a sample", exact, sampled)
	}
	for _, o := range exact {
		if math.Abs(*o.Probability-want[o.Value]) > 1e-9 {
			t.Errorf("%s has the probability %v, want %v", o.Value, *o.Probability, want[o.Value])
		}
	}
	for _, o := range sampled {
		if share := float64(o.Runs) / 4000; want[o.Value] == 0 || math.Abs(share-want[o.Value]) > 0.03 {
			t.Errorf("%s ended %v of the runs, want about %v", o.Value, share, want[o.Value])
		}
	}
}

func TestBudgetsAreAssumed(t *testing.T) {
	for want, config := range map[string]network.Config{
		"the network has no faults": {},
		"the network loses at most 1 message, splits at most 2 times, and has no other faults": {Loss: once, Partition: twice},
	} {
		if got := model.Texts(simtest.Open(t, simtest.Program(sending(config))).Info().Notes, model.Assumption); got[len(got)-1] != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBadConfigsAreRefused(t *testing.T) {
	for want, config := range map[string]network.Config{
		"3 to 2 ticks is not a range":   {MinLatency: 3, MaxLatency: 2},
		"-1 to -1 ticks is not a range": {MinLatency: -1},
		"Reordering needs a latency":    {Reordering: once},
		"PartitionTicks is -1":          {PartitionTicks: -1},
		`"losses left" a budget of -1`:  {Loss: sim.Risk{Budget: -1}},
	} {
		simtest.Refuses(t, sending(config), want)
	}
}
