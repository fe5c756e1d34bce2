package programs

import (
	"fmt"
	"slices"

	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/disk"
	"github.com/ravel/ravel/sim/network"
	"github.com/ravel/ravel/sim/node"
)

// Raft's leader election. A server that grants a vote before that is synced may
// crash, forget it, and vote again in the same term. The repair is to sync first.
func raftElection() sim.Program {
	return sim.Program{
		Name: "raft-election", About: "n Raft servers, which may crash, elect at most one leader a term", Isolated: true,
		Params: []sim.Param{sim.Int("n", 3, 2, 7), sim.Int("elections", 2, 1, 9), sim.Int("crashes", 1, 0, 5), sim.Bool("fixed")},
		Setup: func(s *sim.Scheduler, args sim.Args) {
			c := raftCluster{
				size: args.Int("n"), syncs: args.Bool("fixed"),
				net:       network.New[raftMessage](s, network.Config{Asynchronous: true}),
				elections: sim.NewVar(s, "elections left", args.Int("elections")),
				leaders:   sim.NewVar(s, "leaders", map[int][]int{}),
			}
			var servers []node.Node
			for id := 1; id <= c.size; id++ {
				servers = append(servers, c.newServer(s, id))
			}
			node.Crashes(s, sim.Risk{Budget: args.Int("crashes")}, servers...)

			s.Result(func() any { return len(c.leaders.Get()) })
			s.Sometimes("a leader is elected", func() bool { return len(c.leaders.Get()) > 0 })
			s.Always("each term has at most one leader", func() bool {
				most := 0
				for _, leaders := range c.leaders.Get() {
					most = max(most, len(leaders))
				}
				return most <= 1
			})
		},
	}
}

type raftCluster struct {
	size      int
	syncs     bool
	net       network.Network[raftMessage]
	elections sim.Var[int]
	leaders   sim.Var[map[int][]int] // all that each term has had
}

type raftMessage struct {
	Kind            string
	Term, Candidate int
}

// A raftServer saves its Term and VotedFor. It has Votes only while it is a candidate or the leader.
type raftServer struct{ Term, VotedFor, Votes int }

func (c raftCluster) newServer(s *sim.Scheduler, id int) node.Node {
	name := fmt.Sprint("s", id)
	d := disk.New(s, name+".disk", disk.Config{Files: map[string]string{"state": "0 0"}})
	memory := sim.NewVar(s, name+".memory", raftServer{})
	n := node.Start(s, name, node.Config{Disks: []disk.Disk{d}, Atomic: true}, func(t *sim.Task) {
		var me raftServer
		load(t, d, &me.Term, &me.VotedFor)
		memory.Set(me)
	})
	vote := func(t *sim.Task, me raftServer) {
		memory.Set(me)
		save(t, d, c.syncs, me.Term, me.VotedFor)
	}

	s.UnfairRule(name+" times out", func() bool { return n.Up() && c.elections.Get() > 0 }, func() {
		c.elections.Set(c.elections.Get() - 1)
		term := memory.Get().Term + 1
		sim.Atomically(s, func(t *sim.Task) { vote(t, raftServer{term, id, 1}) })
		for peer := 1; peer <= c.size; peer++ {
			if peer != id {
				c.net.Send(s, name, fmt.Sprint("s", peer), raftMessage{"request", term, id})
			}
		}
	})
	c.net.Handle(s, name, n.Up, func(t *sim.Task, m network.Message[raftMessage]) bool {
		switch me, term := memory.Get(), m.Body.Term; {
		case m.Body.Kind == "request" && (term > me.Term || term == me.Term && me.VotedFor == m.Body.Candidate):
			vote(t, raftServer{term, m.Body.Candidate, 0})
			c.net.Send(t, name, m.From, raftMessage{"granted", term, m.Body.Candidate})
		case m.Body.Kind == "granted" && term == me.Term && me.Votes > 0:
			me.Votes++
			memory.Set(me)
			if leaders := c.leaders.Get(); me.Votes > c.size/2 && !slices.Contains(leaders[term], id) {
				leaders[term] = append(leaders[term], id)
				c.leaders.Set(leaders)
			}
		default:
			return false
		}
		return true
	})
	return n
}
