package check

import (
	"cmp"
	"fmt"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A liveRun is a path from the start of a graph, for a live machine to follow.
type liveRun struct {
	edges []uint32
	// repeated is how many of its first states an earlier run has reached by the same path. The
	// guards and properties need not run there, as they would only do the same again.
	repeated int
}

// A divergenceError says that the last step of a path did something else live. The path is empty for the set-up.
type divergenceError struct {
	path    []uint32
	instead string
}

func (e *divergenceError) Error() string { return e.instead }

// follow makes a run, and returns a [divergenceError] where it leaves the graph.
func (c *checker) follow(t *table.Table, machine model.LiveMachine, run liveRun) error {
	machine.SkipQueries(run.repeated > 0)
	err := machine.Reset()
	if err == nil && run.repeated == 0 {
		err = c.compare(t, machine, 0, nil)
	}
	choose := &search.Replayer{Choices: make([]model.Choice, 1)}
	for i := 0; i < len(run.edges) && err == nil && c.space.Session().StoppedBy() == ""; i++ {
		edge, path, repeated := t.Edges[run.edges[i]], run.edges[:i+1], i+1 < run.repeated
		machine.SkipQueries(repeated)
		choose.Choices[0], choose.Next = t.Steps[edge.Step].Choice, 0
		move := choose.MoveOn(machine)
		if move == search.GiveUp {
			return &divergenceError{path, "cannot move"}
		}
		err = machine.Step(move, choose)
		if err == nil && (!repeated || machine.State().ID != t.States[edge.To].ID) {
			err = c.compare(t, machine, edge.To, path)
		}
	}
	return err
}

// compare checks the state that a path has led to.
func (c *checker) compare(t *table.Table, machine model.Machine, state uint32, path []uint32) error {
	want := model.Point{ID: t.States[state].ID, Holds: t.Holds[state], Moves: int(t.States[state].Moves)}
	if outcome := t.Outcome(state); outcome != nil {
		want.Outcome = *outcome
	}
	if c.space.Session().StoppedBy() != "" && machine.State().ID == want.ID {
		return nil // the search may not have looked at the state
	}
	instead, err := differs(machine, want)
	if instead != "" {
		return &divergenceError{path, instead}
	}
	return err
}

// explainDivergence returns the error for the user. It runs the program, so no live run may be under way.
func (c *checker) explainDivergence(t *table.Table, diverged *divergenceError) error {
	step := t.Setup
	var before []model.Choice
	for i, e := range diverged.path {
		if i > 0 {
			before = append(before, step.Choice)
		}
		step = t.Steps[t.Edges[e].Step]
	}
	if step.Text == "" {
		step = c.space.Word(before, step)
	}
	return contradiction(c.space, &step, len(diverged.path), diverged.instead)
}

// differs says what a live machine's last step did, unless it has led to the point that the memo has.
func differs(live model.Machine, want model.Point) (string, error) {
	got, err := model.PointOf(live, want.Outcome.Kind != "" && live.State().ID == want.ID)
	switch difference := want.Compare(got); {
	case difference == model.InStep:
		return cmp.Or(live.Describe().Text, "does nothing"), nil
	case difference == model.InQuery:
		return "leaves a property or a guard with another value", nil
	case difference == model.InOutcome && err == nil:
		return fmt.Sprintf("ends the run with the outcome %s %s", got.Outcome.Kind, got.Outcome.Value), nil
	}
	return "", err
}

// contradiction returns the error for a step that did something else in a live run.
func contradiction(space *search.Space, step *model.Step, number int, live string) error {
	if live == step.Text {
		live += ", but with other values"
	}
	return fmt.Errorf("%s is declared isolated, but a live run contradicts the search: at step %d, %s %s, "+
		"where the search had learned %q; look for a shared plain variable or a Checkpoint key that leaves "+
		"something out, or check with --live",
		space.Title(), number, step.Name, live, step.Text)
}
