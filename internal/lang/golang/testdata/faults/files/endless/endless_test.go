// Package endless has too many schedules for a check to finish, and changes files in each.
package endless

import (
	"os"
	"sync"
	"testing"
)

func TestMain(m *testing.M) {
	os.Rename("../restore/config.txt", "config.bak")
	m.Run()
	os.Rename("config.bak", "../restore/config.txt")
}

func TestEndless(t *testing.T) {
	os.Chmod("../go.mod", 0o600)
	os.Symlink("config.bak", "link")
	os.RemoveAll("../teardown")
	os.WriteFile(t.TempDir()+"/started", nil, 0o600)
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			for range 8 {
				os.WriteFile("link", nil, 0o600)
			}
		})
	}
	wg.Wait()
}
