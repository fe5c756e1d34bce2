package timing

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestFixedNeverStalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		done := make(chan bool)
		go close(done)
		select {
		case <-done:
		case <-ctx.Done():
			t.Fatal("timed out")
		}
	})
}

func TestFixedOwnClock(t *testing.T) {
	outside := time.Now()
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		var wg sync.WaitGroup
		wg.Go(func() { time.Sleep(time.Hour) })
		wg.Wait()
		if time.Since(start) != time.Hour {
			t.Error("not an hour")
		}
	})
	if time.Since(outside) > time.Minute {
		t.Error("the bubble moved the clock outside")
	}
}

// A wait for a lock is not durable, so go test hangs.
func TestBuggySleepsWithLock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		mu.Lock()
		go func() { time.Sleep(time.Second); mu.Unlock() }()
		mu.Lock()
	})
}

func TestBuggyAllBlocked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { <-make(chan int) })
}

func TestBuggyChannelEscapes(t *testing.T) {
	var c chan int
	synctest.Test(t, func(t *testing.T) { c = make(chan int, 1) })
	c <- 1
}

func TestBuggyWaitOutside(t *testing.T) { synctest.Wait() }

func TestFixedWaitSeesOutsideFinish(t *testing.T) {
	outside := make(chan int)
	go func() { time.Sleep(time.Millisecond); outside <- 1 }()
	synctest.Test(t, func(t *testing.T) {
		got := 0
		go func() { got = <-outside }()
		synctest.Wait()
		if got != 1 {
			t.Fatal("Wait returned early")
		}
	})
}
