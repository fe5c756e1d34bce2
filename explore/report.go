package explore

import (
	"cmp"
	"io"
	"math/big"
	"time"

	"github.com/ravel/ravel/explore/internal/check"
	"github.com/ravel/ravel/explore/internal/report"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// A Report is the result of [Check] or [Replay].
type Report struct {
	Program string   // with each parameter that is not at its default
	Verdict string   // [Proved], [Timed], [Violated] or [Inconclusive]
	Failure *Failure // nil unless violated
	// Excused is a failing run that is no violation, or nil. If it has a Stall, that is the margin of a
	// [Timed] verdict. Otherwise real runs have shown that only the simulation fails.
	Excused *Failure
	States  int    // visited by an exhaustive search, which reduction may keep far below the graph's
	Seeds   uint64 // run by a sampled one
	Limit   string // what ended the search early: "max-states", "interrupt" and so on, or ""
	// Graph is for pictures, which mark the failing run. It is nil under Options.NoGraph, and may be after a stop.
	Graph *graph.Graph

	result check.Result
}

// The verdicts.
const (
	Proved       = "proved"       // a complete search found nothing wrong
	Timed        = "timed"        // it is right whenever the machine keeps up
	Violated     = "violated"     // something broke
	Inconclusive = "inconclusive" // nothing broke, but the search was not complete
)

// A Failure is what broke.
type Failure struct {
	Kind     string // "failed", "deadlock", "race", "invariant", "liveness" or "unreachable"
	Message  string
	Schedule *Schedule
	Where    string        // the last "file:line" that the failing run came to, if that is known
	Stall    time.Duration // how long some task is held up in that schedule, or 0
	SavedIn  string        // if a schedule of Options.Saved has led to it and records the same kind of failure, the File of that
}

func newFailure(r *check.Result) *Failure {
	if r == nil || r.Found == nil {
		return nil
	}
	broke := r.Found.Violation
	failure := &Failure{Kind: broke.Kind, Message: broke.Message, Schedule: newSchedule(r.Schedule), Stall: r.Stall()}
	if r.Saved != nil && r.Saved.Kind == broke.Kind {
		failure.SavedIn = r.Saved.File
	}
	for _, event := range r.Events {
		failure.Where = cmp.Or(event.Where, failure.Where)
	}
	return failure
}

func newReport(result *check.Result, err error) (*Report, error) {
	if err != nil {
		return nil, err
	}
	r := &Report{
		Program: result.Title(), Verdict: result.Verdict, States: result.States, Seeds: result.Seeds.Count,
		Limit: string(result.Limit), Failure: newFailure(result), Excused: newFailure(result.Excused), result: *result,
	}
	if result.Table != nil {
		result.Table.Properties = result.Info.Properties
		if result.LastChance == nil {
			result.Table.FindLastChance() // only for pictures, so that a report is the same without them
		}
		r.Graph = table.As[graph.Graph](result.Table)
	}
	return r, nil
}

// Remark says in a few words what qualifies the verdict, such as "leak" or "stopped by timeout". It may be empty.
func (r *Report) Remark() string { return report.Remark(&r.result) }

// AllStates is States, but also holds the count of a symbolic search that is too large for an int.
func (r *Report) AllStates() *big.Int {
	states, _ := report.Size(&r.result)
	return states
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
