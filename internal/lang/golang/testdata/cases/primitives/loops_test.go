package primitives

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestBuggySpinForEachOther(t *testing.T) {
	var first, second atomic.Bool
	go func() {
		for !first.Load() {
			runtime.Gosched()
		}
		second.Store(true)
	}()
	for !second.Load() {
		runtime.Gosched()
	}
	first.Store(true)
}

func TestSpinUntilAGoroutineEnds(t *testing.T) {
	before := runtime.NumGoroutine()
	go time.Sleep(time.Second)
	for runtime.NumGoroutine() > before {
		runtime.Gosched()
	}
}

func TestSpinUntilAWriterWaits(t *testing.T) {
	var mu sync.RWMutex
	mu.RLock()
	defer mu.RUnlock()
	go func() {
		mu.Lock()
		defer mu.Unlock()
	}()
	for mu.TryRLock() {
		mu.RUnlock()
		runtime.Gosched()
	}
}

func TestBuggyLoopBesideSlowWork(t *testing.T) {
	go func() {
		for {
			time.Sleep(time.Second)
		}
	}()
	go func() { time.Sleep(time.Minute) }()
}
