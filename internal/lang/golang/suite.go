package golang

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/ravel/ravel/internal/lang/golang/build"
	"github.com/ravel/ravel/internal/lang/golang/host/process"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// maxRounds is how often a TestMain may run the tests.
const maxRounds = 64

// A compiled package is ready to be linked.
type compiled struct {
	*build.Package
	args   []string // for its binary
	rounds int      // how often its TestMain runs the tests, if it has one
}

// found is where a program's code is, and what is known of it.
type found struct {
	*compiled
	first    build.Test // of those that it names
	noRace   bool
	own      ownFlags
	parallel atomic.Bool // a run of it has called Parallel
}

// Tests compiles and lists the tests of a package or pattern. The command line calls it.
// One test or a main package is no suite, but comes back built along with that error.
func (p Program) Tests(settings model.Settings) (tests []model.Test, err error) {
	ctx := cmp.Or(settings.Context, context.Background())
	s, err := p.selection(ctx)
	if err != nil {
		return nil, err
	}
	if !p.isSuite(s) {
		return p.single(ctx, s)
	}
	packages, err := compileTests(ctx, s)
	if err != nil {
		return nil, err
	}
	for _, c := range packages {
		p.Package = c.Name
		if c.Broken() != nil {
			p.Test, p.found = "", &found{compiled: c}
			tests = append(tests, model.Test{Name: c.Name, Program: p, Class: c.ImportPath, Broken: true})
			continue
		}
		for _, test := range c.Tests {
			tests = append(tests, p.inEachRound(c, testName{tops: []string{test.Name}})...)
		}
	}
	if len(tests) == 0 {
		return nil, model.Skipped(s.Pattern + " has no tests")
	}
	return tests, nil
}

func (p Program) isSuite(s *build.Selection) bool {
	return p.Test == "" && (s.Wildcard || !s.Packages[0].HasMain)
}

// single lists a program that is named by itself. It is still a suite if TestMain runs it several times.
func (p Program) single(ctx context.Context, s *build.Selection) ([]model.Test, error) {
	p, err := p.findOne(ctx, s)
	if err != nil {
		return nil, err
	}
	if name := parseTestName(p.Test); name.round == 0 && p.found.rounds > 1 {
		return p.inEachRound(p.found.compiled, name), nil
	}
	if err := p.Prepare(model.Settings{Context: ctx}); err != nil && p.found.own.err == nil {
		return nil, err
	}
	return []model.Test{p.asTest()}, model.ErrNoSuite
}

// findOne compiles a program that must be one test or a main function.
func (p Program) findOne(ctx context.Context, s *build.Selection) (Program, error) {
	pkg := s.Packages[0]
	switch {
	case s.Wildcard:
		return p, fmt.Errorf("%s names several packages; name one test, as PACKAGE::TestName", p.Package)
	case p.isSuite(s) && len(pkg.Tests) > 0:
		return p, fmt.Errorf("%s is a suite of tests; name one, such as %s::%s", p.Package, p.Package, pkg.Tests[0].Name)
	case p.Test == "" && pkg.HasMain:
		p.found = &found{compiled: &compiled{Package: pkg, args: s.MainArgs}}
		return p, build.Compile(ctx, s.Packages, false)
	}
	packages, err := compileTests(ctx, s)
	if err != nil {
		return p, err
	}
	if pkg.Broken() != nil {
		return p, fmt.Errorf("%s does not build: %w", p.Package, pkg.Broken())
	}
	if len(pkg.Tests) == 0 {
		return p, fmt.Errorf("%s has no tests", p.Package)
	}
	var known []string
	for _, test := range pkg.Tests {
		known = append(known, test.Name)
	}
	name := parseTestName(p.Test)
	for _, top := range name.tops {
		if !slices.Contains(known, top) {
			return p, fmt.Errorf("%s has no test %q%s", p.Package, top, text.Suggest(top, known))
		}
	}
	if rounds := max(packages[0].rounds, 1); name.round > rounds {
		return p, fmt.Errorf("%s runs its tests %s, so there is no %s", p.Package, text.Count(rounds, "time"), p.Test)
	}
	if len(name.tops) > 1 && name.sub != "" {
		return p, errors.New("tests that run together cannot name a subtest")
	}
	return p.named(packages[0], name), nil
}

// compileTests compiles each package, and asks each TestMain how often it runs the tests.
func compileTests(ctx context.Context, s *build.Selection) ([]*compiled, error) {
	if err := build.Compile(ctx, s.Packages, true); err != nil {
		return nil, err
	}
	packages := make([]*compiled, len(s.Packages))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range s.Packages {
		packages[i] = &compiled{Package: p, args: s.TestArgs}
		if p.HasTestMain && len(p.Tests) > 0 {
			group.Go(func() error { return packages[i].countRounds(ctx) })
		}
	}
	return packages, group.Wait()
}

func (c *compiled) countRounds(ctx context.Context) error {
	binary, err := c.Link(ctx, false)
	if errors.Is(err, model.ErrBroken) {
		return nil
	} else if err != nil {
		return err
	}
	defer binary.Release()
	c.rounds, err = process.CountRounds(ctx, binary, c.args)
	return err
}

// named returns the program for some tests that a package is known to have.
func (p Program) named(c *compiled, name testName) Program {
	p.Test, p.found = name.String(), &found{compiled: c}
	for _, test := range slices.Backward(c.Tests) {
		if slices.Contains(name.tops, test.Name) {
			p.found.first, p.found.noRace = test, p.found.noRace || test.NoRace
			p.found.own.read(test)
		}
	}
	if c.rounds > maxRounds {
		p.found.own.err = fmt.Errorf("TestMain runs the tests more than %d times", maxRounds)
	}
	return p
}

func (p Program) inEachRound(c *compiled, name testName) (tests []model.Test) {
	if c.rounds <= 1 || c.rounds > maxRounds {
		return []model.Test{p.named(c, name).asTest()}
	}
	for name.round = 1; name.round <= c.rounds; name.round++ {
		tests = append(tests, p.named(c, name).asTest())
	}
	return tests
}

func (p Program) asTest() model.Test {
	f := p.found
	return model.Test{Name: p.name(), Program: p, Class: f.ImportPath, File: f.first.File, Line: f.first.Line, Timeout: f.own.timeout}
}

// Group implements [model.Parallel].
func (p Program) Group() string {
	name := parseTestName(p.Test)
	if p.found == nil || !p.found.parallel.Load() || len(name.tops) > 1 || name.sub != "" || slices.Contains(p.found.args, "-test.parallel=1") {
		return ""
	}
	return fmt.Sprint(p.found.ImportPath, " ", name.round, p.found.noRace)
}

// Together implements [model.Parallel].
func (p Program) Together(programs []model.Program) model.Test {
	name := parseTestName(p.Test)
	name.tops = nil
	for _, other := range programs {
		if top := parseTestName(other.(Program).Test).tops[0]; !slices.Contains(name.tops, top) {
			name.tops = append(name.tops, top)
		}
	}
	return p.named(p.found.compiled, name).asTest()
}
