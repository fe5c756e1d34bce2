package cmd

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/cmd/internal/output"
	"github.com/ravel/ravel/cmd/internal/suite"
	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// tests returns the tests of a suite, or [model.ErrNoSuite].
func (a *app) tests(t target) ([]target, error) {
	suite, ok := t.program.(model.Suite)
	if !ok {
		return nil, model.ErrNoSuite
	}
	found, err := suite.Tests(model.Settings{Params: t.params, Context: a.withStatus(a.signals.context())})
	tests := make([]target, len(found))
	for i, test := range found {
		tests[i] = target{program: test.Program, name: model.HideInName(test.Name), params: t.params}
	}
	return tests, err
}

// A check is a program that check was given, or with err a suite that could not be listed.
type check struct {
	target
	err error
}

// gather reads check's arguments, and reports whether they are more than one
// program. Among several, a suite that cannot be listed is one refused test.
func (a *app) gather(s *flags.Search, args []string, only *regexp.Regexp) (all []check, isSuite bool, err error) {
	targets := make([]target, len(args))
	for i, arg := range args {
		if targets[i], err = a.target(arg, s); err != nil {
			return nil, false, err
		}
	}
	isSuite = len(args) > 1 || only != nil
	for _, t := range targets {
		tests, err := a.tests(t)
		switch {
		case errors.Is(err, model.ErrNoSuite):
			if len(tests) == 1 {
				t.program = tests[0].program // it is built already
			}
			tests = []target{t}
		case err != nil && (len(args) == 1 || exit.IsStop(err)):
			return nil, false, err
		case err != nil:
			all = append(all, check{target: t, err: err})
		default:
			isSuite = true
		}
		for _, test := range tests {
			if only == nil || suite.Picks(only, test.name) {
				all = append(all, check{target: test})
			}
		}
	}
	switch {
	case len(all) > 0:
		return all, isSuite, nil
	case only != nil:
		return nil, false, fmt.Errorf("no test of %s matches --run %q", strings.Join(args, ", "), only)
	}
	return nil, false, fmt.Errorf("there are no tests in %s", strings.Join(args, ", "))
}

// suiteTimeout is the default of --timeout for each test of a suite.
const suiteTimeout = 10 * time.Second

// checkSuite checks each test in turn, and prints its line as it ends.
func (a *app) checkSuite(s *flags.Search, o *output.Request, checks []check) error {
	if i := slices.IndexFunc(o.Paths, func(path string) bool { return !output.IsJUnit(path) }); i >= 0 {
		return fmt.Errorf("cannot write %q for a suite, which has only .xml; name one test, such as %s", o.Paths[i], text.ShellWord(checks[0].name))
	}
	if s.Timeout == 0 {
		s.Timeout = suiteTimeout
	}
	tests := make([]suite.Test, len(checks))
	for i, c := range checks {
		tests[i] = suite.Test{Name: c.name, Err: c.err}
		t := &tests[i]
		if p, ok := c.program.(model.Preparer); ok && a.signals.context().Err() == nil {
			t.Err = p.Prepare(model.Settings{Params: c.params, Context: a.withStatus(a.signals.context())})
		}
		if start := time.Now(); t.Err == nil && a.signals.context().Err() == nil {
			t.Report, t.Err = perform(a, s, c.target, explore.Check)
			t.Took = time.Since(start)
		}
		if !o.JSON && t.Verdict() != suite.NotRun {
			suite.PrintRow(&a.stdout, t)
		}
	}
	a.exit = suite.Exit(tests, s.Options.Seeds > 0)
	command := replayCommand(s)
	return a.deliver(o, result{
		text: func() error { return suite.PrintEnd(&a.stdout, tests, command) },
		json: []any{map[string]any{"results": tests}},
		file: func(w io.Writer, _ string) (string, error) {
			return "", suite.WriteJUnit(w, tests, s.Options.Seeds > 0, command)
		},
	})
}
