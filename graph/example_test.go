package graph_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/graph/topo"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/sim"
)

// counter returns the graph of two tasks that each add one to a variable.
func counter(yields bool, options explore.Options) *graph.Graph {
	program := sim.Program{Name: "counter", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
		n := sim.NewVar(s, "n", 0)
		add := func(t *sim.Task) {
			seen := n.Get()
			if yields {
				t.Yield()
			}
			n.Set(seen + 1)
		}
		s.Spawn("alice", add)
		s.Spawn("bob", add)
		s.Result(func() any { return n.Get() })
	}}
	result, err := explore.Explore(context.Background(), program, options)
	if err != nil {
		log.Fatal(err)
	}
	return result.Graph
}

// A graph works with gonum's algorithms.
func Example() {
	g := counter(true, explore.Options{Seeds: 100})
	fmt.Println(g.Summary().Schedules, "schedules")
	sorted, err := topo.Sort(g)
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range g.Transitions(sorted[0].ID()) {
		fmt.Println(step.Text)
	}
	// Output:
	// 6 schedules
	// alice reads n = 0, yields
	// bob reads n = 0, yields
}

func ExampleCompare() {
	c := graph.Compare(counter(false, explore.Options{Seeds: 100}), counter(true, explore.Options{Seeds: 100}))
	for _, change := range c.Changes {
		fmt.Println(change.Kind, change.Value, "is new:", change.Gained && change.Certain)
		for _, step := range change.Witness {
			fmt.Println(step.Text)
		}
	}
	// Output:
	// returned 1 is new: true
	// alice reads n = 0, yields
	// bob reads n = 0, yields
	// alice sets n = 1, returns
	// bob sets n = 1, returns
}

func ExampleMerge() {
	var file bytes.Buffer
	if err := counter(true, explore.Options{Seeds: 900, Shard: 2, Shards: 3}).Save(&file); err != nil {
		log.Fatal(err)
	}
	last, err := graph.Load(&file)
	if err != nil {
		log.Fatal(err)
	}
	merged, err := graph.Merge(counter(true, explore.Options{Seeds: 900, Shard: 0, Shards: 3}), last)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(merged.Summary().Seeds, "seeds; missing", merged.Missing())
	// Output: 600 seeds; missing [1/3]
}
