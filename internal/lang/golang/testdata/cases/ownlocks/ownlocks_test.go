// Goroutines that share nothing need only one schedule.
package ownlocks

import (
	"sync"
	"testing"
)

func TestFixed(*testing.T) {
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			var mu sync.Mutex
			for range 2 {
				mu.Lock()
				mu.Unlock()
			}
		})
	}
	wg.Wait()
}
