package sim_test

import (
	"errors"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/sim"
	"github.com/ravel/ravel/sim/internal/simtest"
	"github.com/ravel/ravel/sim/network"
)

func TestACallInATaskEndsTheStepWhicheverScopeItGets(t *testing.T) {
	type call = func(sim.Scope)
	for name, prepare := range map[string]func(*sim.Task) call{
		"Close": func(t *sim.Task) call { return sim.NewChan[int](t, "c", 0).Close },
		"Len":   func(t *sim.Task) call { c := sim.NewChan[int](t, "c", 0); return func(sim.Scope) { c.Len() } },
		"TrySend": func(t *sim.Task) call {
			c := sim.NewChan[int](t, "c", 0)
			return func(in sim.Scope) { c.TrySend(in, 1) }
		},
		"Unlock":  func(t *sim.Task) call { m := sim.NewMutex(t, "m"); m.Lock(t); return m.Unlock },
		"WUnlock": func(t *sim.Task) call { m := sim.NewRWMutex(t, "m"); m.Lock(t); return m.Unlock },
		"RUnlock": func(t *sim.Task) call { m := sim.NewRWMutex(t, "m"); m.RLock(t); return m.RUnlock },
		"Release": func(t *sim.Task) call { m := sim.NewSemaphore(t, "m", 1); m.Acquire(t); return m.Release },
		"TryAcquire": func(t *sim.Task) call {
			m := sim.NewSemaphore(t, "m", 1)
			return func(in sim.Scope) { m.TryAcquire(in) }
		},
		"Done":      func(t *sim.Task) call { w := sim.NewWaitGroup(t, "w"); w.Add(t, 1); return w.Done },
		"Signal":    func(t *sim.Task) call { return sim.NewCond(t, "c", sim.NewMutex(t, "m")).Signal },
		"Broadcast": func(t *sim.Task) call { return sim.NewCond(t, "c", sim.NewMutex(t, "m")).Broadcast },
		"Set":       func(t *sim.Task) call { p := sim.NewPromise[int](t, "p"); return func(in sim.Scope) { p.Set(in, 1) } },
		"Before":    func(*sim.Task) call { return func(in sim.Scope) { in.Before("act") } },
	} {
		t.Run(name, func(t *testing.T) {
			with := func(use func(*sim.Task, call)) func(*sim.Scheduler) {
				return logged(func(t *sim.Task, log func(any)) {
					c := prepare(t)
					spawn(t, func(*sim.Task) { log("b") })
					use(t, c)
					log("a")
				})
			}
			byTask := with(func(t *sim.Task, c call) { c(t) })
			byScheduler := with(func(t *sim.Task, c call) { c(t.Scheduler()) })
			equal(t, bothWays(t, byScheduler), "ab | ba")
			equal(t, simtest.Steps(t, byScheduler, 0), simtest.Steps(t, byTask, 0))
			equal(t, bothWays(t, with(func(t *sim.Task, c call) {
				sim.Abstract(t, func() bool { c(t.Scheduler()); return true })
			})), "ab")
		})
	}
}

var (
	errFirst  = errors.New("refused")
	errSecond = errors.New("refused")
	errThird  = fmt.Errorf("%s", "refused")
)

// passedOn returns a set-up in which a task gets one of some values, and knows it only from a Var.
func passedOn(values func() []any, name func(any) string) func(*sim.Scheduler) {
	return func(s *sim.Scheduler) {
		box := sim.NewVar[any](s, "box", nil)
		sim.Start(s, "root", func(t *sim.Task) string {
			sim.Abstract(t, func() bool { all := values(); box.Set(all[t.Choose(len(all))]); return true })
			t.Yield()
			return name(box.Get())
		})
	}
}

func TestValuesThatAProgramCanTellApartAreDifferentStates(t *testing.T) {
	sentinel := func(x any) string {
		return fmt.Sprint(slices.IndexFunc([]error{errFirst, errSecond, errThird, io.EOF}, func(e error) bool { return errors.Is(x.(error), e) }))
	}
	one := func() any { type message struct{}; return message{} }()
	other := func() any { type message struct{}; return message{} }()
	for want, setup := range map[string]func(*sim.Scheduler){
		"0 | 1 | 2":    passedOn(func() []any { return []any{errFirst, errSecond, errThird} }, sentinel),
		"-1 | 3":       passedOn(func() []any { return []any{io.EOF, errors.New("EOF")} }, sentinel),
		"-1 | 0 | 1":   passedOn(func() []any { return []any{errors.New("refused"), errFirst, errSecond} }, sentinel),
		"0 | 1":        passedOn(func() []any { return []any{fmt.Errorf("a: %w", errFirst), fmt.Errorf("a: %w", errSecond)} }, sentinel),
		"false | true": passedOn(func() []any { return []any{one, other} }, func(x any) string { return fmt.Sprint(x == one) }),
		"1 | 2": passedOn(func() []any { return []any{time.FixedZone("", 3600), time.FixedZone("", 7200)} },
			func(x any) string { return fmt.Sprint(time.Unix(0, 0).In(x.(*time.Location)).Hour()) }),
		"true": passedOn(func() []any { return []any{[]netip.Addr{netip.IPv4Unspecified()}} },
			func(x any) string { return fmt.Sprint(x.([]netip.Addr)[0] == netip.IPv4Unspecified()) }),
	} {
		equal(t, strings.Join(simtest.Outcomes(simtest.Search(t, simtest.Program(setup), explore.Options{})), " | "), want)
	}
	fresh := passedOn(func() []any { return []any{errors.New("a"), errors.New("a"), errors.New("a")} }, sentinel)
	equal(t, simtest.Search(t, simtest.Program(fresh), explore.Options{}).States, 3)
}

func TestABlockedTaskNamesTheHoldersOfItsLock(t *testing.T) {
	m, err := simtest.Program(func(s *sim.Scheduler) {
		mu, rw := sim.NewMutex(s, "mu"), sim.NewRWMutex(s, "rw")
		s.Spawn("1", func(t *sim.Task) { mu.Lock(t); rw.RLock(t) })
		s.Spawn("2", func(t *sim.Task) { rw.RLock(t); t.Sleep(3); rw.RUnlock(t); mu.Lock(t) })
		s.Spawn("3", func(t *sim.Task) { t.Sleep(1); rw.Lock(t) })
		s.Spawn("4", func(t *sim.Task) { t.Sleep(2); rw.RLock(t) })
	}).Open(model.Settings{Check: true})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	machine, _ := m.NewMachine()
	var waits []string
	for err = machine.Reset(); err == nil && machine.State().Moves > 0; {
		err = machine.Step(0, nil)
		for _, task := range machine.Describe().Tasks {
			if task.Holders != nil {
				waits = append(waits, fmt.Sprint(task.Name, task.Holders))
			}
		}
	}
	equal(t, []any{waits, err}, []any{[]string{"3[1 2]", "4[3]", "3[1]", "2[1]"}, nil})
}

func TestACycleOfLockWaitsAmongDaemonsIsADeadlock(t *testing.T) {
	simtest.Run(t, []simtest.Case{
		{Name: "two locks", Setup: daemonLocks, Want: " | deadlock"},
		{Name: "one lock twice", Want: "deadlock", Setup: func(s *sim.Scheduler) {
			rw := sim.NewRWMutex(s, "rw")
			s.SpawnDaemon("server", func(t *sim.Task) { rw.RLock(t); rw.Lock(t) })
		}},
		{Name: "a chain is no cycle", Want: "", Setup: func(s *sim.Scheduler) {
			mu := sim.NewMutex(s, "mu")
			for range 2 {
				s.SpawnDaemon("server", func(t *sim.Task) { mu.Lock(t); t.Suspend("work") })
			}
		}},
	})
}

func TestVerdictsSayNoMoreThanWasSearched(t *testing.T) {
	anyTimers := explore.Options{AnyTimers: true}
	for _, c := range []struct {
		name    string
		setup   func(*sim.Scheduler)
		options explore.Options
		verdict string // those that are right; "refused" is an error
		says    string
		omits   string
	}{
		{name: "the scheduler as a task's scope", setup: doubleClose, verdict: "violated", says: "close of closed channel"},
		{name: "two cases on one channel", setup: selectTwice, verdict: "violated", says: "got 1"},
		{name: "a property that reads no Var", setup: plainProperty, verdict: "inconclusive refused"},
		{name: "the same, live", setup: plainProperty, options: explore.Options{Live: true}, verdict: "violated"},
		{
			name: "a constant property", setup: func(s *sim.Scheduler) { s.Always("fine", func() bool { return true }) },
			verdict: "inconclusive", says: `property "fine" reads no Var`,
		},
		{name: "links under any timers", setup: triangle(network.Config{MinLatency: 1}), options: anyTimers, verdict: "violated"},
		{name: "the same with no latency", setup: triangle(network.Config{}), options: anyTimers, verdict: "violated"},
		{name: "no latency is stated", setup: triangle(network.Config{}), verdict: "proved", says: "every message arrives the moment it is sent"},
		{name: "so is a fixed one", setup: triangle(network.Config{MinLatency: 2}), verdict: "proved", says: "every message takes 2 ticks"},
		{name: "and a range", setup: triangle(network.Config{MinLatency: 2, MaxLatency: 3}), verdict: "proved", says: "from 2 to 3 ticks"},
		{name: "but none that is unknown", setup: sendTo("server"), options: anyTimers, verdict: "proved", omits: "every message"},
		{name: "equal actions keep their order", setup: twoActions(1), options: anyTimers, verdict: "proved", says: "in the order in which they were scheduled"},
		{name: "others do not", setup: twoActions(2), options: anyTimers, verdict: "violated"},
		{name: "exact timers decide an order", setup: twoActions(2), verdict: "proved", says: "try --timers any", omits: "were scheduled"},
		{name: "one timer decides none", setup: simtest.Root(func(t *sim.Task) any { t.Sleep(1); return 0 }), verdict: "proved", omits: "--timers any"},
		{name: "a mistyped address", setup: sendTo("sever"), verdict: "proved", says: `"sever", an address at which nobody ever listens`},
		{name: "a server that listens late", setup: sendTo("server"), verdict: "proved", omits: "nobody ever listens"},
		{name: "a disk that crashes", setup: withDisk(1), verdict: "proved", says: "a crash of disk keeps all that was synced"},
		{name: "one that does not", setup: withDisk(0), verdict: "proved", omits: "a crash of disk"},
		{name: "a heartbeat hides no deadlock", setup: heartbeat, verdict: "violated", says: "x and y can never move again"},
		{name: "daemons that deadlock", setup: daemonLocks, verdict: "violated", says: "deadlock"},
		{name: "no run ends", setup: endlessRule, verdict: "inconclusive", says: "never judged"},
		{name: "only starvation times out", setup: timeoutBesideARule, verdict: "proved"},
		{name: "a key that holds all", setup: retries(true), verdict: "proved", says: "the key of each Checkpoint"},
		{name: "no key", setup: sendTo("server"), verdict: "proved", omits: "Checkpoint"},
		{name: "a key that leaves out a counter", setup: retries(false), verdict: "violated inconclusive refused"},
		{name: "the same in one seed", setup: rareRounds, options: explore.Options{FirstSeed: 22, Seeds: 1}, verdict: "violated refused"},
		{name: "a plain variable in a rare schedule", setup: plainDuplicateCount, verdict: "violated inconclusive refused"},
		{name: "rules that are stuck", setup: ruleDeadlock, verdict: "proved", says: "counts as returned", omits: "deadlocks"},
		{name: "a goal that holds at once", setup: goalAtStart, verdict: "proved", says: "already holds at the start"},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.options.Workers = 1
			verdict, words := "refused", new(strings.Builder)
			if report, err := explore.Check(t.Context(), simtest.Program(c.setup), c.options); err != nil {
				words.WriteString(err.Error())
			} else if verdict = report.Verdict; report.WriteText(words, 1000, "ravel") != nil {
				t.Fatal("cannot write the report")
			}
			text := words.String()
			if !slices.Contains(strings.Fields(c.verdict), verdict) || !strings.Contains(text, c.says) || c.omits != "" && strings.Contains(text, c.omits) {
				t.Errorf("want %s, with %q and without %q; got %s:\n%s", c.verdict, c.says, c.omits, verdict, text)
			}
		})
	}
}
