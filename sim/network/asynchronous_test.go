package network_test

import (
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/internal/simtest"
	"github.com/ravel/ravel/sim/network"
)

// handled is a set-up that sends some words to a handler, and whose result is the words that it took.
func handled(config network.Config, takes func(got, word string) bool, words ...string) func(*sim.Scheduler) {
	config.Asynchronous = true
	return func(s *sim.Scheduler) {
		net, got := network.New[string](s, config), sim.NewVar(s, "got", ">")
		for _, word := range words {
			net.Send(s, "client", "server", word)
		}
		net.Handle(s, "server", nil, func(_ *sim.Task, m network.Message[string]) bool {
			taken := takes(got.Get(), m.Body)
			if taken {
				got.Set(got.Get() + m.Body)
			}
			return taken
		})
		s.Result(func() any { return got.Get() })
	}
}

func takeAll(_, _ string) bool { return true }

// sentTo is a set-up in which one task sends a and b to another, whose result is that of the run.
func sentTo(receive func(*sim.Task, network.Endpoint[string]) string) func(*sim.Scheduler) {
	return func(s *sim.Scheduler) {
		net := network.New[string](s, network.Config{Asynchronous: true})
		sim.Start(s, "receiver", func(t *sim.Task) string { return receive(t, net.Listen(t, "receiver")) })
		s.Spawn("sender", func(t *sim.Task) {
			net.Send(t, "sender", "receiver", "a")
			net.Send(t, "sender", "receiver", "b")
		})
	}
}

func TestAsynchronous(t *testing.T) {
	once := sim.Risk{Budget: 1}
	simtest.Run(t, []simtest.Case{
		{Name: "any order on one link, also before Listen", Want: "ab | ba", Setup: sentTo(func(t *sim.Task, e network.Endpoint[string]) string {
			return e.Recv(t).Body + e.Recv(t).Body
		})},
		{Name: "later than any timeout", Want: "a | b | none", Setup: sentTo(func(t *sim.Task, e network.Endpoint[string]) string {
			m := network.Message[string]{Body: "none"}
			sim.Select(t, e.RecvCase(&m), sim.After(1000))
			return m.Body
		})},
		{Name: "a handler", Setup: handled(network.Config{}, takeAll, "a", "b", "a"), Want: ">aab | >aba | >baa"},
		{Name: "loss", Setup: handled(network.Config{Loss: once}, takeAll, "a", "b"), Want: ">ab | >ba | >a | >b"},
		{Name: "duplication", Setup: handled(network.Config{Duplication: once}, takeAll, "a"), Want: ">a | >aa"},
		{Name: "a message that is left comes again", Want: ">ab", Setup: handled(network.Config{}, func(got, word string) bool {
			return word == "a" || word == "b" && got == ">a"
		}, "a", "b", "c")},
	})
}

func TestEveryMessageIsDeliveredInAFairRun(t *testing.T) {
	report, err := explore.Check(t.Context(), simtest.Program(func(s *sim.Scheduler) {
		net, served := network.New[string](s, network.Config{Asynchronous: true}), sim.NewVar(s, "served", false)
		net.Handle(s, "server", nil, func(t *sim.Task, m network.Message[string]) bool {
			if served.Set(served.Get() || m.Body == "request"); m.Body == "ping" {
				net.Send(t, "server", "server", "ping")
			}
			return m.Body != "stale"
		})
		for _, body := range []string{"ping", "stale", "request"} {
			net.Send(s, "client", "server", body)
		}
		s.Eventually("it is served", served.Get)
	}), explore.Options{})
	if err != nil || report.Verdict != "proved" {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestAnAddressWithNoListenerIsNamed(t *testing.T) {
	report, err := explore.Check(t.Context(), simtest.Program(func(s *sim.Scheduler) {
		net := network.New[int](s, network.Config{Asynchronous: true})
		net.Send(s, "client", "server", 1)
		net.Send(s, "client", "sevrer", 1)
		net.Handle(s, "server", nil, func(*sim.Task, network.Message[int]) bool { return true })
	}), explore.Options{})
	if err != nil {
		t.Fatal(err)
	}
	words, err := report.MarshalJSON()
	if err != nil || !strings.Contains(string(words), "sevrer") || strings.Contains(string(words), `went to \"server`) {
		t.Errorf("got %s, %v", words, err)
	}
}

func TestMisuseOfHandlers(t *testing.T) {
	waits := func(t *sim.Task, _ network.Message[int]) bool { t.Sleep(1); return true }
	for want, setup := range map[string]func(*sim.Scheduler, network.Network[int]){
		"needs a network that is Asynchronous": func(s *sim.Scheduler, _ network.Network[int]) {
			network.New[int](s, network.Config{}).Handle(s, "a", nil, waits)
		},
		"takes no latency": func(s *sim.Scheduler, _ network.Network[int]) {
			network.New[int](s, network.Config{Asynchronous: true, MinLatency: 1})
		},
		"a has a handler or an endpoint already": func(s *sim.Scheduler, net network.Network[int]) {
			net.Listen(s, "a")
			net.Handle(s, "a", nil, waits)
		},
		"nothing else can listen there": func(s *sim.Scheduler, net network.Network[int]) {
			net.Handle(s, "a", nil, waits)
			net.Listen(s, "a")
		},
		"only a task can wait": func(s *sim.Scheduler, net network.Network[int]) {
			net.Handle(s, "a", nil, waits)
			net.Send(s, "b", "a", 1)
		},
	} {
		simtest.Refuses(t, func(s *sim.Scheduler) { setup(s, network.New[int](s, network.Config{Asynchronous: true})) }, want)
	}
}

func TestAGoalThatIsNeverReachedNamesAMistypedAddress(t *testing.T) {
	p := sim.Program{Name: "typo", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
		net, served := network.New[int](s, network.Config{Asynchronous: true}), sim.NewVar(s, "served", false)
		net.Handle(s, "server", nil, func(*sim.Task, network.Message[int]) bool { served.Set(true); return true })
		net.Send(s, "client", "sevrer", 1)
		s.Sometimes("the client is served", served.Get)
	}}
	report, err := explore.Check(t.Context(), p, explore.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var words strings.Builder
	if err := report.WriteText(&words, 100, "ravel"); err != nil || report.Verdict != explore.Violated || !strings.Contains(words.String(), `went to "sevrer"`) {
		t.Errorf("got %s, %v", &words, err)
	}
}
