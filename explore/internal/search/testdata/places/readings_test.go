package places

import (
	"runtime"
	"sync"
	"testing"
	"time"
)

// The lock orders the two readings if the first goroutine takes it first. Both orders meet in one state before the second reading.
func TestReadingsThatOneOrderLeavesOpen(t *testing.T) {
	var mu sync.Mutex
	var wg sync.WaitGroup
	wg.Go(func() {
		time.Now()
		mu.Lock()
		mu.Unlock()
	})
	wg.Go(func() {
		mu.Lock()
		mu.Unlock()
		runtime.Gosched()
		time.Now()
	})
	wg.Wait()
	show(t, winner())
}
