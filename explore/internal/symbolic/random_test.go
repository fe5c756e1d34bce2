package symbolic_test

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/ravel/ravel/sim"
)

// An instruction is one line of a generated task or rule.
type instruction struct {
	Op   string
	V, N int
	Body []instruction
}

// A recipe is a generated program.
type recipe struct {
	Tasks      [][]instruction
	Daemons    int // how many of the last tasks are
	Rules      []instruction
	Properties []string
}

var instructionKinds = [][]string{
	{"yield", "read", "write", "add"}, {"async", "spawn", "race"}, {"choose", "fail"}, {"spin", "tick"},
	{"lock", "lock", "rlock", "wlock"}, {"send", "receive", "select", "close"}, {"cancel", "kill", "group"}, {"join"},
}

var recipes = rapid.Custom(func(t *rapid.T) recipe {
	below := func(n int) int { return int(rapid.Uint64().Draw(t, "number") * 0x9e3779b97f4a7c15 >> 33 % uint64(n)) } // evenly
	ops := slices.Concat(instructionKinds[0], instructionKinds[below(len(instructionKinds))], instructionKinds[below(len(instructionKinds))])
	var block func(depth int) []instruction
	block = func(depth int) (code []instruction) {
		for range 1 + below(2) {
			in := instruction{Op: ops[below(len(ops))], V: below(2), N: below(3)}
			if depth == 0 {
				in.Body = block(depth + 1)
			}
			code = append(code, in)
		}
		return code
	}
	var r recipe
	for range 2 + below(4)/3 {
		r.Tasks = append(r.Tasks, block(0))
	}
	r.Daemons = max(below(5)-2, 0)
	for range below(6) - 3 {
		r.Rules = append(r.Rules, instruction{Op: []string{"write", "add", "choose", "fail"}[below(4)], V: below(2), N: below(3)})
	}
	for _, property := range []string{"always", "at end", "sometimes"} {
		if below(5) == 0 {
			r.Properties = append(r.Properties, property)
		}
	}
	return r
})

// objects are what the tasks of a generated program share.
type objects struct {
	vars  [2]sim.Var[int]
	locks [2]sim.Mutex
	rw    sim.RWMutex
	chans [2]sim.Chan[int]
	first sim.Var[sim.TaskID]
}

func (r recipe) program() sim.Program {
	return isolated(func(s *sim.Scheduler) {
		o := objects{rw: sim.NewRWMutex(s, "rw"), first: sim.NewVar(s, "", sim.TaskID{})}
		for i := range 2 {
			o.vars[i], o.locks[i], o.chans[i] = sim.NewVar(s, "v", 0), sim.NewMutex(s, "mu"), sim.NewChan[int](s, "ch", i)
		}
		for i, code := range r.Tasks {
			spawn := s.Spawn
			if len(r.Tasks)-i <= r.Daemons {
				spawn = s.SpawnDaemon
			}
			if id := spawn(fmt.Sprint("task", i), func(t *sim.Task) { o.run(t, code, 0) }); i == 0 {
				o.first.Set(id)
			}
		}
		x, y := o.vars[0], o.vars[1]
		for _, in := range r.Rules {
			s.Rule(in.Op, func() bool { return o.vars[1-in.V].Get() != in.N }, func() { o.compute(s, in, 0) })
		}
		s.Result(func() any { return 10*x.Get() + y.Get() })
		for _, property := range r.Properties {
			map[string]func(){
				"always":    func() { s.Always("small", func() bool { return x.Get() == 0 || y.Get() < 2 }) },
				"at end":    func() { s.AtEnd("x is not 2", func() bool { return x.Get() != 2 }) },
				"sometimes": func() { s.Sometimes("y is 1", func() bool { return y.Get() == 1 }) },
			}[property]()
		}
	})
}

// compute carries out the instructions that a rule can have too.
func (o objects) compute(s *sim.Scheduler, in instruction, register int) {
	switch v := o.vars[in.V]; in.Op {
	case "write":
		v.Set((register + in.N) % 3)
	case "add":
		v.Set((v.Get() + 1) % 3)
	case "choose":
		o.vars[s.Choose(2)].Set(v.Get() + s.Choose(2) - v.Get()/2)
	case "fail":
		if v.Get() == 1+in.N%2 {
			s.Failf("saw %d", v.Get())
		}
	}
}

func (o objects) run(t *sim.Task, code []instruction, register int) int {
	s := t.Scheduler()
	for _, in := range code {
		known := register
		child := func(t *sim.Task) int { return o.run(t, in.Body, known) }
		holding := func(lock func(*sim.Task), unlock func(sim.Scope)) {
			lock(t)
			defer unlock(t)
			child(t)
		}
		switch in.Op {
		case "yield":
			t.Yield()
		case "read":
			register = o.vars[in.V].Get()
			t.Yield()
		case "async":
			register = sim.Async(t, "child", child).Await(t)
		case "spawn":
			sim.Start(t, "child", child)
		case "race":
			register = sim.Select(t, sim.Start(t, "a", child).Case(nil), sim.Start(t, "b", func(*sim.Task) int { return 0 }).Case(nil))
		case "join":
			t.Join(o.first.Get())
		case "cancel":
			s.Cancel(sim.Async(t, "child", child).Task())
		case "kill":
			s.Kill(o.first.Get())
		case "group":
			g := sim.NewGroup(t, "group")
			g.Go(t, "member", func(t *sim.Task) error { child(t); return nil })
			_ = g.Wait(t)
		case "spin", "tick":
			sim.Abstract(t, func() bool {
				for t.Checkpoint(nil); in.Op == "tick" || o.vars[in.V].Get() == 0; t.Checkpoint(nil) {
					t.Yield()
				}
				return true
			})
		case "lock":
			holding(o.locks[in.V].Lock, o.locks[in.V].Unlock)
		case "rlock":
			holding(o.rw.RLock, o.rw.RUnlock)
		case "wlock":
			holding(o.rw.Lock, o.rw.Unlock)
		case "send":
			o.chans[in.V].Send(t, register)
		case "receive":
			register, _ = o.chans[in.V].Recv(t)
		case "select":
			register = sim.Select(t, o.chans[in.V].SendCase(1), o.chans[in.N%2].RecvCase(nil, nil))
		case "close":
			o.chans[in.V].Close(t)
		default:
			o.compute(s, in, register)
		}
	}
	return register
}
