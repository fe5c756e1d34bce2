package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/cmd/internal/output"
	"github.com/ravel/ravel/cmd/internal/suite"
	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

const (
	// suiteTimeout is the default of --timeout for each test of a suite.
	suiteTimeout = 10 * time.Second
	// Parallel tests get so many seeds together, and this many steps for each of them.
	togetherSeeds, togetherSteps = 200, 10_000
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

// checkSuite checks each test in turn, and then together those that run in parallel. It prints each line as it is known.
func (a *app) checkSuite(s *flags.Search, o *output.Request, rules suite.Rules, checks []check) error {
	if i := slices.IndexFunc(o.Paths, func(path string) bool { return !output.IsJUnit(path) }); i >= 0 {
		return fmt.Errorf("cannot write %q for a suite, which has only .xml; name one test, such as %s",
			o.Paths[i], text.ShellWord(checks[0].Name))
	}
	s.Timeout = cmp.Or(s.Timeout, suiteTimeout)
	if options := &s.Options; options.Shards > 0 && options.Seeds == 0 {
		checks, rules.Part = suite.Shard(checks, options.Shard, options.Shards), true
		options.Shard, options.Shards = 0, 0
	}
	var tests []suite.Test
	checkEach := func(checks []check) {
		for i := range checks {
			c := &checks[i]
			a.checkTest(*s, c)
			if !o.JSON && c.Verdict() != suite.NotRun {
				suite.PrintRow(&a.stdout, &c.Test)
			}
			tests = append(tests, c.Test)
		}
	}
	checkEach(checks)
	checkEach(together(checks))
	a.exit = rules.Exit(tests)
	command := replayCommand(s)
	defer a.annotate(tests, command)
	return a.deliver(o, result{
		text: func() error { return rules.PrintEnd(&a.stdout, tests, command) },
		json: []any{map[string]any{"results": append([]suite.Test{}, tests...)}},
		file: func(w io.Writer, _ string) (string, error) { return "", rules.WriteJUnit(w, tests, command) },
	})
}

// checkTest checks one test of a suite, unless the suite was interrupted.
func (a *app) checkTest(s flags.Search, c *check) {
	ctx := a.signals.context()
	if p, ok := c.Program.(model.Preparer); ok && ctx.Err() == nil {
		c.Err = p.Prepare(model.Settings{Params: c.from.params, Context: a.withStatus(ctx)})
	}
	if c.Err != nil || ctx.Err() != nil {
		return
	}
	s.Timeout = cmp.Or(c.Timeout, s.Timeout)
	if c.Together > 0 {
		s.Options.Seeds = cmp.Or(s.Options.Seeds, togetherSeeds)
		s.Options.MaxSteps = cmp.Or(s.Options.MaxSteps, c.Together*togetherSteps)
	}
	start := time.Now()
	c.Report, c.Err = perform(a, &s, c.target(), explore.Check)
	c.Took = time.Since(start)
}

// together returns a check for each group of parallel tests, of those in which nothing was found alone.
func together(checks []check) (joined []check) {
	var order []string
	groups := map[string][]model.Program{}
	for _, c := range checks {
		p, ok := c.Program.(model.Parallel)
		if !ok || p.Group() == "" || c.Report == nil || c.Report.Failure != nil || c.Report.Limit == string(table.MaxSteps) {
			continue
		}
		if groups[p.Group()] == nil {
			order = append(order, p.Group())
		}
		groups[p.Group()] = append(groups[p.Group()], c.Program)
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
