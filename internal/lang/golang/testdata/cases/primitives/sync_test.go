package primitives

import (
	"bytes"
	"sync"
	"sync/atomic"
	"testing"
)

func TestBuggyWaitGroup(t *testing.T) {
	var wg sync.WaitGroup
	var ran atomic.Bool
	go func() {
		wg.Add(1)
		defer wg.Done()
		ran.Store(true)
	}()
	if wg.Wait(); !ran.Load() {
		t.Error("Wait returned early")
	}
}

func TestFixedWaitGroup(t *testing.T) {
	var wg sync.WaitGroup
	var ran atomic.Bool
	wg.Add(1)
	go func() {
		defer wg.Done()
		ran.Store(true)
	}()
	if wg.Wait(); !ran.Load() {
		t.Error("Wait returned early")
	}
}

// Nobody receives until all have sent.
func gather(room int) {
	var wg sync.WaitGroup
	results := make(chan int, room)
	for i := range 2 {
		wg.Go(func() { results <- i })
	}
	wg.Wait()
}

func TestBuggyWaitGroupGo(t *testing.T) { gather(1) }
func TestFixedWaitGroupGo(t *testing.T) { gather(2) }

// The function of a Once takes a lock, which another caller may hold as it waits for the Once.
func setUpOnce(underLock bool) {
	var once sync.Once
	var mu sync.Mutex
	setUp := func() {
		once.Do(func() {
			mu.Lock()
			defer mu.Unlock()
		})
	}
	together(setUp, func() {
		if underLock {
			mu.Lock()
			defer mu.Unlock()
		}
		setUp()
	})
}

func TestBuggyOnce(t *testing.T) { setUpOnce(true) }
func TestFixedOnce(t *testing.T) { setUpOnce(false) }

func TestBuggyOnceValue(t *testing.T) {
	var port atomic.Int32
	cached := sync.OnceValue(port.Load)
	if together(func() { port.Store(80) }, func() { cached() }); cached() != 80 {
		t.Error("the port was read before it was set")
	}
}

func TestFixedOnceValue(t *testing.T) {
	var port atomic.Int32
	cached := sync.OnceValue(func() int32 { return port.Add(80) })
	if together(func() { cached() }, func() { cached() }); cached() != 80 {
		t.Error("the port was set twice")
	}
}

// oneWinner fails unless exactly one of two goroutines makes a claim.
func oneWinner(t *testing.T, claim func() bool) {
	var first, second bool
	if together(func() { first = claim() }, func() { second = claim() }); first == second {
		t.Errorf("both claims gave %v", first)
	}
}

func TestBuggyMap(t *testing.T) {
	var owners sync.Map
	oneWinner(t, func() bool {
		_, taken := owners.Load("key")
		owners.Store("key", true)
		return !taken
	})
}

func TestFixedMap(t *testing.T) {
	var owners sync.Map
	oneWinner(t, func() bool {
		_, taken := owners.LoadOrStore("key", true)
		return !taken
	})
}

// The bytes of a buffer belong to the next user once it is back in the pool.
func render(t *testing.T, keep func([]byte) []byte) {
	pool := sync.Pool{New: func() any { return new(bytes.Buffer) }}
	format := func(word string) []byte {
		buffer := pool.Get().(*bytes.Buffer)
		defer pool.Put(buffer)
		buffer.Reset()
		buffer.WriteString(word)
		return keep(buffer.Bytes())
	}
	check := func(word string) {
		if got := string(format(word)); got != word {
			t.Errorf("%s became %s", word, got)
		}
	}
	together(func() { check("one") }, func() { check("two") })
}

func TestBuggyPool(t *testing.T) { render(t, func(b []byte) []byte { return b }) }
func TestFixedPool(t *testing.T) { render(t, bytes.Clone) }
