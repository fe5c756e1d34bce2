package primitives

import (
	"runtime"
	"sync/atomic"
	"testing"
)

func TestBuggyAtomicAdd(t *testing.T) {
	var n atomic.Int64
	oneWinner(t, func() bool { n.Add(1); return n.Load() == 1 })
}

func TestFixedAtomicAdd(t *testing.T) {
	var n atomic.Int64
	oneWinner(t, func() bool { return n.Add(1) == 1 })
}

func TestBuggyAtomicSwap(t *testing.T) {
	var taken atomic.Bool
	oneWinner(t, func() bool { defer taken.Store(true); return !taken.Load() })
}

func TestFixedAtomicSwap(t *testing.T) {
	var taken atomic.Bool
	oneWinner(t, func() bool { return !taken.Swap(true) })
}

func TestBuggyAtomicFunction(t *testing.T) {
	var state uint32
	oneWinner(t, func() bool { defer atomic.StoreUint32(&state, 1); return atomic.LoadUint32(&state) == 0 })
}

func TestFixedAtomicFunction(t *testing.T) {
	var state uint32
	oneWinner(t, func() bool { return atomic.CompareAndSwapUint32(&state, 0, 1) })
}

func TestBuggyAtomicOr(t *testing.T) {
	var flags atomic.Uint64
	oneWinner(t, func() bool { defer flags.Or(1); return flags.Load()&1 == 0 })
}

func TestFixedAtomicOr(t *testing.T) {
	var flags atomic.Uint64
	oneWinner(t, func() bool { return flags.Or(1)&1 == 0 })
}

func TestBuggyAtomicAnd(t *testing.T) {
	var free atomic.Uintptr
	free.Store(1)
	oneWinner(t, func() bool { defer free.And(0); return free.Load() == 1 })
}

func TestFixedAtomicAnd(t *testing.T) {
	var free atomic.Uintptr
	free.Store(1)
	oneWinner(t, func() bool { return free.And(0) == 1 })
}

type node struct{ next *node }

func pushTwice(t *testing.T, retry bool) {
	var top atomic.Pointer[node]
	push := func() {
		for n := (&node{top.Load()}); !top.CompareAndSwap(n.next, n) && retry; {
			n.next = top.Load()
		}
	}
	if together(push, push); top.Load().next == nil {
		t.Error("a push was lost")
	}
}

func TestBuggyAtomicPointer(t *testing.T) { pushTwice(t, false) }
func TestFixedAtomicPointer(t *testing.T) { pushTwice(t, true) }

func TestBuggyAtomicValue(t *testing.T) {
	var leader atomic.Value
	oneWinner(t, func() bool { defer leader.Store("me"); return leader.Load() == nil })
}

func TestFixedAtomicValue(t *testing.T) {
	var leader atomic.Value
	oneWinner(t, func() bool { return leader.CompareAndSwap(nil, "me") })
}

func publish(t *testing.T, write func(data *int, ready *atomic.Bool)) {
	var data int
	var ready atomic.Bool
	go write(&data, &ready)
	for !ready.Load() {
		runtime.Gosched()
	}
	if data != 1 {
		t.Error("ready without data")
	}
}

func TestBuggySpin(t *testing.T) {
	publish(t, func(data *int, ready *atomic.Bool) { ready.Store(true); *data = 1 })
}

func TestFixedSpin(t *testing.T) {
	publish(t, func(data *int, ready *atomic.Bool) { *data = 1; ready.Store(true) })
}
