package report

import (
	"testing"

	"github.com/ravel/ravel/internal/model"
)

func TestRoutineStepsOfLibrariesShareARow(t *testing.T) {
	events := []model.Event{{}}
	for _, step := range []model.Step{
		{Name: "Test", Text: "calls Get"},
		{Name: "Test", Text: "sends", Library: "net/http", Routine: true},
		{Name: "serve", Text: "reads", Library: "crypto/tls", Routine: true},
		{Name: "serve", Text: "reads", Library: "net/http", Routine: true},
		{Name: "serve", Text: "times out", Library: "net/http"},
		{Name: "Test", Text: "logs"},
	} {
		step.Kind, step.Actor = model.TaskActor, step.Name
		events = append(events, model.Event{Number: len(events), Step: step})
	}
	const want = `step  Test
   1  calls Get
   2  ── net/http, crypto/tls: 3 steps
   5  ── net/http: times out
   6  logs
`
	if got := Run(events, false, 100); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
