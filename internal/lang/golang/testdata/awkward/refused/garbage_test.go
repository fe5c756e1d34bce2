package refused

import (
	"runtime"
	"runtime/debug"
	"sync"
	"testing"
	"weak"
)

type entry struct {
	mu  sync.Mutex
	key string
}

var kept *entry

func TestWeak(t *testing.T) {
	kept = new(entry)
	kept.mu.Lock()
	pointer := weak.Make(kept)
	kept = nil
	runtime.GC()
	if pointer.Value() != nil {
		t.Error("the entry is still there")
	}
}

func TestFreeMemory(*testing.T) {
	runtime.SetFinalizer(new(entry), func(*entry) {})
	debug.FreeOSMemory()
}
