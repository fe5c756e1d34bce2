package network_test

import (
	"fmt"

	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/network"
)

func Example() {
	s := sim.New(1)
	defer s.Close()
	net := network.New[string](s, network.Config{MinLatency: 10, Loss: sim.Risk{Budget: 2, Probability: 0.99}})
	client, server := net.Listen(s, "client"), net.Listen(s, "server")

	s.SpawnDaemon("server", func(t *sim.Task) {
		for {
			server.Send(t, server.Recv(t).From, "pong")
		}
	})
	s.Spawn("client", func(t *sim.Task) {
		var reply network.Message[string]
		for reply.Body == "" {
			client.Send(t, "server", "ping")
			sim.Select(t, client.RecvCase(&reply), sim.After(100))
		}
		fmt.Println(reply.Body, "from", reply.From, "at", s.Now())
	})
	if _, err := s.RunUntilQuiescent(sim.NoLimit, sim.NoLimit); err != nil {
		panic(err)
	}
	// Output: pong from server at 220
}
