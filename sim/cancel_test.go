package sim_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/internal/simtest"
)

// logged returns a set-up with a root task, whose result is the words that its tasks log.
func logged(body func(t *sim.Task, log func(any))) func(*sim.Scheduler) {
	return func(s *sim.Scheduler) {
		words := sim.NewVar(s, "log", "")
		s.Spawn("root", func(t *sim.Task) {
			body(t, func(word any) { words.Set(words.Get() + fmt.Sprint(word)) })
		})
		s.Result(func() any { return words.Get() })
	}
}

func spawn(t *sim.Task, body func(*sim.Task)) sim.TaskID { return t.Scheduler().Spawn("child", body) }

func TestCancellation(t *testing.T) {
	simtest.Run(t, []simtest.Case{
		{Name: "at any point", Want: ". | a- . | ab- .", FIFO: "a- .", Setup: logged(func(t *sim.Task, log func(any)) {
			child := spawn(t, func(t *sim.Task) {
				defer t.Shield(func() { t.Sleep(1); log("- ") })
				log("a")
				t.Yield()
				log("b")
			})
			t.Yield()
			t.Scheduler().Cancel(child)
			t.Shield(func() { t.Join(child) })
			log(".")
		})},
		{Name: "only once", Want: "task cancelled", Setup: logged(func(t *sim.Task, log func(any)) {
			s, root := t.Scheduler(), t.ID()
			spawn(t, func(t *sim.Task) { s.Cancel(root); t.Yield(); s.Cancel(root) })
			defer func() { t.Sleep(1); log(recover()) }()
			t.Suspend("nothing")
		})},
		{Name: "shielded", Want: "a", Setup: logged(func(t *sim.Task, log func(any)) {
			t.Scheduler().Cancel(t.ID())
			t.Shield(func() { t.Sleep(1); log("a") })
			t.Yield()
			log("b")
		})},
		{Name: "awaited", Want: "failed: root awaited child, which was cancelled", Setup: logged(func(t *sim.Task, _ func(any)) {
			child := sim.Start(t, "child", func(*sim.Task) int { return 1 })
			t.Scheduler().Cancel(child.Task())
			child.Await(t)
		})},
		{Name: "a kill takes the descendants and skips clean-up", Want: ".", Setup: logged(func(t *sim.Task, log func(any)) {
			hang := func(t *sim.Task) { defer log("deferred"); t.Suspend("nothing") }
			child := spawn(t, func(t *sim.Task) { spawn(t, hang); hang(t) })
			t.Yield()
			t.Scheduler().Kill(child)
			log(".")
		})},
		{Name: "a cancelled task leaves every lock free", Want: "true", Setup: logged(func(t *sim.Task, log func(any)) {
			mu, rw, sem := sim.NewMutex(t, "mu"), sim.NewRWMutex(t, "rw"), sim.NewSemaphore(t, "sem", 1)
			cond := sim.NewCond(t, "cond", mu)
			child := spawn(t, func(t *sim.Task) {
				sem.Acquire(t)
				defer sem.Release(t)
				rw.RLock(t)
				defer rw.RUnlock(t)
				mu.Lock(t)
				defer mu.Unlock(t)
				cond.Wait(t)
			})
			cond.Signal(t)
			t.Scheduler().Cancel(child)
			t.Join(child)
			rw.Lock(t)
			log(mu.TryLock(t) && sem.TryAcquire(t))
		})},
		{Name: "a cancelled receiver swallows no value", Want: "7", Setup: logged(func(t *sim.Task, log func(any)) {
			ch := sim.NewChan[int](t, "ch", 1)
			receive := func(t *sim.Task) { v, _ := ch.Recv(t); log(v) }
			child := spawn(t, receive)
			ch.Send(t, 7)
			t.Yield()
			t.Scheduler().Cancel(child)
			if t.Join(child); ch.Len() > 0 {
				receive(t)
			}
		})},
	})
}

// A blocker is an object on which wait blocks until the root calls clear, once.
type blocker struct{ wait, clear func(*sim.Task) }

var blockers = map[string]func(*sim.Task) blocker{
	"Mutex": func(t *sim.Task) blocker {
		mu := sim.NewMutex(t, "mu")
		mu.Lock(t)
		return blocker{mu.Lock, func(t *sim.Task) { mu.Unlock(t) }}
	},
	"RWMutex.Lock": func(t *sim.Task) blocker {
		mu := sim.NewRWMutex(t, "mu")
		mu.RLock(t)
		return blocker{mu.Lock, func(t *sim.Task) { mu.RUnlock(t) }}
	},
	"RWMutex.RLock": func(t *sim.Task) blocker {
		mu := sim.NewRWMutex(t, "mu")
		mu.Lock(t)
		return blocker{func(t *sim.Task) { mu.RLock(t); mu.RUnlock(t); mu.Lock(t) }, func(t *sim.Task) { mu.Unlock(t) }}
	},
	"Semaphore": func(t *sim.Task) blocker {
		sem := sim.NewSemaphore(t, "sem", 1)
		sem.Acquire(t)
		return blocker{sem.Acquire, func(t *sim.Task) { sem.Release(t) }}
	},
	"WaitGroup": func(t *sim.Task) blocker {
		wg := sim.NewWaitGroup(t, "wg")
		wg.Add(t, 1)
		return blocker{wg.Wait, func(t *sim.Task) { wg.Done(t) }}
	},
	"Cond": func(t *sim.Task) blocker {
		mu := sim.NewMutex(t, "mu")
		cond := sim.NewCond(t, "cond", mu)
		return blocker{func(t *sim.Task) { mu.Lock(t); defer mu.Unlock(t); cond.Wait(t) }, func(t *sim.Task) { cond.Signal(t) }}
	},
	"Send": func(t *sim.Task) blocker {
		ch := sim.NewChan[int](t, "ch", 0)
		return blocker{func(t *sim.Task) { ch.Send(t, 1) }, func(t *sim.Task) { ch.Recv(t) }}
	},
	"Recv": func(t *sim.Task) blocker {
		ch := sim.NewChan[int](t, "ch", 0)
		return blocker{func(t *sim.Task) { ch.Recv(t) }, func(t *sim.Task) { ch.Send(t, 1) }}
	},
	"Promise": func(t *sim.Task) blocker {
		p := sim.NewPromise[int](t, "p")
		return blocker{func(t *sim.Task) { p.Await(t) }, func(t *sim.Task) { p.Set(t, 1) }}
	},
}

var interruptions = map[string]func(*sim.Scheduler, sim.TaskID){"Cancel": (*sim.Scheduler).Cancel, "Kill": (*sim.Scheduler).Kill}

// The first waiter is stopped, and the second must get through. A stale entry
// would swallow the wake-up, or end the wait in the first one's clean-up.
func TestAStoppedWaiterLeavesTheQueue(t *testing.T) {
	for object, makeBlocker := range blockers {
		for how, stop := range interruptions {
			t.Run(object+"/"+how, func(t *testing.T) {
				equal(t, bothWays(t, logged(func(t *sim.Task, log func(any)) {
					o := makeBlocker(t)
					first := t.Scheduler().SpawnDaemon("first", func(t *sim.Task) {
						defer func() { t.Suspend("nothing"); log("woken by mistake") }()
						o.wait(t)
						log("first")
					})
					spawn(t, func(t *sim.Task) { t.Sleep(1); o.wait(t); log("second") })
					t.Sleep(2)
					stop(t.Scheduler(), first)
					o.clear(t)
				})), "second")
			})
		}
	}
}

func TestAStrayWakeUpEndsNoWait(t *testing.T) {
	for object, makeBlocker := range blockers {
		t.Run(object, func(t *testing.T) {
			equal(t, bothWays(t, logged(func(t *sim.Task, log func(any)) {
				o := makeBlocker(t)
				waiter := spawn(t, func(t *sim.Task) { o.wait(t); log("through") })
				t.Sleep(1)
				t.Scheduler().MakeRunnable(waiter)
				t.Sleep(1)
				log("clear, ")
				o.clear(t)
			})), "clear, through")
		})
	}
}

func TestAStoppedWriterLetsReadersIn(t *testing.T) {
	for how, stop := range interruptions {
		t.Run(how, func(t *testing.T) {
			equal(t, bothWays(t, logged(func(t *sim.Task, log func(any)) {
				mu := sim.NewRWMutex(t, "mu")
				mu.RLock(t)
				writer := spawn(t, mu.Lock)
				spawn(t, func(t *sim.Task) { t.Sleep(1); mu.RLock(t); log("read") })
				t.Sleep(2)
				log("stop, ")
				stop(t.Scheduler(), writer)
			})), "stop, read")
		})
	}
}

func TestTimeoutsAndGroups(t *testing.T) {
	timeout := func(work int64) func(*sim.Scheduler) {
		return logged(func(t *sim.Task, log func(any)) {
			result, ok := sim.Timeout(t, "work", 5, func(t *sim.Task) int {
				defer func() { t.Yield(); log("clean ") }()
				t.Sleep(work)
				return 7
			})
			log(fmt.Sprint(result, ok))
		})
	}
	member := func(log func(any), ticks int64, err error) func(*sim.Task) error {
		return func(t *sim.Task) error {
			t.Sleep(ticks)
			log(ticks)
			return err
		}
	}
	either := "clean 7 true | clean 0 false | 0 false"
	simtest.Run(t, []simtest.Case{
		{Name: "in time", Setup: timeout(4), Want: "clean 7 true", AnyTimers: either},
		{Name: "a tie", Setup: timeout(5), Want: "clean 7 true | clean 0 false | 0 false", AnyTimers: either},
		{Name: "too late", Setup: timeout(6), Want: "clean 0 false", AnyTimers: either},
		{Name: "nested timeouts leave no task", Want: "false", Setup: logged(func(t *sim.Task, log func(any)) {
			_, ok := sim.Timeout(t, "outer", 1, func(t *sim.Task) int {
				sim.Timeout(t, "inner", 9, func(t *sim.Task) int { t.Suspend("nothing"); return 0 })
				t.Suspend("nothing")
				return 0
			})
			log(ok)
		})},
		{Name: "a timeout eats no value", Want: "7", Setup: logged(func(t *sim.Task, log func(any)) {
			ch := sim.NewChan[int](t, "ch", 0)
			spawn(t, func(t *sim.Task) { t.Sleep(5); ch.Send(t, 7) })
			value, ok := sim.Timeout(t, "get", 5, func(t *sim.Task) int { v, _ := ch.Recv(t); return v })
			if !ok {
				value, _ = ch.Recv(t)
			}
			log(value)
		})},
		{Name: "a group waits for all", Want: "12<nil>", AnyTimers: "12<nil> | 21<nil>", Setup: logged(func(t *sim.Task, log func(any)) {
			g := sim.NewGroup(t, "g")
			g.Go(t, "a", func(t *sim.Task) error { g.Go(t, "b", member(log, 2, nil)); return member(log, 1, nil)(t) })
			log(g.Wait(t))
		})},
		{Name: "the first error cancels the rest", Want: "1a", AnyTimers: "1a | 2b", Setup: logged(func(t *sim.Task, log func(any)) {
			g := sim.NewGroup(t, "g")
			g.Go(t, "a", member(log, 1, errors.New("a")))
			g.Go(t, "b", member(log, 2, errors.New("b")))
			err := g.Wait(t)
			g.Go(t, "late", member(log, 3, nil))
			log(err)
		})},
		{Name: "a cancelled waiter takes the group along", Want: "root | member root", Setup: logged(func(t *sim.Task, log func(any)) {
			g, root := sim.NewGroup(t, "g"), t.ID()
			g.Go(t, "a", func(t *sim.Task) error {
				defer func() { t.Sleep(1); log("member ") }()
				t.Suspend("nothing")
				return nil
			})
			spawn(t, func(t *sim.Task) { t.Scheduler().Cancel(root) })
			defer log("root")
			log(g.Wait(t))
		})},
	})
}
