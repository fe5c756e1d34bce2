package explore_test

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/sim"
)

// An instruction is one line of a generated task.
type instruction struct {
	op   string
	v, n int
	body []instruction
}

// A recipe is a generated program. It prints as its source.
type recipe struct {
	tasks      [][]instruction
	rule       bool
	properties []string
	options    explore.Options
}

// Each program draws on only a few kinds of instruction, so that some have none
// that turns reduction off.
var instructionKinds = [][]string{
	{"yield", "async", "spawn"}, {"read", "write", "add"}, {"choose", "fault"}, {"sleep", "after"}, {"fail"},
	{"spin", "flip"}, {"lock", "send", "receive"}, {"cancel"}, {"now"},
}

func drawRecipe(t *rapid.T) recipe {
	// Rapid favours small numbers, which would make most programs alike, so each draw is scattered.
	draws := uint64(0)
	below := func(n int, label string) int {
		draws++
		return int(hash.Join(rapid.Uint64().Draw(t, label), draws) % uint64(n))
	}
	ops := slices.Concat(instructionKinds[0], instructionKinds[1])
	for _, kinds := range instructionKinds[2:] {
		if below(3, "uses "+kinds[0]) == 0 {
			ops = append(ops, kinds...)
		}
	}
	budget := 9
	var block func(depth int) []instruction
	block = func(depth int) (code []instruction) {
		for n := 1 + below(3, "length"); n > 0 && budget > 0; n-- {
			budget--
			in := instruction{op: ops[below(len(ops), "op")], v: below(2, "variable"), n: below(3, "number")}
			if depth < 2 && slices.Contains([]string{"async", "spawn", "lock", "cancel"}, in.op) {
				in.body = block(depth + 1)
			}
			code = append(code, in)
		}
		return code
	}
	p := recipe{tasks: [][]instruction{block(0), block(0)}, rule: below(6, "rule") == 0}
	for _, property := range []string{"always", "at end", "sometimes", "eventually"} {
		if below(5, property) == 0 {
			p.properties = append(p.properties, property)
		}
	}
	p.options = explore.Options{FIFO: below(5, "fifo") == 0, AnyTimers: below(3, "timers") == 0, MaxSteps: 200, Workers: 1 + below(2, "workers")}
	return p
}

// A world is what the tasks of a generated program share.
type world struct {
	vars  [2]sim.Var[int]
	locks [2]sim.Mutex
	pipe  sim.Chan[int]
}

func (p recipe) program() sim.Program {
	return isolated(func(s *sim.Scheduler) {
		w := world{
			vars:  [2]sim.Var[int]{sim.NewVar(s, "x", 0), sim.NewVar(s, "y", 0)},
			locks: [2]sim.Mutex{sim.NewMutex(s, "m"), sim.NewMutex(s, "n")},
			pipe:  sim.NewChan[int](s, "pipe", 1),
		}
		x, y := w.vars[0], w.vars[1]
		for i, code := range p.tasks {
			sim.Start(s, fmt.Sprint("task", i), func(t *sim.Task) int { return w.run(t, code, 0, fmt.Sprint(i)) })
		}
		if p.rule {
			s.Rule("copy", func() bool { return x.Get() > 0 }, func() { y.Set(x.Get()) })
		}
		s.Result(func() any { return 10*x.Get() + y.Get() })
		for _, property := range p.properties {
			map[string]func(){
				"always":     func() { s.Always("not both 2", func() bool { return x.Get()+y.Get() < 4 }) },
				"at end":     func() { s.AtEnd("x is not 2", func() bool { return x.Get() != 2 }) },
				"sometimes":  func() { s.Sometimes("x is 1", func() bool { return x.Get() == 1 }) },
				"eventually": func() { s.Eventually("one is set", func() bool { return x.Get()+y.Get() > 0 }) },
			}[property]()
		}
	})
}

// run interprets code. Children capture the register, and so what their parent has read.
func (w world) run(t *sim.Task, code []instruction, register int, at string) int {
	for i, in := range code {
		v, known, here := w.vars[in.v], register, fmt.Sprint(at, ".", i)
		child := func(t *sim.Task) int { return w.run(t, in.body, known, here) + known }
		switch in.op {
		case "yield":
			t.Yield()
		case "async":
			register = sim.Async(t, "child", child).Await(t) % 3
		case "spawn":
			sim.Start(t, "child", child)
		case "cancel":
			victim := sim.Async(t, "victim", child)
			t.Scheduler().Cancel(victim.Task())
		case "read":
			register = v.Get()
			t.Yield()
		case "write":
			v.Set((register + in.n) % 3)
		case "add":
			v.Set((v.Get() + 1) % 3)
		case "choose":
			register = t.Choose(2 + in.v)
		case "fault":
			if sim.NewHazard(t, "", sim.Risk{Budget: 1, Probability: 0.25}).Strikes(t) {
				register = in.n
			}
		case "sleep":
			t.Sleep(int64(in.n))
		case "after":
			t.Scheduler().CallAfter(int64(in.n), func() { v.Set((known + 1) % 3) })
		case "now":
			register = int(t.Scheduler().Now() % 3)
		case "fail":
			if v.Get() == in.n && register != in.n {
				t.Failf("%v is %d", v, in.n)
			}
		case "spin", "flip":
			w.spin(t, in, here, register)
		case "lock":
			w.locks[in.v].Lock(t)
			register = w.run(t, in.body, register, here)
			w.locks[in.v].Unlock(t)
		case "send":
			w.pipe.Send(t, register)
		case "receive":
			register, _ = w.pipe.Recv(t)
		}
	}
	return register
}

func (w world) spin(t *sim.Task, in instruction, at string, register int) {
	// Abstract keeps the history from before the loop, which holds what the callers know.
	sim.Abstract(t, func() bool {
		for t.Checkpoint(at); w.vars[in.v].Get() == 0; t.Checkpoint(at) {
			if other := w.vars[1-in.v]; in.op == "flip" {
				other.Set((other.Get() + register) % 3)
			}
			t.Yield()
		}
		return true
	})
}
