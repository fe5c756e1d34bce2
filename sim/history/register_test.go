package history_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/history"
	"github.com/ravel/ravel/sim/internal/simtest"
	"github.com/ravel/ravel/sim/network"
)

type vote struct{ Ballot, Value int } // Ballot is 10*round + server; 0 is none

type message struct {
	Kind   string
	Ballot int
	Vote   vote
}

type server struct {
	Ballot, Proposal int
	Promises         map[string]vote // by server: what it had accepted
	Accepted         vote
	Confirmed        string // the peer whose acceptance made a majority
	Decided          bool
}

// paxosRegister has the shape of Stateright's Paxos example: three servers, and clients that put and then get.
func paxosRegister(s *sim.Scheduler, clients int) {
	net := network.New[message](s, network.Config{Asynchronous: true})
	h := history.New(s, "the register", 0, register)
	servers := []string{"s0", "s1", "s2"}
	for i, me := range servers {
		state := sim.NewVar(s, me, server{})
		net.Handle(s, me, nil, func(t *sim.Task, in network.Message[message]) bool {
			st, m := state.Get(), in.Body
			peers := func(m message) { net.Send(t, me, servers[(i+1)%3], m); net.Send(t, me, servers[(i+2)%3], m) }
			switch {
			case st.Decided && m.Kind == "get":
				net.Send(t, me, in.From, message{"got", 0, vote{0, st.Accepted.Value}})
			case st.Decided:
				return false
			case m.Kind == "put" && st.Proposal == 0:
				st.Proposal, st.Ballot, st.Promises = m.Vote.Value, (st.Ballot/10+1)*10+i, map[string]vote{me: st.Accepted}
				peers(message{"prepare", st.Ballot, vote{}})
			case m.Kind == "prepare" && st.Ballot < m.Ballot:
				st.Ballot = m.Ballot
				net.Send(t, me, in.From, message{"prepared", m.Ballot, st.Accepted})
			case m.Kind == "prepared" && st.Ballot == m.Ballot:
				if st.Promises[in.From] = m.Vote; len(st.Promises) == 2 {
					best := slices.MaxFunc([]vote{{0, st.Proposal}, st.Promises[me], m.Vote}, func(a, b vote) int { return a.Ballot - b.Ballot })
					st.Proposal, st.Accepted = best.Value, vote{m.Ballot, best.Value}
					peers(message{"accept", m.Ballot, st.Accepted})
				}
			case m.Kind == "accept" && st.Ballot <= m.Ballot:
				st.Ballot, st.Accepted = m.Ballot, m.Vote
				net.Send(t, me, in.From, message{"accepted", m.Ballot, vote{}})
			case m.Kind == "accepted" && st.Ballot == m.Ballot:
				st.Confirmed, st.Decided = in.From, true
				peers(message{"decided", m.Ballot, vote{m.Ballot, st.Proposal}})
				net.Send(t, me, fmt.Sprint("c", st.Proposal), message{Kind: "put done"})
			case m.Kind == "decided":
				st.Ballot, st.Accepted, st.Decided = m.Ballot, m.Vote, true
			default:
				return false
			}
			state.Set(st)
			return true
		})
	}
	for c := 1; c <= clients; c++ {
		me, hasPut := fmt.Sprint("c", c), sim.NewVar(s, "", false)
		h.Call(s, me, c)
		net.Send(s, me, servers[(c-1)%3], message{"put", 0, vote{0, c}})
		net.Handle(s, me, nil, func(t *sim.Task, in network.Message[message]) bool {
			if in.Body.Kind == "got" {
				return h.Return(t, me, in.Body.Vote.Value)
			} else if hasPut.Get() {
				return false
			}
			hasPut.Set(h.Return(t, me, 0))
			h.Call(t, me, read)
			net.Send(t, me, servers[c%3], message{Kind: "get"})
			return true
		})
	}
}

func TestPaxosRegisterHasStaterightsCount(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a few seconds")
	}
	report, err := explore.Check(t.Context(), simtest.Program(func(s *sim.Scheduler) { paxosRegister(s, 2) }), explore.Options{NoGraph: true})
	if err != nil || report.Verdict != "proved" || report.States != 16_668 {
		t.Errorf("got %+v, %v", report, err)
	}
}
