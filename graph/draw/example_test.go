package draw_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw"
	"github.com/ravel/ravel/sim"
)

// yielders returns the graph of some tasks that each yield so many times.
func yielders(tasks, yields int) *graph.Graph {
	program := sim.Program{Name: "yielders", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
		for i := range tasks {
			s.Spawn(fmt.Sprint("t", i), func(t *sim.Task) {
				for range yields {
					t.Yield()
				}
			})
		}
	}}
	result, err := explore.Explore(context.Background(), program, explore.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return result.Graph
}

func ExampleSVG() {
	for _, tasks := range []int{2, 5} {
		drawn, err := draw.SVG(io.Discard, yielders(tasks, 2))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(drawn)
	}
	// Output:
	// a labelled picture
	// a layered shape, as 1,024 states are too many to label; --view tasks shows only which tasks are live or done
}

func ExampleMermaid() {
	if err := draw.Mermaid(os.Stdout, yielders(1, 0)); err != nil {
		log.Fatal(err)
	}
	// Output:
	// flowchart TD
	// subgraph g0["yielders · 2 states, 1 transition, 1 schedule · exhaustive search#58; complete and exact"]
	//   direction TB
	//   g0s0("start<br>t0#58; runnable")
	//   g0s1("returned<br>t0#58; done, returned")
	//   style g0s1 stroke:#166534,stroke-width:3px
	//   g0s0 -->|"t0 returns"| g0s1
	//   linkStyle 0 stroke:#0072b2,stroke-width:1.5px
	// end
	// style g0 fill:none,stroke:none
}
