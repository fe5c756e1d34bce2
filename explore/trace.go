package explore

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// A Trace is one run, step by step.
type Trace struct {
	Program string
	Seed    uint64
	Outcome graph.Outcome // of kind "limit" if the run was cut short
	Limit   string        // what cut it short: "max-steps", "interrupt" and so on, or ""
	Digest  string        // equal for two runs that took the same steps through the same states

	events story
}

// Run runs the schedule of Options.FirstSeed.
func Run(ctx context.Context, p Program, o Options) (*Trace, error) {
	if err := o.complete(); err != nil {
		return nil, err
	}
	var trace *Trace
	err := conduct(ctx, p, o, model.Settings{Lines: true}, func(s *search) error {
		choose := uniform()
		choose.Seed(s.FirstSeed)
		told, err := s.firstRunner().tell(choose, s.MaxSteps)
		trace = &Trace{
			Program: s.title(), Seed: s.FirstSeed, Digest: told.digest.String(), events: told.story,
			Outcome: graph.Outcome{Kind: string(told.outcome.Kind), Value: told.outcome.Value},
		}
		switch told.outcome.Kind {
		case "":
			trace.Outcome.Kind, trace.Limit = string(model.Limit), string(s.stoppedBy())
		case model.Limit:
			trace.Limit = "max-steps"
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return trace, nil
}

// A telling is a run with all that people are told of it.
type telling struct {
	ending
	story  story
	digest model.Digest
}

func (r *runner) tell(choose strategy, maxSteps int) (t telling, err error) {
	r.watch = func() {
		t.story = append(t.story, r.LastEvent())
		t.digest.Add(r.Machine)
	}
	t.ending, err = r.play(choose, maxSteps)
	return t, err
}

// WriteText writes the steps in a column for each task, within the given width.
func (t *Trace) WriteText(w io.Writer, width int) error {
	var b strings.Builder
	fmt.Fprintf(&b, "%s, seed %d\n\n", text.Plain(t.Program), t.Seed)
	t.events.write(&b, layout{width: width})
	t.events.writeTraceback(&b)
	if t.Outcome.Kind == string(model.Deadlock) {
		t.events.writeWaits(&b, width)
	}
	ended := strings.TrimSpace(t.Outcome.Kind + " " + text.Plain(t.Outcome.Value))
	if t.Limit != "" {
		ended = "cut short by " + t.Limit
	}
	fmt.Fprintf(&b, "\noutcome  %s\nsteps    %d\ndigest   %s\n", ended, len(t.events)-1, t.Digest)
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
	}{t.Program, t.Seed, t.outcome(), t.Digest, t.events.steps()})
}
