package primitives

import (
	"testing"
	"time"
)

// A timer whose value was received has nothing left to drain.
func stopAndDrain(drain func(<-chan time.Time)) {
	timer, work := time.NewTimer(time.Second), make(chan int, 1)
	time.AfterFunc(time.Second, func() { work <- 1 })
	select {
	case <-work:
	case <-timer.C:
	}
	if !timer.Stop() {
		drain(timer.C)
	}
}

func TestBuggyTimer(t *testing.T) { stopAndDrain(func(c <-chan time.Time) { <-c }) }

func TestFixedTimer(t *testing.T) {
	stopAndDrain(func(c <-chan time.Time) {
		select {
		case <-c:
		default:
		}
	})
}

// Stop does not close a ticker's channel.
func TestBuggyTicker(t *testing.T) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	go func() {
		for range ticker.C {
		}
	}()
	time.Sleep(2 * time.Second)
}

func TestFixedTicker(t *testing.T) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	go func() {
		for {
			select {
			case <-ticker.C:
			case <-t.Context().Done():
				return
			}
		}
	}()
	time.Sleep(2 * time.Second)
}

func expire(heedStop bool) {
	expired := make(chan struct{})
	timer := time.AfterFunc(time.Second, func() { close(expired) })
	time.Sleep(time.Second)
	if timer.Stop() || !heedStop {
		close(expired)
	}
}

func TestBuggyAfterFunc(t *testing.T) { expire(false) }
func TestFixedAfterFunc(t *testing.T) { expire(true) }
