package explore

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/ravel/ravel/explore/internal/report"
	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// A Trace is one run, step by step.
type Trace struct {
	Program string
	Seed    uint64
	Outcome graph.Outcome // of kind "limit" if the run was cut short
	Limit   string        // what cut it short: "max-steps", "interrupt" and so on, or ""
	Digest  string        // equal for two runs that took the same steps through the same states

	events []model.Event // the set-up, and then the steps
}

// Run runs the schedule of Options.FirstSeed.
func Run(ctx context.Context, p Program, o Options) (*Trace, error) {
	mode := o.mode()
	mode.Lines = true
	return inSession(ctx, p, o, func(session *search.Session) (*Trace, error) {
		trace := &Trace{Seed: o.FirstSeed}
		if err := session.With(session.OwnMode(mode), trace.record); err != nil {
			return nil, err
		}
		return trace, nil
	})
}

func (t *Trace) record(space *search.Space) error {
	choose := search.Uniform()
	choose.Seed(t.Seed)
	run, err := space.Runner().Describe(choose, space.Limits.MaxSteps)
	outcome := run.End.Outcome
	switch outcome.Kind {
	case "":
		outcome.Kind, t.Limit = model.Limit, string(space.Session().StoppedBy())
	case model.Limit:
		t.Limit = string(table.MaxSteps)
	}
	t.Program, t.Digest, t.events = space.Title(), run.Digest.String(), run.Events
	t.Outcome = graph.Outcome{Kind: string(outcome.Kind), Value: outcome.Value}
	return err
}

func (t *Trace) steps() []model.Event {
	return append([]model.Event{}, t.events[min(1, len(t.events)):]...)
}

// WriteText writes the steps in a column for each task, within the given width.
func (t *Trace) WriteText(w io.Writer, width int) error {
	var b strings.Builder
	fmt.Fprintf(&b, "%s, seed %d\n\n", text.Plain(t.Program), t.Seed)
	b.WriteString(report.Run(t.events, t.Outcome.Kind == string(model.Deadlock), width))
	ended := text.Plain(words.Outcome(t.Outcome.Kind, t.Outcome.Value))
	if t.Limit != "" {
		ended = "cut short by " + t.Limit
	}
	fmt.Fprintf(&b, "\noutcome  %s\nsteps    %d\ndigest   %s\n", ended, len(t.steps()), t.Digest)
	_, err := io.WriteString(w, b.String())
	return err
}

// WriteJSONL writes the versioned JSON Lines form: a header, a line for each
// step, and the outcome.
func (t *Trace) WriteJSONL(w io.Writer) error {
	lines := model.NewTraceWriter(w, t.Program, t.Seed)
	for _, e := range t.events {
		lines.Event(e)
	}
	return lines.Stop(t.outcome(), t.Digest)
}

func (t *Trace) outcome() model.Outcome {
	return model.Outcome{Kind: model.OutcomeKind(t.Outcome.Kind), Value: t.Outcome.Value}
}

// MarshalJSON returns what "ravel run --json" prints.
func (t *Trace) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Program string        `json:"program"`
		Seed    uint64        `json:"seed"`
		Outcome model.Outcome `json:"outcome"`
		Digest  string        `json:"digest"`
		Steps   []model.Event `json:"steps"`
	}{t.Program, t.Seed, t.outcome(), t.Digest, t.steps()})
}
