package explore_test

import (
	"context"
	"fmt"
	"log"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/sim"
)

// Two tasks each read a counter, let the other run, and write it plus one.
func counter() sim.Program {
	return sim.Program{Name: "counter", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
		count := sim.NewVar(s, "count", 0)
		for _, name := range []string{"alice", "bob"} {
			s.Spawn(name, func(t *sim.Task) {
				seen := count.Get()
				t.Yield()
				count.Set(seen + 1)
			})
		}
		s.Result(func() any { return count.Get() })
		s.AtEnd("both are counted", func() bool { return count.Get() == 2 })
	}}
}

func ExampleExplore() {
	result, err := explore.Explore(context.Background(), counter(), explore.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Summary.Schedules, "schedules")
	for _, outcome := range result.Summary.Outcomes {
		fmt.Println(outcome.Kind, outcome.Value, *outcome.Probability)
	}
	// Output:
	// 6 schedules
	// returned 1 0.5
	// returned 2 0.5
}

func ExampleCheck() {
	report, err := explore.Check(context.Background(), counter(), explore.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict, report.Failure.Message)

	again, err := explore.Replay(context.Background(), counter(), report.Failure.Schedule)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(again.Verdict)
	// Output:
	// violated "both are counted" does not hold at the end
	// violated
}
