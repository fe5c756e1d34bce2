//go:build unix

package draw

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// start runs this test binary again, and so go-graphviz's initialisation, with no HOME.
// A shell command may come first. It returns the packages in the order of initialisation.
func start(t *testing.T, temp string, first ...string) (packages []string) {
	t.Helper()
	child := exec.Command("/bin/sh", "-c", strings.Join(append(first, `exec "$0" '-test.run=^TestStartup$'`), ";"), os.Args[0])
	child.Env = []string{"TMPDIR=" + temp, "RAVEL_WANT_TMPDIR=" + temp, "GODEBUG=inittrace=1"}
	out, err := child.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for _, match := range regexp.MustCompile(`(?m)^init (\S+)`).FindAllSubmatch(out, -1) {
		packages = append(packages, string(match[1]))
	}
	return packages
}

func TestNoOtherPackageSeesTheCacheAsItsTempDir(t *testing.T) {
	const own = "github.com/ravel/ravel/graph/draw/internal/wasmcache"
	packages := start(t, os.TempDir())
	from, to := slices.Index(packages, own), slices.Index(packages, own+"/restore")
	if from < 0 || to < from || !slices.Contains(packages[from:to], "github.com/goccy/go-graphviz/internal/wasm") {
		t.Fatalf("Graphviz is not compiled between the two: %q", packages)
	}
	for _, name := range packages[from+1 : to] {
		if !strings.HasPrefix(name, "github.com/goccy/go-graphviz") && !strings.HasPrefix(name, "github.com/tetratelabs/wazero") {
			t.Errorf("%s is initialised while TMPDIR is changed", name)
		}
	}
}

func TestStartup(t *testing.T) {
	if want := os.Getenv("RAVEL_WANT_TMPDIR"); want != "" {
		if os.TempDir() != want {
			t.Errorf("the temporary folder is still %s", os.TempDir())
		}
		drawSVG(t, chain(2).graph())
		return
	}
	if testing.Short() {
		t.Skip("compiling Graphviz afresh takes long under -race")
	}
	temp := t.TempDir()
	cache := filepath.Join(temp, "ravel-cache-"+strconv.Itoa(os.Getuid()))
	entry := func() os.FileInfo {
		t.Helper()
		paths, _ := filepath.Glob(filepath.Join(cache, "go-graphviz", "*", "*"))
		if len(paths) != 2 {
			t.Fatalf("want an entry and its checksum, got %q", paths)
		}
		info, _ := os.Stat(paths[0])
		return info
	}
	truncate := func() {
		paths, _ := filepath.Glob(filepath.Join(cache, "go-graphviz", "*", entry().Name()))
		if err := os.Truncate(paths[0], 1000); err != nil {
			t.Fatal(err)
		}
	}

	start(t, temp)
	first := entry()
	if _, err := os.Stat(filepath.Join(temp, "go-graphviz")); err == nil {
		t.Error("the cache that users would share was made")
	}
	if start(t, temp); !entry().ModTime().Equal(first.ModTime()) {
		t.Error("a sound cache was made again")
	}

	truncate()
	if start(t, temp); entry().Size() != first.Size() {
		t.Error("a truncated cache was not made again")
	}

	// An intact entry of another release is of no use, and there is no room for a new one.
	versions, _ := filepath.Glob(filepath.Join(cache, "go-graphviz", "*"))
	if err := os.Rename(versions[0], versions[0]+"-old"); err != nil {
		t.Fatal(err)
	}
	start(t, temp, "ulimit -f 100")

	truncate()
	if err := os.Chmod(cache, 0o777); err != nil {
		t.Fatal(err)
	}
	if start(t, temp); entry().Size() != 1000 {
		t.Error("a cache that others can write to was used")
	}
}
