package cmd

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/cmd/internal/output"
	"github.com/ravel/ravel/cmd/internal/suite"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// tests returns the tests of a suite, or [model.ErrNoSuite] and the program itself.
func (a *app) tests(t target) (tests []model.Test, err error) {
	err = model.ErrNoSuite
	if suite, ok := t.program.(model.Suite); ok {
		tests, err = suite.Tests(model.Settings{Params: t.params, Context: a.withStatus(a.signals.context())})
	}
	if errors.Is(err, model.ErrNoSuite) && len(tests) == 0 {
		tests = []model.Test{{Name: t.name, Program: t.program}}
	}
	for i := range tests {
		tests[i].Name = model.HideInName(tests[i].Name)
	}
	return tests, err
}

// A check is a test, and the argument of the command that it came from.
type check struct {
	suite.Test
	from target
}

func (c *check) target() target {
	t := c.from
	t.name, t.program = c.Name, c.Program
	return t
}

// isBuiltIn reports whether the test is a program on package sim, and not code on disk.
func (c check) isBuiltIn() bool { return c.from.program != nil && c.from.code == nil }

func (c check) isCacheable() bool {
	_, is := c.Program.(model.Cacheable)
	return is
}

// gather reads check's arguments, and reports whether they are more than one
// program. Among several, a suite that cannot be listed is one broken test.
func (a *app) gather(s *flags.Search, args []string, filter suite.Filter) (all []check, isSuite bool, err error) {
	targets := make([]target, len(args))
	for i, arg := range args {
		if targets[i], err = a.target(arg, s); err != nil {
			return nil, false, err
		}
	}
	isSuite = len(args) > 1 || filter.String() != ""
	for _, t := range targets {
		tests, err := a.tests(t)
		switch {
		case err == nil:
			isSuite = true
		case errors.Is(err, model.ErrNoSuite):
		case len(args) == 1 || exit.IsStop(err):
			return nil, false, err
		default:
			all = append(all, check{Test: suite.Test{Test: model.Test{Name: t.name}, Err: model.Broken(err)}})
			continue
		}
		for _, test := range tests {
			if filter.Takes(test) {
				all = append(all, check{suite.Test{Test: test}, t})
			}
		}
	}
	switch {
	case len(all) > 0:
		return all, isSuite, nil
	case filter.String() != "":
		return nil, false, fmt.Errorf("no test of %s matches %s", strings.Join(args, ", "), filter)
	}
	return nil, false, fmt.Errorf("there are no tests in %s", strings.Join(args, ", "))
}

// checkSuite checks each test, and then together those that run in parallel. It prints each line as it is known.
func (a *app) checkSuite(run *suiteRun, o *output.Request, rules suite.Rules, checks []check) error {
	defer run.cache.Close()
	if i := slices.IndexFunc(o.Paths, func(path string) bool { return !output.IsJUnit(path) }); i >= 0 {
		return fmt.Errorf("cannot write %q for a suite, which has only .xml; name one test, such as %s",
			o.Paths[i], text.ShellWord(checks[0].Name))
	}
	if options := &run.flags.Options; options.Shards > 0 && options.Seeds == 0 {
		checks, rules.Part = suite.Shard(checks, options.Shard, options.Shards), true
		options.Shard, options.Shards = 0, 0
	}
	var tests []suite.Test
	done := func(t *suite.Test) {
		if !o.JSON && t.Verdict() != suite.NotRun {
			suite.PrintRow(&a.stdout, t)
		}
		tests = append(tests, *t)
	}
	run.checkAll(checks, done)
	run.checkAll(together(checks), done)
	a.exit = rules.Exit(tests)
	command := run.command
	defer a.annotate(tests, command)
	return a.deliver(o, result{
		text: func() error { return rules.PrintEnd(&a.stdout, tests, command) },
		json: []any{map[string]any{"results": append([]suite.Test{}, tests...), "failing": rules.Failing(tests)}},
		file: func(w io.Writer, _ string) (string, error) { return "", rules.WriteJUnit(w, tests, command) },
	})
}

// together returns a check for each group of parallel tests, of those in which nothing was found alone.
func together(checks []check) (joined []check) {
	var order []string
	groups := map[string][]model.Program{}
	for _, c := range checks {
		if c.Group == "" {
			continue
		}
		if groups[c.Group] == nil {
			order = append(order, c.Group)
		}
		groups[c.Group] = append(groups[c.Group], c.Program)
	}
	for _, name := range order {
		if programs := groups[name]; len(programs) > 1 {
			test := programs[0].(model.Parallel).Together(programs)
			joined = append(joined, check{Test: suite.Test{Test: test, Together: len(programs)}})
		}
	}
	return joined
}

// annotate marks the failures in the source, if this is a job of GitHub Actions.
func (a *app) annotate(tests []suite.Test, command string) {
	if os.Getenv("GITHUB_ACTIONS") == "true" {
		suite.Annotate(a.stderr, os.Getenv("GITHUB_WORKSPACE"), tests, command)
	}
}
