package build

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ravel/ravel/internal/cache"
	"github.com/ravel/ravel/internal/lang/golang/build/toolchain"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/secret"
)

// A Binary is a package's tests, or its main function, built with the hooks. It stays in the cache until it is released.
type Binary struct {
	Path     string
	Dir      string // of the package
	Module   string // the folder of the user's own code
	Standard string // the folder of the standard library
	Race     bool   // it has the race detector
	CanRace  bool   // the toolchain has one
	Regions  []wire.Region
	Own      map[string]bool // the packages of the user's own code, as its symbols name them
	tested   string          // the one that was asked for
	sources  []listed        // the packages that are not standard

	cache.Entry
}

// A variant is a package as one builder sees it.
type variant struct {
	builder
	listed
	functions

	// These are set by compile.
	forTests bool
	broken   error
	key      string          // of its binary in the cache
	users    map[string]bool // the packages in that binary that are not standard
	own      map[string]bool // those of them that are the user's
	sources  []listed        // the same as users, but for the main function that go test generates

	linking sync.Mutex
	regions []wire.Region
}

// slowBuild is how long a build may take before the user is told of it.
const slowBuild = 3 * time.Second

// Compile compiles the tests of some packages, or the main function of one. That a package does
// not build is no error here: see [Package.Broken].
func Compile(ctx context.Context, packages []*Package, tests bool) error {
	byBuilder := map[builder][]*variant{}
	for _, p := range packages {
		byBuilder[p.usual.builder] = append(byBuilder[p.usual.builder], p.usual)
	}
	for b, variants := range byBuilder {
		if err := b.compile(ctx, variants, tests); err != nil {
			return err
		}
	}
	for _, p := range packages {
		if p.usual.broken == nil || p.noRace == nil {
			continue
		}
		// It may need the files that are left out with the race detector.
		p.use(p.noRace)
		if err := p.usual.compile(ctx, []*variant{p.usual}, tests); err != nil {
			return err
		}
	}
	return nil
}

// Broken returns why a package did not compile, or nil.
func (p *Package) Broken() error { return p.usual.broken }

func (b builder) compile(ctx context.Context, variants []*variant, tests bool) error {
	defer model.ShowStatus(ctx, "")
	var main *variant
	if !tests {
		main = variants[0]
	}
	first, err := b.writeOverlay(main)
	if err != nil {
		return err
	}
	if first {
		model.ShowStatus(ctx, "building Go's standard library with ravel's hooks, which takes up to a minute the first time")
	} else {
		defer time.AfterFunc(slowBuild, func() { model.ShowStatus(ctx, "building") }).Stop()
	}
	const fields = "ImportPath,Dir,BuildID,Standard,Deps,Error,GoFiles,CgoFiles,CFiles,HFiles,SFiles,EmbedFiles"
	args := []string{"-overlay=" + b.overlay, "-deps", "-export", "-json=" + fields, fmt.Sprint("-test=", tests)}
	for _, v := range variants {
		args = append(args, v.arguments()...)
	}
	compiled, err := b.list(ctx, args...)
	if err != nil {
		return err
	}
	byPath := map[string]listed{}
	for _, l := range compiled {
		if l.Error != nil && strings.Contains(l.Error.Err, filepath.Join(b.toolchain.Cache, "overlay-")) {
			return fmt.Errorf("ravel's hooks do not fit %s:\n%s", b.toolchain.Version, l.Error.Err)
		}
		byPath[l.ImportPath] = l
	}
	for _, v := range variants {
		v.forTests = tests
		v.read(byPath)
	}
	return nil
}

// read takes in how a package and its imports have compiled.
func (v *variant) read(compiled map[string]listed) {
	root, isTest := compiled[v.ImportPath+".test"]
	if !isTest {
		root = compiled[v.ImportPath]
	}
	var errorLines []string
	ids := slices.Clone(v.linker)
	v.users, v.own = map[string]bool{"main": true}, map[string]bool{"main": !isTest}
	v.sources = nil
	for _, path := range slices.Concat([]string{v.ImportPath}, root.Deps, []string{root.ImportPath}) {
		l := compiled[path]
		if ids = append(ids, l.BuildID); !l.Standard {
			v.users[strings.Fields(path)[0]] = true // without the " [p.test]" of a package that is compiled for a test
			v.own[strings.Fields(path)[0]] = v.isOwn(l.Dir)
		}
		if !l.Standard && path != v.ImportPath+".test" {
			v.sources = append(v.sources, l)
		}
		if l.Error == nil {
			continue
		}
		for line := range strings.SplitSeq(strings.TrimSpace(strings.TrimPrefix(l.Error.Pos+": "+l.Error.Err, ": ")), "\n") {
			line = v.toolchain.FromHere(line)
			if !strings.HasPrefix(line, "# ") && !slices.Contains(errorLines, line) { // a package is compiled again for its tests
				errorLines = append(errorLines, line)
			}
		}
	}
	v.key = toolchain.Digest(ids...)
	if len(errorLines) > 0 {
		v.broken = broken(strings.Join(errorLines, "\n"))
	}
}

func broken(message string) error { return model.Broken(errors.New(secret.Mask(message))) }

// fromFiles is the import path of a package that is given as a file.
const fromFiles = "command-line-arguments"

// arguments returns what names a package to the go command.
func (v *variant) arguments() []string {
	if files := v.files(); v.ImportPath == fromFiles && len(files) > 0 {
		return []string{filepath.Join(v.Dir, files[0]), filepath.Join(v.Dir, importerFile)}
	}
	return []string{v.ImportPath}
}

// Link returns the binary of a package that was compiled, or with noRace the one that has its [Test.NoRace] tests.
// It is kept under the build IDs of its parts, as go would link it anew each time.
func (p *Package) Link(ctx context.Context, noRace bool) (*Binary, error) {
	v := p.usual
	if noRace {
		v = p.noRace
	}
	v.linking.Lock()
	defer v.linking.Unlock()
	if v.key == "" {
		if err := v.compile(ctx, []*variant{v}, true); err != nil {
			return nil, err
		}
	}
	if v.broken != nil {
		return nil, v.broken
	}
	tools, name, command := v.toolchain, "program-"+v.key, []string{"build"}
	if v.forTests { // some code tells by the binary's name that it is under test
		name, command = name+".test", []string{"test", "-c", "-vet=off"}
	}
	b := &Binary{
		Path: filepath.Join(tools.Cache, name), Dir: v.Dir, Module: v.ownFolder(),
		Standard: filepath.Join(tools.Root, "src"), Race: v.race, CanRace: tools.Race, Own: v.own, tested: v.ImportPath,
		sources: v.sources,
	}
	isNew := false
	var err error
	b.Entry, err = cache.Use(b.Path, func(path string) error {
		isNew = true
		_, err := tools.Run(ctx, slices.Concat(command, v.flags(), v.linker, []string{"-overlay=" + v.overlay, "-o", path}, v.arguments())...)
		return err
	})
	if failed, ok := errors.AsType[*toolchain.Error](err); ok {
		v.broken = broken(failed.Output)
		return nil, v.broken
	} else if err != nil {
		return nil, err
	}
	if isNew {
		cache.Trim(tools.Cache, cache.MaxSize)
	}
	if v.regions == nil {
		v.regions, err = regionsOf(b.Path, v.users)
	}
	b.Regions = v.regions
	return b, err
}
