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

func askWithin(patience time.Duration, room int) {
	answer := make(chan int, room)
	go func() { answer <- 1 }()
	select {
	case <-answer:
	case <-time.After(patience):
	}
}

// A wait this short can end before any other goroutine has moved.
func TestBuggyShortTimeout(t *testing.T) { askWithin(time.Nanosecond, 0) }
func TestFixedShortTimeout(t *testing.T) { askWithin(time.Nanosecond, 1) }

// Under exact timers the answer always comes first, so this is proved, with a warning.
func TestReliesOnTiming(t *testing.T) { askWithin(time.Second, 0) }
