package cmd

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/ravel/ravel/internal/model"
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
		tests[i] = target{program: test.Program, name: test.Name, params: t.params}
	}
	return tests, err
}

// gather reads check's arguments, and reports whether they are more than one
// program. Among several, a suite that cannot be listed is one refused test.
func (a *app) gather(s *search, args []string, only *regexp.Regexp) (all []suiteTest, isSuite bool, err error) {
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
		case err != nil && (len(args) == 1 || isStop(err)):
			return nil, false, err
		case err != nil:
			all = append(all, suiteTest{target: t, err: err})
		default:
			isSuite = true
		}
		for _, test := range tests {
			if only == nil || picks(only, test.name) {
				all = append(all, suiteTest{target: test})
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

// picks reports whether --run takes a test. The name also counts without its file or
// package, so that ^TestGet$ means what it does to go test.
func picks(only *regexp.Regexp, name string) bool {
	_, short, isTest := strings.Cut(name, "::")
	return only.MatchString(name) || isTest && only.MatchString(short)
}
