package build

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ravel/ravel/internal/lang/golang/build/toolchain"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/model"
)

// A Binary is a package's tests, or its main function, built with the hooks.
type Binary struct {
	Path     string
	Dir      string // of the package
	Module   string // the folder of the user's own code
	Standard string // the folder of the standard library
	Race     bool   // it has the race detector
	Regions  []wire.Region
}

func (s *Selection) flags() []string {
	// The scheduler tells whose code it is in by its path, and counters of coverage would be steps.
	flags := []string{"-trimpath=false", "-cover=false", "-buildvcs=false"}
	if s.tags != "" {
		flags = append(flags, "-tags="+s.tags)
	}
	if !s.toolchain.Race {
		// The compiler would turn calls of sync/atomic into instructions, which have no hooks.
		return append(flags, "-race=false", "-gcflags=all=-d=ssa/intrinsics/off", "-gcflags=std=")
	}
	for _, own := range []string{"files", "memio", "sched", "wire"} {
		flags = append(flags, "-gcflags=ravel/"+own+"=-race=false")
	}
	return append(flags, "-race")
}

// slowBuild is how long a build may take before the user is told of it.
const slowBuild = 3 * time.Second

// Build builds the tests of some packages, or the main function of one.
func (s *Selection) Build(ctx context.Context, packages []*Package, tests bool) ([]*Binary, error) {
	defer model.ShowStatus(ctx, "")
	var main *Package
	if !tests {
		main = packages[0]
	}
	overlay, first, err := writeOverlay(s.toolchain, main)
	if err != nil {
		return nil, err
	}
	if first {
		model.ShowStatus(ctx, "building Go's standard library with ravel's hooks, which takes up to a minute the first time")
	} else {
		defer time.AfterFunc(slowBuild, func() { model.ShowStatus(ctx, "building") }).Stop()
	}
	args := []string{"-overlay=" + overlay, "-deps", "-export", "-json=ImportPath,BuildID,Standard,Deps", fmt.Sprint("-test=", tests)}
	for _, p := range packages {
		args = append(args, p.arguments()...)
	}
	compiled, err := s.list(ctx, args...)
	if err != nil {
		return nil, s.blame(err)
	}
	byPath := map[string]listed{}
	for _, l := range compiled {
		byPath[l.ImportPath] = l
	}
	binaries := make([]*Binary, len(packages))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range packages {
		group.Go(func() (err error) {
			binaries[i], err = s.link(ctx, p, tests, overlay, byPath)
			return err
		})
	}
	defer removeOld(s.toolchain.Cache)
	return binaries, group.Wait()
}

// arguments returns what names a package to the go command.
func (p *Package) arguments() []string {
	if p.ImportPath == fromFiles {
		return []string{filepath.Join(p.Dir, slices.Concat(p.GoFiles, p.CgoFiles)[0]), filepath.Join(p.Dir, importerFile)}
	}
	return []string{p.ImportPath}
}

// link returns a binary. It is kept under the build IDs of its parts, as go would link it anew each time.
func (s *Selection) link(ctx context.Context, p *Package, tests bool, overlay string, compiled map[string]listed) (*Binary, error) {
	root, command := compiled[p.ImportPath], []string{"build"}
	if tests {
		root, command = compiled[p.ImportPath+".test"], []string{"test", "-c", "-vet=off"}
	}
	ids, users := []string{root.BuildID}, map[string]bool{"main": true}
	for _, dep := range root.Deps {
		if ids = append(ids, compiled[dep].BuildID); !compiled[dep].Standard {
			users[strings.Fields(dep)[0]] = true // without the " [p.test]" of a package that is compiled for a test
		}
	}
	b := &Binary{
		Path: filepath.Join(s.toolchain.Cache, "program-"+toolchain.Digest(ids...)), Dir: p.Dir, Module: s.toolchain.Own(cmp.Or(p.Module.Dir, p.Dir)),
		Standard: filepath.Join(s.toolchain.Root, "src"), Race: s.toolchain.Race,
	}
	err := create(b.Path, func(path string) error {
		_, err := s.toolchain.Run(ctx, slices.Concat(command, s.flags(), []string{"-overlay=" + overlay, "-ldflags=-w", "-o", path}, p.arguments())...)
		return err
	})
	if err == nil {
		b.Regions, err = regionsOf(b.Path, users)
	}
	return b, err
}

// create makes a file or folder of the cache appear whole, or marks the one that is there as used.
func create(path string, write func(path string) error) error {
	if now := time.Now(); os.Chtimes(path, now, now) == nil {
		return nil
	}
	folder, err := os.MkdirTemp(filepath.Dir(path), "unfinished-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // removeOld gets another chance
	made := filepath.Join(folder, "made")
	if err := write(made); err != nil {
		return err
	}
	if err := os.Rename(made, path); err != nil && !os.IsExist(err) { // another ravel may have been quicker
		return err
	}
	return nil
}

// keptFor is how long the cache keeps what is not used.
const keptFor = 3 * 24 * time.Hour

func removeOld(cache string) {
	entries, _ := os.ReadDir(cache) // tidying is never worth an error
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode()&os.ModeSymlink == 0 && time.Since(info.ModTime()) > keptFor {
			_ = os.RemoveAll(filepath.Join(cache, entry.Name()))
		}
	}
}
