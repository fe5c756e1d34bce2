package programs

import (
	"fmt"

	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/disk"
	"github.com/ravel/ravel/sim/network"
	"github.com/ravel/ravel/sim/node"
)

// Single-decree Paxos. An acceptor that answers before its promise or vote is synced
// may forget it in a crash, and help a second value to be chosen. The repair is to sync first.
func paxos() sim.Program {
	return sim.Program{
		Name: "paxos", About: "two proposers and n acceptors, which may crash, agree on one value", Isolated: true,
		Params: []sim.Param{sim.Int("n", 3, 1, 7), sim.Int("crashes", 1, 0, 5), sim.Bool("fixed")},
		Setup: func(s *sim.Scheduler, args sim.Args) {
			net := network.New[paxosMessage](s, network.Config{Asynchronous: true})
			var acceptors []node.Node
			for i := range args.Int("n") {
				acceptors = append(acceptors, newAcceptor(s, net, fmt.Sprint("a", i+1), args.Bool("fixed")))
			}
			node.Crashes(s, sim.Risk{Budget: args.Int("crashes")}, acceptors...)
			first, second := newProposer(s, net, 1, acceptors), newProposer(s, net, 2, acceptors)

			s.Result(func() any { return max(first.Get(), second.Get()) })
			s.Always("at most one value is chosen", func() bool { return first.Get()*second.Get() == 0 || first.Get() == second.Get() })
			s.Sometimes("both proposers succeed", func() bool { return first.Get()*second.Get() != 0 })
		},
	}
}

type paxosMessage struct {
	Kind   string
	Ballot int
	Vote   vote
}

// A vote is for a value in a ballot. The zero vote is none.
type vote struct{ Ballot, Value int }

func newAcceptor(s *sim.Scheduler, net network.Network[paxosMessage], name string, syncs bool) node.Node {
	d := disk.New(s, name+".disk", disk.Config{Files: map[string]string{"state": "0 0 0"}})
	// It keeps all its state on the disk, so a restart has nothing to do.
	n := node.Start(s, name, node.Config{Disks: []disk.Disk{d}, Atomic: true}, func(*sim.Task) {})
	net.Handle(s, name, n.Up, func(t *sim.Task, m network.Message[paxosMessage]) bool {
		var promised int
		var voted vote
		if load(t, d, &promised, &voted.Ballot, &voted.Value); m.Body.Ballot < promised {
			return false
		}
		reply := paxosMessage{"promise", m.Body.Ballot, voted}
		if m.Body.Kind == "accept" {
			voted, reply = m.Body.Vote, paxosMessage{"accepted", m.Body.Ballot, m.Body.Vote}
		}
		save(t, d, syncs, m.Body.Ballot, voted.Ballot, voted.Value)
		net.Send(t, name, m.From, reply)
		return true
	})
	return n
}

// newProposer makes a proposer that tries one ballot, with that number for its
// own value. It returns the value that the proposer knows to be chosen, or 0.
func newProposer(s *sim.Scheduler, net network.Network[paxosMessage], ballot int, acceptors []node.Node) sim.Var[int] {
	type round struct {
		Awaits  string
		Replies int // a count is enough, as the network duplicates nothing
		Latest  vote
	}
	name := fmt.Sprint("p", ballot)
	state, chosen := sim.NewVar(s, name, round{"promise", 0, vote{0, ballot}}), sim.NewVar(s, name+".chosen", 0)
	askAll := func(kind string, v vote) {
		for _, a := range acceptors {
			net.Send(s, name, a.String(), paxosMessage{kind, ballot, v})
		}
	}
	askAll("prepare", vote{})
	net.Handle(s, name, nil, func(_ *sim.Task, m network.Message[paxosMessage]) bool {
		r := state.Get()
		if m.Body.Kind != r.Awaits {
			return false
		}
		if r.Replies++; m.Body.Vote.Ballot > r.Latest.Ballot {
			r.Latest = m.Body.Vote
		}
		if majority := r.Replies > len(acceptors)/2; majority && r.Awaits == "promise" {
			askAll("accept", vote{ballot, r.Latest.Value})
			r = round{Awaits: "accepted"}
		} else if majority {
			chosen.Set(r.Latest.Value)
			r = round{}
		}
		state.Set(r)
		return true
	})
	return chosen
}

// load reads numbers from a node's file.
func load(t *sim.Task, d disk.Disk, numbers ...any) {
	data, err := d.Read(t, "state")
	if err == nil {
		_, err = fmt.Sscan(string(data), numbers...)
	}
	if err != nil {
		t.Failf("%v", err)
	}
}

// save overwrites them. Each has one digit, so the file keeps its size.
func save(t *sim.Task, d disk.Disk, syncs bool, numbers ...any) {
	err := d.Write(t, "state", 0, fmt.Append(nil, numbers...))
	if err == nil && syncs {
		err = d.Sync(t, "state")
	}
	if err != nil {
		t.Failf("%v", err)
	}
}
