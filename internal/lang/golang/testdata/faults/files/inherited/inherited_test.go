// Package inherited changes what TestMain has set up. Each run must find it as TestMain left it.
package inherited

import (
	"io"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
)

var (
	journal *os.File
	fixture string
	memory  []byte
)

func TestMain(m *testing.M) {
	journal, _ = os.Create("journal")
	journal.WriteString("start")
	folder, _ := os.MkdirTemp("", "")
	fixture = filepath.Join(folder, "fixture")
	os.WriteFile(fixture, []byte("fixed"), 0o600)
	memory, _ = syscall.Mmap(-1, 0, 1, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	m.Run()
	os.RemoveAll(folder)
}

// twice gives a test several schedules.
func twice(f func()) {
	var wg sync.WaitGroup
	var mu sync.Mutex
	for range 2 {
		wg.Go(func() { mu.Lock(); defer mu.Unlock(); f() })
	}
	wg.Wait()
}

func TestOpenFile(t *testing.T) {
	twice(func() { journal.WriteString("+") })
	journal.Seek(0, io.SeekStart)
	if content, err := io.ReadAll(journal); string(content) != "start++" {
		t.Errorf("%q, %v", content, err)
	}
	journal.Close()
}

func TestTemporaryFile(t *testing.T) {
	if content, err := os.ReadFile(fixture); string(content) != "fixed" {
		t.Errorf("%q, %v", content, err)
	}
	twice(func() { os.WriteFile(fixture+".new", nil, 0o600); os.Rename(fixture+".new", fixture) })
}

func TestMapping(t *testing.T) {
	if twice(func() { memory[0]++ }); memory[0] != 2 {
		t.Error(memory[0])
	}
}

func TestWorkingFolder(t *testing.T) {
	twice(func() {})
	if err := os.Chdir("../restore"); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat("../inherited/journal"); err != nil {
		t.Error(err)
	}
	os.Chdir("/")
}
