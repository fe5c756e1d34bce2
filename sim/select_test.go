package sim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/internal/simtest"
)

func bothWays(t *testing.T, setup func(*sim.Scheduler)) string {
	t.Helper()
	return strings.Join(simtest.BothWays(t, simtest.Program(setup), explore.Options{}), " | ")
}

func TestSelectOverFutures(t *testing.T) {
	race := func(a, b, patience int64) func(*sim.Scheduler) {
		return logged(func(t *sim.Task, log func(any)) {
			start := func(name string, ticks int64) sim.Future[string] {
				return sim.Start(t, name, func(t *sim.Task) string { t.Sleep(ticks); return name })
			}
			first, second, winner := start("a", a), start("b", b), "none"
			sim.Select(t, first.Case(&winner), second.Case(&winner), sim.After(patience))
			log(winner + " of " + first.Await(t) + second.Await(t))
		})
	}
	all := "a of ab | b of ab | none of ab"
	simtest.Run(t, []simtest.Case{
		{Name: "the loser runs on", Setup: race(2, 1, 3), Want: "b of ab", AnyTimers: all},
		{Name: "a timeout", Setup: race(2, 2, 1), Want: "none of ab", AnyTimers: all},
		{Name: "a tie of three", Setup: race(1, 1, 1), Want: all},
		{Name: "a close wakes any of the cases on its channel", Want: "0 | 2", Setup: simtest.Root(func(t *sim.Task) any {
			s, c := t.Scheduler(), sim.NewChan[int](t, "c", 0)
			s.CallAfter(1, func() { c.Close(s) })
			return sim.Select(t, c.RecvCase(nil, nil), sim.Case{}, c.RecvCase(nil, nil))
		})},
		{Name: "so does a promise", Want: "0 | 1", Setup: simtest.Root(func(t *sim.Task) any {
			s, p := t.Scheduler(), sim.NewPromise[int](t, "p")
			s.CallAfter(1, func() { p.Set(s, 1) })
			return sim.Select(t, p.Case(nil), p.Case(nil))
		})},
		{Name: "a nil channel is never ready", Want: "2 false", Setup: func(s *sim.Scheduler) {
			var none sim.Chan[int]
			sim.Start(s, "root", func(t *sim.Task) string {
				s.SpawnDaemon("hangs", func(t *sim.Task) { none.Recv(t); t.Failf("received") })
				return fmt.Sprint(sim.Select(t, none.RecvCase(nil, nil), none.SendCase(1), sim.Default()), none.TrySend(t, 1))
			})
		}},
		{Name: "the first Set wins", Want: "11 | 22", FIFO: "11", Setup: logged(func(t *sim.Task, log func(any)) {
			p := sim.NewPromise[int](t, "p")
			spawn(t, func(t *sim.Task) { log(p.Await(t)) })
			for _, value := range []int{1, 2} {
				spawn(t, func(t *sim.Task) {
					if p.Set(t, value) {
						log(value)
					}
				})
			}
		})},
		{Name: "an action sets a promise", Want: "0 7", AnyTimers: "0 7 | 1 0", Setup: simtest.Root(func(t *sim.Task) any {
			s, p, value := t.Scheduler(), sim.NewPromise[int](t, "p"), 0
			s.CallAfter(1, func() { p.Set(s, 7) })
			index := sim.Select(t, p.Case(&value), sim.After(2))
			return fmt.Sprint(index, value)
		})},
	})
}

func TestAStructThatEmbedsATaskEndsItsStep(t *testing.T) {
	type client struct{ *sim.Task }
	equal(t, bothWays(t, func(s *sim.Scheduler) {
		full, jobs := sim.NewVar(s, "full", false), sim.NewChan[int](s, "jobs", 1)
		sim.Start(s, "root", func(t *sim.Task) bool { return full.Get() || jobs.TrySend(client{t}, 1) })
		s.Spawn("rival", func(*sim.Task) { full.Set(jobs.TrySend(s, 2)) })
	}), "false | true")
}

func TestValuesAndHandlesTravel(t *testing.T) {
	type kit struct {
		numbers []int
		reply   sim.Chan[*int]
		mu      sim.Mutex
		rw      sim.RWMutex
		sem     sim.Semaphore
		cond    sim.Cond
		wg      sim.WaitGroup
		group   sim.Group
		promise sim.Promise[int]
		future  sim.Future[int]
	}
	equal(t, bothWays(t, simtest.Root(func(t *sim.Task) any {
		post, mu := sim.NewChan[kit](t, "post", 1), sim.NewMutex(t, "mu")
		k := kit{
			[]int{1}, sim.NewChan[*int](t, "reply", 0), mu, sim.NewRWMutex(t, "rw"), sim.NewSemaphore(t, "sem", 1),
			sim.NewCond(t, "cond", mu), sim.NewWaitGroup(t, "wg"), sim.NewGroup(t, "group"), sim.NewPromise[int](t, "promise"),
			sim.Start(t, "ten", func(*sim.Task) int { return 10 }),
		}
		spawn(t, func(t *sim.Task) {
			k, _ := post.Recv(t)
			k.mu.Lock(t)
			k.reply.Send(t, new(k.numbers[0]+k.future.Await(t)))
		})
		post.Send(t, sim.NewVar(t, "kit", k).Get())
		k.numbers[0] = 2
		sum, _ := k.reply.Recv(t)
		return []any{sum, mu.TryLock(t), k}
	})), "[11 false {[2] reply mu rw sem cond wg group promise ten}]")
}

func TestObjectsAddFewStates(t *testing.T) {
	for _, c := range []struct {
		script string
		states int
	}{
		// Each task is new, about to lock, holding or done, and both cannot hold: 15.
		// Either may also be blocked while the other holds, or woken once it is done.
		{"Lock Unlock; Lock Unlock", 15 + 2 + 2},
		// Of three, the others are each new, about to lock or done: 3³ with no holder.
		// Each may also be blocked, in either order: 3 × 4² with a holder. A woken one
		// needs another to be done: 3 × 5 + 3 with no holder, and 3 × 2 with one.
		{"Lock Unlock; Lock Unlock; Lock Unlock", 27 + 48 + 18 + 6},
	} {
		equal(t, simtest.Search(t, parse(c.script).program(), explore.Options{}).States, c.states)
	}
}

// A waiter that loses the race for a lock again and again is in the same state each time.
func TestALoopOverObjectsIsFinite(t *testing.T) {
	summary := simtest.Search(t, simtest.Program(func(s *sim.Scheduler) {
		mu, ch := sim.NewMutex(s, "mu"), sim.NewChan[int](s, "ch", 1)
		for range 2 {
			s.Spawn("worker", func(t *sim.Task) {
				for {
					t.Checkpoint(nil)
					mu.Lock(t)
					sim.Select(t, ch.SendCase(1), ch.RecvCase(nil, nil))
					mu.Unlock(t)
				}
			})
		}
	}), explore.Options{})
	equal(t, []any{summary.Cyclic, len(summary.Outcomes)}, []any{true, 0})
}

func TestStepsReadWell(t *testing.T) {
	equal(t, simtest.Steps(t, simtest.Root(func(t *sim.Task) any {
		mu, ch := sim.NewMutex(t, "mu"), sim.NewChan[*[2]int](t, "ch", 0)
		spawn(t, func(t *sim.Task) { mu.Lock(t); ch.Send(t, &[2]int{1, 2}) })
		mu.Lock(t)
		mu.Unlock(t)
		return sim.Select(t, ch.RecvCase(nil, nil), sim.After(5))
	}), 0), []string{
		"root: starts child, is about to lock mu",
		"child: is about to lock mu",
		"root: locks mu, is about to unlock mu",
		"child: waits for lock mu",
		"root: unlocks mu, is about to select",
		"child: locks mu, is about to send on ch",
		"root: waits for a value from ch or 5 ticks",
		"child: sends [1 2] on ch, returns",
		"root: receives [1 2] from ch, returns 0",
	})
}

func TestMisuseIsNamed(t *testing.T) {
	for want, body := range map[string]func(*sim.Task){
		"task root gives channel ch a capacity of -1":        func(t *sim.Task) { sim.NewChan[int](t, "ch", -1) },
		"task root gives semaphore sem a size of -1":         func(t *sim.Task) { sim.NewSemaphore(t, "sem", -1) },
		`gives "loss" a budget of 1 and a probability of 2`:  func(t *sim.Task) { sim.NewHazard(t, "loss", sim.Risk{Budget: 1, Probability: 2}) },
		"task root calls Assume, which only the set-up may":  func(t *sim.Task) { t.Scheduler().Assume("much") },
		"holds a func, which cannot be compared or copied":   func(t *sim.Task) { sim.NewChan[func()](t, "ch", 1).Send(t, func() {}) },
		"a CallAfter action of task root calls lock mu, but": func(t *sim.Task) { t.Scheduler().CallAfter(1, func() { sim.NewMutex(t, "mu").Lock(t) }) },
	} {
		simtest.Refuses(t, logged(func(t *sim.Task, _ func(any)) { body(t) }), want)
	}
	for want, body := range map[string]func(*sim.Task){
		"unlock of unlocked mutex mu":    func(t *sim.Task) { sim.NewMutex(t, "mu").Unlock(t) },
		"Unlock of unlocked RWMutex mu":  func(t *sim.Task) { sim.NewRWMutex(t, "mu").Unlock(t) },
		"RUnlock of unlocked RWMutex mu": func(t *sim.Task) { sim.NewRWMutex(t, "mu").RUnlock(t) },
		"panic: close of nil channel":    func(t *sim.Task) { sim.Chan[int]{}.Close(t) },
		"panic: sim: a zero Var, lock or other object was used; make it with its New function": sim.Mutex{}.Lock,
	} {
		equal(t, bothWays(t, logged(func(t *sim.Task, _ func(any)) { body(t) })), "failed: "+want)
	}
}
