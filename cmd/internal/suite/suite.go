// Package suite accounts for the tests of a suite: their verdicts, table, JUnit file and exit code.
package suite

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/model"
)

// The verdicts that only a test of a suite can have.
const (
	refused = "refused" // it cannot be explored
	skipped = "skipped" // it skips itself, or has nothing to explore
	NotRun  = "not run" // the suite was interrupted before it
)

// A Test is one program of a suite, and how its check went.
type Test struct {
	Name   string
	Report *explore.Report
	Err    error
	Took   time.Duration
}

// Verdict returns that of the report, or else says why there is none.
func (t *Test) Verdict() string {
	switch {
	case t.Report != nil:
		return t.Report.Verdict
	case t.Err == nil:
		return NotRun
	case exit.IsStop(t.Err):
		return explore.Inconclusive
	case errors.Is(t.Err, model.ErrSkipped):
		return skipped
	}
	return refused
}

func (t *Test) title() string {
	if t.Report != nil {
		return t.Report.Program
	}
	return t.Name
}

// remark says in a line what qualifies the verdict.
func (t *Test) remark() string {
	switch {
	case t.Err != nil:
		line, _, _ := strings.Cut(t.Err.Error(), "\n")
		return strings.TrimPrefix(strings.TrimPrefix(line, t.Name+": "), t.Name+" ")
	case t.Report != nil:
		return t.Report.Remark()
	}
	return ""
}

// MarshalJSON returns the check's own object, or else why there is none.
func (t Test) MarshalJSON() ([]byte, error) {
	if t.Report != nil {
		return json.Marshal(t.Report)
	}
	object := map[string]any{"program": t.Name, "verdict": t.Verdict(), "failure": nil}
	if t.Err != nil {
		object["error"] = t.Err.Error()
	}
	return json.Marshal(object)
}

// undecided reports whether a test's check was left unfinished. A clean sample that ran all its seeds is finished.
func (t *Test) undecided(sampled bool) bool {
	verdict := t.Verdict()
	return verdict == NotRun || verdict == explore.Inconclusive && (!sampled || t.Report == nil || t.Report.Limit != "")
}

// Picks reports whether --run takes a test. The name also counts without its file or
// package, so that ^TestGet$ means what it does to go test.
func Picks(only *regexp.Regexp, name string) bool {
	_, short, isTest := strings.Cut(name, "::")
	return only.MatchString(name) || isTest && only.MatchString(short)
}

// Exit returns the exit code of a suite.
func Exit(tests []Test, sampled bool) int {
	some := func(holds func(*Test) bool) bool {
		return slices.ContainsFunc(tests, func(t Test) bool { return holds(&t) })
	}
	switch {
	case some(func(t *Test) bool { return t.Verdict() == explore.Violated }):
		return exit.Violated
	case some(func(t *Test) bool { return t.undecided(sampled) }):
		return exit.Cut
	case some(func(t *Test) bool { return t.Report != nil }):
		return exit.Done
	}
	return exit.Bad
}
