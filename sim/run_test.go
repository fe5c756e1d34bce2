package sim_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/ravel/ravel/sim"
)

func newScheduler(t testing.TB, seed uint64) *sim.Scheduler {
	s := sim.New(seed)
	t.Cleanup(s.Close)
	return s
}

func runFor(t testing.TB, s *sim.Scheduler, steps, time int64) sim.Report {
	t.Helper()
	report, err := s.RunUntilQuiescent(steps, time)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func runAll(t testing.TB, s *sim.Scheduler) sim.Report {
	t.Helper()
	return runFor(t, s, sim.NoLimit, sim.NoLimit)
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

func TestReasonsToStop(t *testing.T) {
	for name, c := range map[string]struct {
		body func(*sim.Task) int
		want sim.Report
	}{
		"returns": {func(t *sim.Task) int { t.Sleep(3); return 7 }, sim.Report{Reason: sim.Quiescent, Steps: 3, Now: 3, Value: "7"}},
		"blocks": {
			func(t *sim.Task) int { t.Suspend("Godot"); return 0 },
			sim.Report{Reason: sim.Quiescent, Steps: 1, Blocked: []sim.BlockedTask{{Name: "a", Waits: "waits for Godot"}}},
		},
		"fails":  {func(t *sim.Task) int { t.Failf("no %d", 1); return 0 }, sim.Report{Reason: sim.Failed, Steps: 1, Value: "no 1"}},
		"panics": {func(*sim.Task) int { panic("boom") }, sim.Report{Reason: sim.Failed, Steps: 1, Value: "panic: boom"}},
		"spins": {
			func(t *sim.Task) int {
				for {
					t.Yield()
				}
			},
			sim.Report{Reason: sim.StepLimit, Steps: 50},
		},
		"wakes at the limit": {func(t *sim.Task) int { t.Sleep(100); return 1 }, sim.Report{Reason: sim.Quiescent, Steps: 3, Now: 100, Value: "1"}},
		"oversleeps": {
			func(t *sim.Task) int { t.Sleep(101); return 0 },
			sim.Report{Reason: sim.TimeLimit, Steps: 1, Blocked: []sim.BlockedTask{{Name: "a", Waits: "sleeps 101 ticks"}}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScheduler(t, 0)
			sim.Start(s, "a", c.body)
			got := runFor(t, s, 50, 100)
			got.Digest = ""
			equal(t, got, c.want)
		})
	}
}

// randomTasks uses every source of choice, and returns what its tasks did.
func randomTasks(s *sim.Scheduler) *[]string {
	log := new([]string)
	jobs := sim.NewChan[int64](s, "jobs", 1)
	for _, name := range []string{"a", "b", "c"} {
		s.Spawn(name, func(t *sim.Task) {
			for range 3 {
				t.Sleep(int64(t.Choose(3)))
				var job int64
				chosen := sim.Select(t, jobs.SendCase(s.Random(1000)), jobs.RecvCase(&job, nil))
				*log = append(*log, fmt.Sprint(name, s.Now(), chosen, job))
			}
		})
	}
	return log
}

func TestARunInPartsIsTheSameRun(t *testing.T) {
	for seed := range uint64(10) {
		whole, bySteps, byTime := newScheduler(t, seed), newScheduler(t, seed), newScheduler(t, seed)
		logs := []*[]string{randomTasks(whole), randomTasks(bySteps), randomTasks(byTime)}
		want := runAll(t, whole).Digest
		for runFor(t, bySteps, 1, sim.NoLimit).Reason == sim.StepLimit {
			continue
		}
		for now := int64(0); runFor(t, byTime, sim.NoLimit, now).Reason == sim.TimeLimit; {
			now++
		}
		equal(t, []string{runAll(t, bySteps).Digest, runAll(t, byTime).Digest}, []string{want, want})
		equal(t, logs[1:], []*[]string{logs[0], logs[0]})
	}
}

func TestTheOutsideCanActBetweenRuns(t *testing.T) {
	s := newScheduler(t, 0)
	inbox := sim.NewChan[string](s, "inbox", 0)
	var log []string
	server := s.SpawnDaemon("server", func(t *sim.Task) {
		word, _ := inbox.Recv(t)
		t.Suspend("a nudge")
		log = append(log, word)
	})
	equal(t, runAll(t, s).Blocked, []sim.BlockedTask{{Name: "server", Waits: "waits for a value from inbox", Daemon: true}})
	equal(t, inbox.TrySend(s, "hello"), true)
	runAll(t, s)
	equal(t, []bool{s.MakeRunnable(server), s.MakeRunnable(server)}, []bool{true, false})
	s.Spawn("late", func(t *sim.Task) { t.Sleep(1); log = append(log, s.TaskName(s.CurrentTask())) })
	equal(t, len(log), 0)
	equal(t, len(runAll(t, s).Blocked), 0)
	equal(t, log, []string{"hello", "late"})
	equal(t, s.CurrentTask(), sim.TaskID{})
}

func TestAFailedRunStaysFailed(t *testing.T) {
	s := newScheduler(t, 0)
	s.CallAfter(1, func() { panic("late") })
	runAll(t, s)
	s.Spawn("a", func(*sim.Task) { t.Error("a task ran after the failure") })
	report := runAll(t, s)
	equal(t, []any{report.Reason, report.Value, report.Steps}, []any{sim.Failed, "panic: late", 0})
}

func TestActionsRunInTheOrderTheyWereScheduled(t *testing.T) {
	s := newScheduler(t, 3)
	var order []int
	for i := range 20 {
		s.CallAfter(int64(5-i%2), func() { order = append(order, i) })
	}
	s.CallAfter(2, func() { s.CallAfter(3, func() { order = append(order, 20) }) })
	runAll(t, s)
	equal(t, order, []int{1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20})
}

func TestDeadlinesSaturate(t *testing.T) {
	s := newScheduler(t, 0)
	var times []int64
	s.Spawn("a", func(t *sim.Task) {
		for _, ticks := range []int64{-5, 10, sim.NoLimit, sim.NoLimit} {
			t.Sleep(ticks)
			times = append(times, s.Now())
		}
	})
	runAll(t, s)
	equal(t, times, []int64{0, 10, sim.NoLimit, sim.NoLimit})
}

func TestAYearOfSleepIsOneStep(t *testing.T) {
	const year = 365 * 24 * 3600 * 1e9
	s := newScheduler(t, 0)
	s.Spawn("bear", func(t *sim.Task) { t.Sleep(year) })
	report := runAll(t, s)
	equal(t, []int64{report.Now, int64(report.Steps)}, []int64{year, 3})
}

func TestCloseLeavesNoGoroutine(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	s := sim.New(0)
	mu := sim.NewMutex(s, "mu")
	var unwound []string
	for _, name := range []string{"a", "b", "c"} {
		s.Spawn(name, func(t *sim.Task) {
			defer func() { _ = recover(); unwound = append(unwound, name) }()
			mu.Lock(t)
			defer mu.Unlock(t)
			sim.Timeout(t, "nap", 50, func(t *sim.Task) int { t.Sleep(100); return 0 })
		})
	}
	runFor(t, s, sim.NoLimit, 10)
	s.Close()
	s.Close()
	equal(t, slices.Sorted(slices.Values(unwound)), []string{"a", "b", "c"})
	if _, err := s.RunUntilQuiescent(1, 1); err == nil || !strings.Contains(err.Error(), "closed") {
		t.Errorf("a run after Close gave %v", err)
	}
}

// BenchmarkSleepers shows that the cost of a step grows no faster than the
// logarithm of the number of sleeping tasks.
func BenchmarkSleepers(b *testing.B) {
	for _, n := range []int64{100, 1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			s := newScheduler(b, 0)
			for i := range n {
				s.Spawn("sleeper", func(t *sim.Task) {
					for nap := uint64(i); ; nap = nap*6364136223846793005 + 1 {
						t.Sleep(1 + int64(nap>>40))
					}
				})
			}
			runFor(b, s, 4*n, sim.NoLimit)
			const batch = 500_000 // so that the report, which lists the sleepers, hardly counts
			for b.Loop() {
				runFor(b, s, batch, sim.NoLimit)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*batch), "ns/step")
		})
	}
}

// BenchmarkSenders shows the same for the number of tasks that wait on a channel.
func BenchmarkSenders(b *testing.B) {
	for _, n := range []int{100, 1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			steps := 0
			for b.Loop() {
				s := sim.New(0)
				ch := sim.NewChan[int](s, "ch", n/2)
				for i := range n {
					s.Spawn("sender", func(t *sim.Task) { ch.Send(t, i) })
				}
				s.Spawn("receiver", func(t *sim.Task) {
					t.Sleep(1)
					for range n {
						ch.Recv(t)
					}
				})
				steps += runAll(b, s).Steps
				s.Close()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(steps), "ns/step")
		})
	}
}
