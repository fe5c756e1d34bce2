package report

import (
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
