package chance

import (
	"runtime"
	"sync"
	"testing"
	"time"
)

func anyKey(m map[int]bool) int {
	for key := range m {
		return key
	}
	return 0
}

// retry returns a channel that is closed once a try has succeeded.
func retry(pause func(), try func() bool) <-chan bool {
	done := make(chan bool)
	go func() {
		for !try() {
			pause()
		}
		close(done)
	}()
	return done
}

func nap() { time.Sleep(time.Minute) }

func picks(wanted int) func() bool {
	servers := map[int]bool{1: true, 2: true, 3: true}
	return func() bool { return anyKey(servers) == wanted }
}

func TestEndlessRetryByMapOrder(t *testing.T) { <-retry(nap, picks(3)) }

func TestEndlessRetryAfterTheTest(t *testing.T) { retry(nap, picks(3)) }

func TestEndlessSpinByMapOrder(t *testing.T) { <-retry(runtime.Gosched, picks(3)) }

func TestRetryByPool(t *testing.T) {
	var pool sync.Pool
	<-retry(nap, func() bool {
		pool.Put(1)
		return pool.Get() == nil
	})
}

func TestBuggyRetryThatNoOrderEnds(t *testing.T) { <-retry(nap, picks(4)) }

func TestBuggySpinThatNoOrderEnds(t *testing.T) { <-retry(runtime.Gosched, picks(4)) }

func TestTwoCollectionsEmptyAPool(t *testing.T) {
	var pool sync.Pool
	pool.Put(1)
	runtime.GC()
	runtime.GC()
	if pool.Get() != nil {
		t.Error("the item is still there")
	}
}
