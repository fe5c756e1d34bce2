// Package suite accounts for the tests of a suite: their verdicts, table, JUnit file and exit code.
package suite

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// The verdicts that only a test of a suite can have.
const (
	refused = "refused" // it cannot be explored
	broken  = "broken"  // a package or file does not build, or cannot be collected
	sampled = "sampled" // tests that were checked one by one have also passed a sample together
	skipped = "skipped" // it skips itself, or has nothing to explore
	NotRun  = "not run" // the suite was interrupted before it
)

// A Test is one program of a suite, and how its check went.
type Test struct {
	model.Test
	Together int // if not 0, this stands for so many parallel tests of the suite, which run at once

	Report *explore.Report
	Kept   *Kept  // takes the place of Report if the verdict is from the cache
	Group  string // see [model.Parallel]; "" unless nothing was found in it alone
	Err    error
	Took   time.Duration
}

// Verdict returns that of the report, or else says why there is none.
func (t *Test) Verdict() string {
	switch {
	case t.Together > 0 && t.Report != nil && t.Report.Verdict == explore.Inconclusive && t.isSampled():
		return sampled
	case t.Report != nil:
		return t.Report.Verdict
	case t.Kept != nil:
		return t.Kept.Verdict
	case t.Err == nil:
		return NotRun
	case exit.IsStop(t.Err):
		return explore.Inconclusive
	case errors.Is(t.Err, model.ErrSkipped):
		return skipped
	case errors.Is(t.Err, model.ErrBroken):
		return broken
	}
	return refused
}

// isSampled reports whether some runs were made, and to their ends.
func (t *Test) isSampled() bool {
	return t.Report.Seeds > 0 && (t.Report.Limit == "" || t.Report.Limit == string(table.Timeout))
}

func (t *Test) title() string {
	switch {
	case t.Report != nil:
		return t.Report.Program
	case t.Kept != nil:
		return t.Kept.Title
	}
	return t.Name
}

// size says how much was searched.
func (t *Test) size() string {
	switch r := t.Report; {
	case t.Kept != nil:
		return t.Kept.Size
	case r != nil && r.AllStates().Sign() > 0:
		return strings.TrimPrefix(words.BigCount(r.AllStates(), "state"), "about ") // to fit the column
	case r != nil && r.Seeds > 0:
		return text.Count(r.Seeds, "seed")
	}
	return ""
}

// remark says in a line what qualifies the verdict.
func (t *Test) remark() string {
	switch {
	case t.Err != nil:
		line, _, _ := strings.Cut(t.Err.Error(), "\n")
		return strings.TrimPrefix(strings.TrimPrefix(line, t.Name+": "), t.Name+" ")
	case t.Verdict() == sampled:
		return "parallel tests, run together"
	case t.Report != nil:
		return t.Report.Remark()
	case t.Kept != nil:
		return t.Kept.Remark
	}
	return ""
}

// MarshalJSON returns the check's own object, or else why there is none.
func (t Test) MarshalJSON() ([]byte, error) {
	if t.Kept != nil {
		return append([]byte(`{"cached":true,`), t.Kept.JSON[1:]...), nil
	}
	object := map[string]any{"program": t.Name, "verdict": t.Verdict(), "failure": nil}
	if t.Verdict() == sampled {
		object["seeds"] = t.Report.Seeds
	} else if t.Report != nil {
		return json.Marshal(t.Report)
	}
	if t.Err != nil {
		object["error"] = t.Err.Error()
	}
	return json.Marshal(object)
}
