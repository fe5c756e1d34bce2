package primitives

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"
)

func TestBuggySpinForEachOther(t *testing.T) {
	var first, second atomic.Bool
	go func() {
		for !first.Load() {
			runtime.Gosched()
		}
		second.Store(true)
	}()
	for !second.Load() {
		runtime.Gosched()
	}
	first.Store(true)
}

func TestBuggyLoopBesideSlowWork(t *testing.T) {
	go func() {
		for {
			time.Sleep(time.Second)
		}
	}()
	go func() { time.Sleep(time.Minute) }()
}
