package cmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// suiteTimeout is the default of --timeout for each test of a suite.
const suiteTimeout = 10 * time.Second

// The verdicts that only a test of a suite can have.
const (
	refused = "refused" // it cannot be explored
	skipped = "skipped" // it skips itself, or has nothing to explore
	notRun  = "not run" // the suite was interrupted before it
)

// A suiteTest is one program of a suite, and how its check went.
type suiteTest struct {
	target
	report *explore.Report
	err    error
	took   time.Duration
}

func (t *suiteTest) verdict() string {
	switch {
	case t.report != nil:
		return t.report.Verdict
	case t.err == nil:
		return notRun
	case isStop(t.err):
		return explore.Inconclusive
	case errors.Is(t.err, model.ErrSkipped):
		return skipped
	}
	return refused
}

func (t *suiteTest) title() string {
	if t.report != nil {
		return t.report.Program
	}
	return t.name
}

// remark says in a line what qualifies the verdict.
func (t *suiteTest) remark() string {
	switch {
	case t.err != nil:
		line, _, _ := strings.Cut(t.err.Error(), "\n")
		return strings.TrimPrefix(strings.TrimPrefix(line, t.name+": "), t.name+" ")
	case t.report != nil:
		return t.report.Remark()
	}
	return ""
}

// MarshalJSON returns the check's own object, or else why there is none.
func (t suiteTest) MarshalJSON() ([]byte, error) {
	if t.report != nil {
		return json.Marshal(t.report)
	}
	object := map[string]any{"program": t.name, "verdict": t.verdict(), "failure": nil}
	if t.err != nil {
		object["error"] = t.err.Error()
	}
	return json.Marshal(object)
}

// checkSuite checks each test in turn, and prints its line as it ends.
func (a *app) checkSuite(s *search, o *output, tests []suiteTest) error {
	if i := slices.IndexFunc(o.paths, func(path string) bool { return !isJUnit(path) }); i >= 0 {
		return fmt.Errorf("cannot write %q for a suite, which has only .xml; name one test, such as %s", o.paths[i], text.ShellWord(tests[0].name))
	}
	if s.timeout == 0 {
		s.timeout = suiteTimeout
	}
	for i := range tests {
		t := &tests[i]
		if p, ok := t.program.(model.Preparer); ok && a.signals.context().Err() == nil {
			t.err = p.Prepare(model.Settings{Params: t.params, Context: a.withStatus(a.signals.context())})
		}
		if start := time.Now(); t.err == nil && a.signals.context().Err() == nil {
			t.report, t.err = perform(a, s, t.target, explore.Check)
			t.took = time.Since(start)
		}
		if !o.json && t.verdict() != notRun {
			a.stdout.printTest(t)
		}
	}
	a.exit = suiteExit(tests, s.options.Seeds > 0)
	command := replayCommand(s)
	return a.deliver(o, result{
		text: func() error { return a.stdout.printSuite(tests, command) },
		json: []any{map[string]any{"results": tests}},
		file: func(w io.Writer, _ string) (string, error) {
			return "", writeJUnit(w, tests, s.options.Seeds > 0, command)
		},
	})
}

// undecided reports whether a test's check was left unfinished. A clean sample that ran all its seeds is finished.
func (t *suiteTest) undecided(sampled bool) bool {
	verdict := t.verdict()
	return verdict == notRun || verdict == explore.Inconclusive && (!sampled || t.report == nil || t.report.Limit != "")
}

func suiteExit(tests []suiteTest, sampled bool) int {
	some := func(holds func(*suiteTest) bool) bool {
		return slices.ContainsFunc(tests, func(t suiteTest) bool { return holds(&t) })
	}
	switch {
	case some(func(t *suiteTest) bool { return t.verdict() == explore.Violated }):
		return exitViolated
	case some(func(t *suiteTest) bool { return t.undecided(sampled) }):
		return exitCut
	case some(func(t *suiteTest) bool { return t.report != nil }):
		return exitDone
	}
	return exitBad
}

// isStop reports whether an error only says that a limit or an interrupt ended some work.
func isStop(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}
