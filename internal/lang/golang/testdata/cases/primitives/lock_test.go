package primitives

import (
	"sync"
	"sync/atomic"
	"testing"
)

func lockBoth(first, second *sync.Mutex) func() {
	return func() {
		first.Lock()
		defer first.Unlock()
		second.Lock()
		defer second.Unlock()
	}
}

func TestBuggyMutex(t *testing.T) {
	var a, b sync.Mutex
	together(lockBoth(&a, &b), lockBoth(&b, &a))
}

func TestFixedMutex(t *testing.T) {
	var a, b sync.Mutex
	together(lockBoth(&a, &b), lockBoth(&a, &b))
}

// A writer that waits keeps out new readers, even one that already holds the lock.
func readAndWrite(nested bool) {
	var mu sync.RWMutex
	value := 0
	read := func() int {
		mu.RLock()
		defer mu.RUnlock()
		return value
	}
	together(func() {
		if nested {
			mu.RLock()
			defer mu.RUnlock()
		}
		read()
	}, func() {
		mu.Lock()
		defer mu.Unlock()
		value++
	})
}

func TestBuggyRWMutex(t *testing.T) { readAndWrite(true) }
func TestFixedRWMutex(t *testing.T) { readAndWrite(false) }

func countHits(enter, leave func(*sync.RWMutex)) {
	var mu sync.RWMutex
	hits := 0
	hit := func() {
		enter(&mu)
		defer leave(&mu)
		hits++
	}
	together(hit, hit)
}

func TestBuggyRLock(t *testing.T) { countHits((*sync.RWMutex).RLock, (*sync.RWMutex).RUnlock) }
func TestFixedRLock(t *testing.T) { countHits((*sync.RWMutex).Lock, (*sync.RWMutex).Unlock) }

func addTwice(t *testing.T, wait bool) {
	var mu sync.Mutex
	sum := 0
	add := func() {
		if !mu.TryLock() {
			if !wait {
				return
			}
			mu.Lock()
		}
		defer mu.Unlock()
		sum++
	}
	if together(add, add); sum != 2 {
		t.Errorf("the sum is %d", sum)
	}
}

func TestBuggyTryLock(t *testing.T) { addTwice(t, false) }
func TestFixedTryLock(t *testing.T) { addTwice(t, true) }

func openGate(wake func(*sync.Cond)) {
	gate, open := sync.NewCond(new(sync.Mutex)), false
	pass := func() {
		gate.L.Lock()
		defer gate.L.Unlock()
		for !open {
			gate.Wait()
		}
	}
	together(pass, pass, func() {
		gate.L.Lock()
		defer gate.L.Unlock()
		open = true
		wake(gate)
	})
}

func TestBuggyCond(t *testing.T) { openGate((*sync.Cond).Signal) }
func TestFixedCond(t *testing.T) { openGate((*sync.Cond).Broadcast) }

func lockWhileClearing(use func(current *atomic.Pointer[sync.Mutex])) {
	var current atomic.Pointer[sync.Mutex]
	current.Store(new(sync.Mutex))
	together(func() { current.Store(nil) }, func() { use(&current) })
}

func TestBuggyNilMutex(t *testing.T) {
	lockWhileClearing(func(current *atomic.Pointer[sync.Mutex]) {
		if current.Load() != nil {
			current.Load().Lock()
		}
	})
}

func TestFixedNilMutex(t *testing.T) {
	lockWhileClearing(func(current *atomic.Pointer[sync.Mutex]) {
		if mu := current.Load(); mu != nil {
			mu.Lock()
		}
	})
}
