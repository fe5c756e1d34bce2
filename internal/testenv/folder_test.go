package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

type errorCounter struct {
	testing.TB
	errors int
}

func (c *errorCounter) Errorf(string, ...any) { c.errors++ }

func TestWatchSeesEachKindOfChange(t *testing.T) {
	for name, change := range map[string]func() error{
		"bytes":  func() error { return os.WriteFile("file", []byte("b"), 0o644) },
		"mode":   func() error { return os.Chmod("file", 0o400) },
		"gone":   func() error { return os.Remove("file") },
		"new":    func() error { return os.Mkdir("folder", 0o755) },
		"target": func() error { os.Remove("link"); return os.Symlink("other", "link") },
	} {
		folder := t.TempDir()
		t.Chdir(folder)
		if err := os.WriteFile("file", []byte("a"), 0o644); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink("file", filepath.Join(folder, "link")); err != nil {
			t.Skip(err)
		}
		counter := &errorCounter{TB: t}
		requireUnchanged := Watch(counter, folder)
		requireUnchanged()
		if err := change(); err != nil {
			t.Fatal(err)
		}
		if requireUnchanged(); counter.errors != 1 {
			t.Errorf("%s: %d errors", name, counter.errors)
		}
	}
}
