package steps

import (
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
)

// Both can see that the marker is missing.
func TestRoot(t *testing.T) {
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	var made [2]bool
	var wg sync.WaitGroup
	for i := range made {
		wg.Go(func() {
			if _, err := root.Stat("marker"); err != nil {
				root.Mkdir("marker", 0o700)
				made[i] = true
			}
		})
	}
	wg.Wait()
	if made[0] && made[1] {
		t.Fatal("both made it")
	}
}

// The close can come between the check and the sync.
func TestCloseBeforeSync(t *testing.T) {
	f, _ := os.Create(filepath.Join(t.TempDir(), "log"))
	var closed atomic.Bool
	var wg sync.WaitGroup
	wg.Go(func() { closed.Store(true); f.Close() })
	wg.Go(func() {
		if !closed.Load() {
			if err := f.Sync(); err != nil {
				t.Error(err)
			}
		}
	})
	wg.Wait()
}
