package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ravel/ravel/internal/model"
)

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

func TestHoldersThatShareANameAreToldApart(t *testing.T) {
	tasks := []model.Task{
		{Place: "1", Name: "main", Status: model.Blocked, Detail: "waits to lock a, held by load", Holders: []string{"1.1"}},
		{Place: "1.1", Name: "load", Status: model.Blocked, Detail: "waits to send"},
		{Place: "2.1", Name: "load", Status: model.Blocked, Detail: "waits to lock b, held by main", Holders: []string{"1"}},
	}
	var b strings.Builder
	trace{{Step: model.Step{Tasks: tasks}}}.writeWaits(&b, 80)
	const want = `
Who waits for what:
  main waits to lock a, held by load [1.1]
  load [1.1] waits to send
  load [2.1] waits to lock b, held by main
`
	if b.String() != want {
		t.Errorf("got%swant%s", &b, want)
	}
}
