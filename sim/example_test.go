package sim_test

import (
	"errors"
	"fmt"

	"github.com/ravel/ravel/sim"
)

func Example() {
	s := sim.New(7)
	defer s.Close()

	jobs := sim.NewChan[int](s, "jobs", 0)
	s.Spawn("producer", func(t *sim.Task) {
		for job := range 2 {
			t.Sleep(1000)
			jobs.Send(t, job)
		}
	})
	s.Spawn("consumer", func(t *sim.Task) {
		for job, ok := jobs.Recv(t); ok; job, ok = jobs.Recv(t) {
			fmt.Println("job", job, "at", s.Now())
		}
	})

	report, err := s.RunUntilQuiescent(sim.NoLimit, sim.NoLimit)
	if err != nil {
		panic(err)
	}
	fmt.Println(report.Reason)
	for _, task := range report.Blocked { // nobody closed the channel
		fmt.Println(task.Name, task.Waits)
	}
	// Output:
	// job 0 at 1000
	// job 1 at 2000
	// quiescent
	// consumer waits for a value from jobs
}

// run runs one task, and those that it spawns, to the end.
func run(body func(*sim.Task)) {
	s := sim.New(0)
	defer s.Close()
	s.Spawn("main", body)
	if report, err := s.RunUntilQuiescent(sim.NoLimit, sim.NoLimit); err != nil || report.Reason != sim.Quiescent {
		fmt.Println(report, err)
	}
}

func ExampleSelect() {
	run(func(t *sim.Task) {
		slow := sim.Async(t, "slow", func(t *sim.Task) string { t.Sleep(10); return "an answer" })
		var answer string
		for sim.Select(t, slow.Case(&answer), sim.After(4)) == 1 {
			fmt.Println("still waiting")
		}
		fmt.Println(answer)
	})
	// Output:
	// still waiting
	// still waiting
	// an answer
}

func ExampleTimeout() {
	run(func(t *sim.Task) {
		_, ok := sim.Timeout(t, "download", 5, func(t *sim.Task) string {
			defer fmt.Println("cleans up")
			t.Sleep(60)
			return "data"
		})
		fmt.Println(ok, "at", t.Scheduler().Now())
	})
	// Output:
	// cleans up
	// false at 5
}

func ExampleGroup() {
	run(func(t *sim.Task) {
		g := sim.NewGroup(t, "fetches")
		g.Go(t, "slow", func(t *sim.Task) error { t.Sleep(60); return nil })
		g.Go(t, "broken", func(t *sim.Task) error { t.Sleep(1); return errors.New("refused") })
		fmt.Println(g.Wait(t), "at", t.Scheduler().Now())
	})
	// Output: refused at 1
}

// A gate is an object of your own, made of a Var, Suspend and MakeRunnable.
func ExampleTask_Suspend() {
	run(func(t *sim.Task) {
		s := t.Scheduler()
		waiting := sim.NewVar(t, "gate", []sim.TaskID{})
		s.Spawn("guest", func(t *sim.Task) {
			waiting.Set(append(waiting.Get(), t.ID()))
			t.Suspend("the gate")
			fmt.Println("in at", s.Now())
		})
		t.Sleep(9)
		for _, guest := range waiting.Get() {
			s.MakeRunnable(guest)
		}
	})
	// Output: in at 9
}
