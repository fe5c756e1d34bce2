package places

import (
	"runtime"
	"sync"
	"testing"
	"time"
)

// The two readings have an order if len comes before the send. That is no order to the race detector,
// so both ways meet in one state before the second reading.
func TestReadingsThatOneOrderLeavesOpen(t *testing.T) {
	queue := make(chan bool, 1)
	var wg sync.WaitGroup
	wg.Go(func() {
		time.Now()
		opaque(len(queue))
	})
	wg.Go(func() {
		queue <- true
		runtime.Gosched()
		runtime.Gosched()
		time.Now()
	})
	wg.Wait()
	show(t, winner())
}
