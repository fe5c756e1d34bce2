package page_test

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw"
	"github.com/ravel/ravel/internal/annotate"
	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/programs"
	"github.com/ravel/ravel/sim"
)

func write(t testing.TB, graphs ...*graph.Graph) (html []byte, drawn string) {
	t.Helper()
	var b bytes.Buffer
	drawn, err := draw.HTML(&b, graphs...)
	if err != nil {
		t.Fatal(err)
	}
	return b.Bytes(), drawn
}

func explored(t testing.TB, program explore.Program, options explore.Options) *graph.Graph {
	t.Helper()
	result, err := explore.Explore(t.Context(), program, options)
	if err != nil {
		t.Fatal(err)
	}
	return result.Graph
}

// builtIn samples a built-in program, or with no seeds searches it whole.
func builtIn(t testing.TB, name string, seeds uint64) *graph.Graph {
	t.Helper()
	return explored(t, program(name), explore.Options{Seeds: seeds})
}

// counters returns the graph of some tasks that each count to a limit: a grid of
// (limit+1)^tasks states.
func counters(tasks, limit int) *table.Table {
	setup := model.Step{Kind: model.SetupActor}
	strides := []uint64{1}
	for i := range tasks {
		setup.Tasks = append(setup.Tasks, model.Task{Place: fmt.Sprint(i + 1), Name: fmt.Sprint("task", i), Status: model.Runnable, Born: true})
		strides = append(strides, strides[i]*uint64(limit+1))
	}
	count := func(id uint64, task int) int { return int(id / strides[task] % uint64(limit+1)) }
	state := func(id uint64) table.State {
		s := table.State{ID: hash.Join(id, 0)}
		for task := range tasks {
			s.Moves += uint32(min(limit-count(id, task), 1))
		}
		return s
	}
	b := table.NewBuilder(table.Origin{Name: "counters", Isolated: true, Exhaustive: true}, setup, state(0))
	steps := make([][]uint32, tasks)
	for i, task := range setup.Tasks {
		for n := 1; n <= limit; n++ {
			step := model.Step{Choice: model.Choice{Actor: task.Place}, Kind: model.TaskActor, Name: task.Name, Text: "counts"}
			step.Vars = []model.Var{{Key: task.Place, Name: fmt.Sprint("n", i), Value: fmt.Sprint(n)}}
			if n == limit {
				step.Tasks = []model.Task{{Place: task.Place, Name: task.Name, Status: model.Done}}
			}
			steps[i] = append(steps[i], b.AddStep(step))
		}
	}
	for id := range strides[tasks] {
		for task := range tasks {
			if n := count(id, task); n < limit {
				b.AddEdge(state(id).ID, steps[task][n], state(id+strides[task]), 0)
			}
		}
	}
	b.AddEnd(state(strides[tasks]-1).ID, model.Outcome{Kind: model.Returned}, 0)
	return b.Table()
}

// marked returns a graph whose failing run takes the first choice of each state
// until it ends or comes back to one.
func marked(t *table.Table, note string) *graph.Graph {
	t.Mark = &table.Mark{Note: note}
	for s := uint32(0); len(t.Out(s)) > 0; s = t.Out(s)[0].To {
		if i := slices.Index(t.Mark.Edges, t.First[s]); i >= 0 {
			t.Mark.Loop = len(t.Mark.Edges) - i
			break
		}
		t.Mark.Edges = append(t.Mark.Edges, t.First[s])
	}
	return table.As[graph.Graph](t)
}

// blinker has one task that starts, and then flips a Var for ever.
var blinker = sim.Program{Name: "blinker", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
	on := sim.NewVar(s, "on", false)
	s.Spawn("lamp", func(t *sim.Task) {
		for {
			on.Set(!on.Get())
			t.Checkpoint(0)
			t.Yield()
		}
	})
}}

// awkward is text that would break out of HTML, a script or a string.
const awkward = `</script><!--<img src=x onerror="alert(1)">&amp;'\` + "\x1b\u2028世界"

var awkwardProgram = sim.Program{Name: awkward, Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
	sim.NewVar(s, awkward, 1)
	s.Spawn(awkward, func(t *sim.Task) { t.Failf("%s", awkward) })
}}

// tooLarge returns a graph of just over 50,000 states.
func tooLarge() *table.Table { return counters(2, 223) }

func program(name string) sim.Program {
	all := programs.All()
	return all[slices.IndexFunc(all, func(p sim.Program) bool { return p.Name == name })]
}

// checked returns the graph of a check, with the details that the command line adds for a page.
func checked(t testing.TB, p explore.Program) *graph.Graph {
	t.Helper()
	report, err := explore.Check(t.Context(), p, explore.Options{})
	if err != nil {
		t.Fatal(err)
	}
	full := table.Of(report.Graph)
	if err := errors.Join(annotate.Properties(t.Context(), p, nil, full), annotate.Lines(t.Context(), p, nil, full, true)); err != nil {
		t.Fatal(err)
	}
	return report.Graph
}

// slowGraphs are kept for the other browser.
var slowGraphs = map[string]*graph.Graph{}

// once returns a graph that is slow to make. The key tells apart those of one subtest.
func once(t *testing.T, key any, makeGraph func() *graph.Graph) *graph.Graph {
	name := fmt.Sprint(path.Base(t.Name()), key)
	if slowGraphs[name] == nil {
		slowGraphs[name] = makeGraph()
	}
	return slowGraphs[name]
}
