package slowloop

import (
	"sync/atomic"
	"testing"
	"time"
)

// sumWithin fails unless a goroutine's loads reach a sum in time.
func sumWithin(t *testing.T, each, want int64) {
	var n atomic.Int64
	var stop atomic.Bool
	defer stop.Store(true)
	n.Store(each)
	done := make(chan bool, 1)
	go func() {
		for sum, rounds := int64(0), 0; sum < want && !stop.Load(); rounds++ {
			sum += n.Load()
			record(rounds)
		}
		done <- true
	}()
	select {
	case <-done:
	case <-time.After(400 * time.Millisecond):
		t.Error("too slow")
	}
}

var last int

//go:noinline
func record(rounds int) { last = rounds }

func TestEndsInTime(t *testing.T) { sumWithin(t, 1, 3000) }

func TestNeverEnds(t *testing.T) { sumWithin(t, 0, 3000) }
