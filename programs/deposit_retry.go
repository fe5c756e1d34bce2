package programs

import (
	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/network"
)

// The client cannot tell a lost request from a lost reply, so the bank may get
// the deposit twice. The repair is that the bank remembers the ids it has seen.
func depositRetry() sim.Program {
	type deposit struct{ id, amount int }
	return sim.Program{
		Name: "deposit-retry", About: "a reply is lost, and the client sends its deposit again", Isolated: true,
		Params: []sim.Param{sim.Int("losses", 1, 0, 100), sim.Bool("fixed")},
		Setup: func(s *sim.Scheduler, args sim.Args) {
			net := network.New[any](s, network.Config{Loss: sim.Risk{Budget: args.Int("losses"), Probability: 0.1}})
			client, bank := net.Listen(s, "client"), net.Listen(s, "bank")
			balance := sim.NewVar(s, "balance", 0)

			s.Spawn("client", func(t *sim.Task) {
				for range args.Int("losses") + 1 { // so at least one try gets through
					client.Send(t, "bank", deposit{id: 1, amount: 100})
					if sim.Select(t, client.RecvCase(nil), sim.After(5)) == 0 {
						return
					}
				}
			})
			s.SpawnDaemon("bank", func(t *sim.Task) {
				seen := map[int]bool{}
				for {
					t.Checkpoint(seen)
					request := bank.Recv(t)
					if d := request.Body.(deposit); !args.Bool("fixed") || !seen[d.id] {
						seen[d.id] = true
						balance.Set(balance.Get() + d.amount)
					}
					bank.Send(t, request.From, "ok")
				}
			})
			s.Result(func() any { return balance.Get() })
			s.AtEnd("the balance is 100", func() bool { return balance.Get() == 100 })
		},
	}
}
