//go:build unix

package draw

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

// start runs this test binary again, and so go-graphviz's initialisation, with no HOME.
func start(t *testing.T, temp string) {
	t.Helper()
	child := exec.Command(os.Args[0], "-test.run=^TestStartup$")
	child.Env = []string{"TMPDIR=" + temp, "RAVEL_WANT_TMPDIR=" + temp}
	if out, err := child.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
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
		// Compiling Graphviz afresh takes long under -race.
		start(t, os.TempDir())
		return
	}
	temp := t.TempDir()
	cache := filepath.Join(temp, "ravel-cache-"+strconv.Itoa(os.Getuid()))
	entry := func() os.FileInfo {
		t.Helper()
		paths, _ := filepath.Glob(filepath.Join(cache, "go-graphviz", "*", "*"))
		if len(paths) != 2 {
			t.Fatalf("want an entry and its seal, got %q", paths)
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

	truncate()
	if err := os.Chmod(cache, 0o777); err != nil {
		t.Fatal(err)
	}
	if start(t, temp); entry().Size() != 1000 {
		t.Error("a cache that others can write to was used")
	}
}
