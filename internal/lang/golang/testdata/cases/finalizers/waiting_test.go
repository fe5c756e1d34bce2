package finalizers

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"
)

// Go collects garbage at least every two minutes.
func TestEndlessWaitBesideATicker(t *testing.T) { <-finalized().stop }

func TestWaitForCleanup(t *testing.T) {
	done := make(chan bool)
	runtime.AddCleanup(new(cache), func(done chan bool) { close(done) }, done)
	<-done
}

func TestBuggyWaitWhileHeld(t *testing.T) {
	c := new(cache)
	done := make(chan bool)
	runtime.SetFinalizer(c, func(*cache) { close(done) })
	<-done
	runtime.KeepAlive(c)
}

var sink []byte

func TestEndlessPollForFinalizer(t *testing.T) {
	var done atomic.Bool
	runtime.SetFinalizer(new(cache), func(*cache) { done.Store(true) })
	for !done.Load() {
		sink = make([]byte, 1<<10)
		time.Sleep(time.Second)
	}
}
