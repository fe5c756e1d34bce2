package primitives

import (
	"sync"
	"testing"
	"time"
)

// The heartbeat goes on while the test is stuck.
func waitBesideHeartbeat(t *testing.T, expected int) {
	go func() {
		for {
			select {
			case <-time.After(time.Second):
			case <-t.Context().Done():
				return
			}
		}
	}()
	var wg sync.WaitGroup
	wg.Add(expected)
	go wg.Done()
	wg.Wait()
}

func TestBuggyHeartbeat(t *testing.T) { waitBesideHeartbeat(t, 2) }
func TestFixedHeartbeat(t *testing.T) { waitBesideHeartbeat(t, 1) }
