package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/testenv"
	"github.com/ravel/ravel/internal/text"
)

// relay is a trace in which each task takes a step, and then the clock does.
func relay(tasks int) trace {
	s := trace{{Step: model.Step{Vars: []model.Var{{Name: "baton", Value: "nobody"}}}}}
	for i := range tasks {
		name := fmt.Sprintf("走者(%d)", i+1)
		s = append(s, model.Event{Number: len(s), Step: model.Step{
			Choice: model.Choice{Actor: fmt.Sprint(i + 1)}, Kind: model.TaskActor, Name: name,
			Text: "takes the baton, awaits gather(lap(1), lap(2))", Where: fmt.Sprintf("track/%c/run.py:%d", 'a'+i%2, i+1),
			Vars: []model.Var{{Name: "baton", Value: name}},
		}})
	}
	return append(s, model.Event{Number: len(s), Step: model.Step{Kind: model.ClockActor, Name: "clock", Text: "advances 1 s"}})
}

func TestLanes(t *testing.T) {
	var b strings.Builder
	for _, c := range []struct {
		tasks int
		layout
	}{
		{3, layout{width: 100}}, {3, layout{width: 80, loop: 2}}, {3, layout{width: 40}},
		{7, layout{width: 80}}, {30, layout{width: 80, loop: 20, most: 4}},
	} {
		fmt.Fprintln(&b, strings.Repeat("-", c.width))
		relay(c.tasks).write(&b, c.layout)
	}
	testenv.Golden(t, "testdata/lanes.txt", []byte(b.String()))
}

func TestLanesFitAndBreakNoWord(t *testing.T) {
	for tasks := range 24 {
		for width := 32; width <= 120; width += 4 {
			var b strings.Builder
			relay(tasks).write(&b, layout{width: width})
			for line := range strings.SplitSeq(b.String(), "\n") {
				if text.Width(line) > width {
					t.Fatalf("wider than %d:\n%s", width, &b)
				}
			}
			for _, word := range []string{"gather(lap(1),", "lap(2))", "run.py:", "[baton"} {
				if strings.Count(b.String(), word) != tasks {
					t.Fatalf("%q is broken or lost:\n%s", word, &b)
				}
			}
		}
	}
}
