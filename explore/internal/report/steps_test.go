package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ravel/ravel/internal/model"
)

func TestRoundsOfALoopAreFolded(t *testing.T) {
	s := trace{{}}
	for _, words := range strings.Fields("begins " + strings.Repeat("locks unlocks ", 100) + "locks panics") {
		s = append(s, model.Event{Number: len(s), Step: model.Step{Kind: model.TaskActor, Name: "a", Text: words}})
	}
	var b strings.Builder
	s.write(&b, layout{width: 80, most: maxSteps})
	want := "   1  a: begins\n   2  a: locks\n   3  a: unlocks\n   …  the last 2 steps again, 99 times\n 202  a: locks\n 203  a: panics\n"
	if b.String() != want {
		t.Errorf("got\n%swant\n%s", &b, want)
	}
}

func TestManyWaitersDoNotHideTheLast(t *testing.T) {
	var tasks []model.Task
	for i := range 31 {
		tasks = append(tasks, model.Task{Place: fmt.Sprint(i + 1), Name: fmt.Sprint("t", i+1), Status: model.Blocked, Detail: "waits to lock mu"})
	}
	tasks[30].Detail = "waits to send"
	var b strings.Builder
	trace{{Step: model.Step{Tasks: tasks}}}.writeWaits(&b, 80)
	if want := "\nWho waits for what:\n  t1, like 29 others, waits to lock mu\n  t31 waits to send\n"; b.String() != want {
		t.Errorf("got%swant%s", &b, want)
	}
}
