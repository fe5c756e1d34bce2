//go:build unix

package cache

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"
)

func use(t *testing.T, path string) Entry {
	t.Helper()
	entry, err := Use(path, func(path string) error { return os.WriteFile(path, make([]byte, 100), 0o600) })
	if err != nil {
		t.Error(err)
	}
	return entry
}

func names(folder string) (all []string) {
	found, _ := os.ReadDir(folder)
	for _, entry := range found {
		all = append(all, entry.Name())
	}
	return all
}

func TestTrimKeepsWhatIsNewOrInUse(t *testing.T) {
	folder := t.TempDir()
	for i, name := range []string{"held", "old", "newer", "newest"} {
		entry := use(t, filepath.Join(folder, name))
		defer entry.Release()
		if name != "held" {
			entry.Release()
		}
		used := time.Now().Add(time.Duration(i-10) * time.Hour)
		if err := os.Chtimes(filepath.Join(folder, name), used, used); err != nil {
			t.Fatal(err)
		}
	}
	Trim(folder, 250)
	if got := names(folder); !slices.Equal(got, []string{"held", "newer", "newest"}) {
		t.Errorf("kept %v", got)
	}
}

func TestAnEntryInUseOutlastsOthersTrimming(t *testing.T) {
	folder := t.TempDir()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for i := range 100 {
				path := filepath.Join(folder, fmt.Sprint(i%2))
				entry := use(t, path)
				Trim(folder, 0)
				if _, err := os.Stat(path); err != nil {
					t.Error(err)
				}
				entry.Release()
			}
		})
	}
	group.Wait()
}

func TestAnUnwritableHomeAndClean(t *testing.T) {
	t.Setenv("HOME", os.DevNull)
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("GOTMPDIR", t.TempDir())
	folder, err := Folder("go")
	if err != nil {
		t.Fatal(err)
	}
	use(t, filepath.Join(folder, "free")).Release()
	defer use(t, filepath.Join(folder, "held")).Release()
	if freed, left, err := Clean(); freed != 100 || left != 100 || err != nil || !slices.Equal(names(folder), []string{"held"}) {
		t.Errorf("freed %d, left %d in %v: %v", freed, left, names(folder), err)
	}
	if err := os.Chmod(filepath.Dir(folder), 0o777); err != nil {
		t.Fatal(err)
	}
	if _, err := Folder("go"); err == nil {
		t.Error("a folder that others can write was used")
	}
}
