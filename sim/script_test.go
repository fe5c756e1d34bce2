package sim_test

import (
	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/internal/simtest"
)

// The objects interface is one task's view of a few shared objects. A script is written against
// it once, and runs both in the simulator and on real goroutines.
type objects interface {
	log(word string) // the outcome is all the words, in order
	sleep(ticks int64)
	// choose selects among the arms, on channels of capacity 0, 1 and 2.
	choose(arms ...arm) (index, value int, ok bool)
	close(channel int)
	call(method string) // on a lock, a WaitGroup, or the Cond of the Mutex
	tryLock() bool
}

type arm struct {
	kind           armKind
	channel, value int
	ticks          int64
}

type armKind int

const (
	sends armKind = iota
	receives
	timesOut
	defaults
)

const channels = 3

// A script is the tasks of a program. One that panics logs "!".
type script []func(objects)

func (tasks script) run(i int, w objects) {
	defer func() {
		if recover() != nil {
			w.log("!")
		}
	}()
	tasks[i](w)
}

// simulate is the set-up of a script.
func (tasks script) simulate(s *sim.Scheduler) {
	mu := sim.NewMutex(s, "mu")
	shared := simObjects{
		words: sim.NewVar(s, "log", ""), mu: mu, rw: sim.NewRWMutex(s, "rw"), cond: sim.NewCond(s, "cond", mu),
		wg: sim.NewWaitGroup(s, "wg"), sem: sim.NewSemaphore(s, "sem", 1),
	}
	for capacity := range channels {
		shared.channels[capacity] = sim.NewChan[int](s, "ch", capacity)
	}
	for i := range tasks {
		s.Spawn("task", func(t *sim.Task) {
			w := shared
			w.t = t
			tasks.run(i, w)
		})
	}
	s.Result(func() any { return shared.words.Get() })
}

func (tasks script) program() sim.Program { return simtest.Program(tasks.simulate) }

type simObjects struct {
	t        *sim.Task
	words    sim.Var[string]
	channels [channels]sim.Chan[int]
	mu       sim.Mutex
	rw       sim.RWMutex
	cond     sim.Cond
	wg       sim.WaitGroup
	sem      sim.Semaphore
}

// log yields first, as a goroutine can be preempted there.
func (w simObjects) log(word string) {
	w.t.Yield()
	sim.Abstract(w.t, func() bool { w.words.Set(w.words.Get() + word); return true })
}

func (w simObjects) sleep(ticks int64) { w.t.Sleep(ticks) }
func (w simObjects) close(channel int) { w.channels[channel].Close(w.t) }
func (w simObjects) tryLock() bool     { return w.mu.TryLock(w.t) }

func (w simObjects) choose(arms ...arm) (index, value int, ok bool) {
	var cases []sim.Case
	for _, a := range arms {
		c := w.channels[a.channel]
		cases = append(cases, [...]sim.Case{c.SendCase(a.value), c.RecvCase(&value, &ok), sim.After(a.ticks), sim.Default()}[a.kind])
	}
	index = sim.Select(w.t, cases...)
	return index, value, ok
}

func (w simObjects) call(method string) {
	t := w.t
	map[string]func(){
		"Lock": func() { w.mu.Lock(t) }, "Unlock": func() { w.mu.Unlock(t) },
		"WLock": func() { w.rw.Lock(t) }, "WUnlock": func() { w.rw.Unlock(t) },
		"RLock": func() { w.rw.RLock(t) }, "RUnlock": func() { w.rw.RUnlock(t) },
		"Acquire": func() { w.sem.Acquire(t) }, "Release": func() { w.sem.Release(t) },
		"Await": func() { w.cond.Wait(t) }, "Signal": func() { w.cond.Signal(t) }, "Broadcast": func() { w.cond.Broadcast(t) },
		"Add": func() { w.wg.Add(t, 1) }, "Done": func() { w.wg.Done(t) }, "Wait": func() { w.wg.Wait(t) },
	}[method]()
}
