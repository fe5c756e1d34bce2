package explore

import (
	"io"

	"github.com/ravel/ravel/explore/internal/check"
	"github.com/ravel/ravel/explore/internal/report"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// A Report is the result of [Check] or [Replay].
type Report struct {
	Program string   // with each parameter that is not at its default
	Verdict string   // [Proved], [Violated] or [Inconclusive]
	Failure *Failure // nil unless violated
	States  int      // visited by an exhaustive search, which reduction may keep far below the graph's
	Seeds   uint64   // run by a sampled one
	Limit   string   // what ended the search early: "max-states", "interrupt" and so on, or ""
	// Graph is for pictures, which mark the failing run. It is nil under Options.NoGraph.
	Graph *graph.Graph

	result check.Result
}

// The verdicts.
const (
	Proved       = "proved"       // a complete search found nothing wrong
	Violated     = "violated"     // something broke
	Inconclusive = "inconclusive" // nothing broke, but the search was not complete
)

// A Failure is what broke.
type Failure struct {
	Kind     string // "failed", "deadlock", "race", "invariant", "liveness" or "unreachable"
	Message  string
	Schedule *Schedule
}

func newReport(result *check.Result, err error) (*Report, error) {
	if err != nil {
		return nil, err
	}
	r := &Report{
		Program: result.Title(), Verdict: result.Verdict, States: result.States, Seeds: result.Seeds.Count,
		Limit: string(result.Limit), result: *result,
	}
	if result.Found != nil {
		r.Failure = &Failure{result.Found.Violation.Kind, result.Found.Violation.Message, newSchedule(result.Schedule)}
	}
	if result.Table != nil {
		result.Table.Properties = result.Info.Properties
		r.Graph = table.As[graph.Graph](result.Table)
	}
	return r, nil
}

// WriteText writes the report for people, within the given width. The command is
// how to start ravel, for the line that replays a failure.
func (r *Report) WriteText(w io.Writer, width int, command string) error {
	_, err := io.WriteString(w, report.Text(&r.result, width, func(token, file string) string {
		if file != "" {
			token += " " + text.ShellWord(file)
		}
		return command + " replay " + token
	}))
	return err
}

// MarshalJSON returns what "ravel check --json" prints.
func (r *Report) MarshalJSON() ([]byte, error) { return report.JSON(&r.result) }
