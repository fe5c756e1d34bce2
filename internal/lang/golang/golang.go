// Package golang builds Go tests and main packages with ravel's hooks, and opens them for a search.
package golang

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/lang/golang/build"
	"github.com/ravel/ravel/internal/lang/golang/host"
	"github.com/ravel/ravel/internal/lang/golang/host/process"
	"github.com/ravel/ravel/internal/lang/golang/narrate"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// A Program is one Go test, or a main package.
type Program struct {
	Package   string // a folder, an import path, or the .go file of a main package
	Test      string // "TestName" or "TestName/sub"; "" for the main function
	Tags      string // as for go build -tags
	AllowLeak string // a regular expression for the functions of goroutines that may outlive the test
	Include   string // trusted libraries to search in full, with commas between them

	built *build.Binary // set for the tests of a suite
}

func (p Program) name() string {
	if p.Test == "" {
		return p.Package
	}
	return model.HideInName(p.Package + "::" + p.Test)
}

// Open builds the program. Package explore calls it.
func (p Program) Open(settings model.Settings) (model.Model, error) {
	if settings.Context == nil {
		settings.Context = context.Background()
	}
	if _, _, err := model.Bind(p.name(), nil, settings.Params); err != nil {
		return nil, err
	}
	if p.built == nil {
		selection, err := p.find(settings.Context)
		if err == nil {
			p.built, err = p.buildOne(settings.Context, selection)
		}
		if err != nil {
			return nil, err
		}
	}
	config := process.Config{Binary: p.built, Test: p.Test, AllowLeak: p.AllowLeak}
	var err error
	if config.Included, err = included(p.Include); err != nil {
		return nil, err
	}
	return host.Open(model.Info{Name: p.name(), External: true, Notes: p.notes()}, config, settings)
}

func (p Program) notes() []model.Note {
	var assumes []string
	if !p.built.Race {
		assumes = append(assumes, "there is no data race: Go's race detector needs cgo and a C compiler, and could not be built")
	}
	if p.AllowLeak != "" {
		assumes = append(assumes, "goroutines whose function matches "+p.AllowLeak+" may outlive the test")
	}
	if p.Test != "" {
		assumes = append(assumes, narrate.Grace())
	}
	advice := model.Note{Kind: model.Advice, Text: "check one subtest at a time, as PACKAGE::TestName/sub"}
	return append(model.Notes(model.Assumption, assumes...), advice)
}

func (p Program) find(ctx context.Context) (*build.Selection, error) {
	if _, err := regexp.Compile(p.AllowLeak); err != nil {
		return nil, fmt.Errorf("allow-leak: %w", err)
	}
	if _, err := included(p.Include); err != nil {
		return nil, err
	}
	return build.Select(ctx, p.Package, p.Tags)
}

func (p Program) isSuite(s *build.Selection) bool {
	return p.Test == "" && (s.Wildcard || !s.Packages[0].HasMain)
}

func (p Program) buildOne(ctx context.Context, s *build.Selection) (*build.Binary, error) {
	tests := s.Packages[0].Tests
	switch top, _, _ := strings.Cut(p.Test, "/"); {
	case s.Wildcard:
		return nil, fmt.Errorf("%s names several packages; name one test, as PACKAGE::TestName", p.Package)
	case len(tests) == 0 && (p.Test != "" || p.isSuite(s)):
		return nil, fmt.Errorf("%s has no tests", p.Package)
	case p.isSuite(s):
		return nil, fmt.Errorf("%s is a suite of tests; name one, such as %s::%s", p.Package, p.Package, tests[0])
	case p.Test != "" && !slices.Contains(tests, top):
		return nil, fmt.Errorf("%s has no test %q%s", p.Package, top, text.Suggest(top, tests))
	}
	binaries, err := s.Build(ctx, s.Packages, p.Test != "")
	if err != nil {
		return nil, err
	}
	return binaries[0], nil
}

// Tests builds and lists the tests of a package or pattern. The command line calls it.
// One test or a main package is no suite, but comes back built along with that error.
func (p Program) Tests(settings model.Settings) (tests []model.Test, err error) {
	ctx := settings.Context
	if ctx == nil {
		ctx = context.Background()
	}
	s, err := p.find(ctx)
	if err != nil {
		return nil, err
	}
	if !p.isSuite(s) {
		if p.built, err = p.buildOne(ctx, s); err != nil {
			return nil, err
		}
		return []model.Test{{Name: p.name(), Program: p}}, model.ErrNoSuite
	}
	packages := slices.DeleteFunc(s.Packages, func(p *build.Package) bool { return len(p.Tests) == 0 })
	if len(packages) == 0 {
		return nil, fmt.Errorf("%s has no tests", p.Package)
	}
	binaries, err := s.Build(ctx, packages, true)
	for i := 0; err == nil && i < len(packages); i++ {
		for _, test := range packages[i].Tests {
			p.Package, p.Test, p.built = packages[i].Name, test, binaries[i]
			tests = append(tests, model.Test{Name: p.name(), Program: p})
		}
	}
	return tests, err
}
