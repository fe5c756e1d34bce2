package chance

import (
	"bytes"
	"context"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func render(t *testing.T, reset bool) {
	buffers := sync.Pool{New: func() any { return new(bytes.Buffer) }}
	var wg sync.WaitGroup
	for _, name := range []string{"ann", "bob"} {
		wg.Go(func() {
			b := buffers.Get().(*bytes.Buffer)
			defer buffers.Put(b)
			if reset {
				b.Reset()
			}
			if b.WriteString(name); b.String() != name {
				t.Error(b)
			}
		})
	}
	wg.Wait()
}

func TestBuggyPoolWithoutReset(t *testing.T) { render(t, false) }
func TestFixedPoolWithoutReset(t *testing.T) { render(t, true) }

func encode(t *testing.T, copies bool) {
	buffers := sync.Pool{New: func() any { return new(bytes.Buffer) }}
	encode := func(s string) []byte {
		b := buffers.Get().(*bytes.Buffer)
		defer buffers.Put(b)
		b.Reset()
		b.WriteString(s)
		if copies {
			return bytes.Clone(b.Bytes())
		}
		return b.Bytes()
	}
	var wg sync.WaitGroup
	for _, name := range []string{"ann", "bob"} {
		wg.Go(func() {
			if got := encode(name); string(got) != name {
				t.Errorf("%s", got)
			}
		})
	}
	wg.Wait()
}

func TestBuggyUseAfterPut(t *testing.T) { encode(t, false) }
func TestFixedUseAfterPut(t *testing.T) { encode(t, true) }

func sumInChunks(t *testing.T, takeRest bool) {
	const n = 10
	workers := runtime.NumCPU()
	var done atomic.Int64
	var wg sync.WaitGroup
	for w := range workers {
		size := n / workers
		if takeRest && w == 0 {
			size += n % workers
		}
		wg.Go(func() { done.Add(int64(size)) })
	}
	wg.Wait()
	if done.Load() != n {
		t.Error(done.Load())
	}
}

func TestBuggyChunks(t *testing.T) { sumInChunks(t, false) }
func TestFixedChunks(t *testing.T) { sumInChunks(t, true) }

var helpers = runtime.GOMAXPROCS(0) - 1

func TestBuggyOnOneProcessor(*testing.T) {
	results := make(chan int, 64)
	for range helpers {
		go func() { results <- 1 }()
	}
	<-results
}

func cancelBoth(t *testing.T, waitsForBoth bool) {
	parent, cancel := context.WithCancel(context.Background())
	var children []context.Context
	for range 2 {
		child, stop := context.WithCancel(parent)
		defer stop()
		children = append(children, child)
	}
	go cancel()
	<-children[0].Done()
	if waitsForBoth {
		<-children[1].Done()
	}
	if children[1].Err() == nil {
		t.Error("the second is still live")
	}
}

func TestBuggySiblings(t *testing.T) { cancelBoth(t, false) }
func TestFixedSiblings(t *testing.T) { cancelBoth(t, true) }

// The worker starts before the goroutines are first counted.
func stopWorker(t *testing.T, patient bool) {
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		<-stop
	}()
	running := runtime.NumGoroutine()
	close(stop)
	<-stopped
	for patient && runtime.NumGoroutine() >= running {
		runtime.Gosched()
	}
	if runtime.NumGoroutine() >= running {
		t.Error("the worker is still there")
	}
}

func TestBuggyCountAfterStop(t *testing.T) { stopWorker(t, false) }
func TestFixedCountAfterStop(t *testing.T) { stopWorker(t, true) }

// The last of many waiters races with an Add.
func TestBuggyManyWaiters(*testing.T) {
	var wg sync.WaitGroup
	for range 20 {
		wg.Wait()
	}
	added := make(chan struct{})
	go func() {
		wg.Add(1)
		wg.Done()
		close(added)
	}()
	wg.Wait()
	<-added
}

var spares sync.Pool

func init() { spares.Put(bytes.NewBufferString("used")) }

func TestBuggyItemFromInit(t *testing.T) {
	if b, ok := spares.Get().(*bytes.Buffer); ok && b.Len() > 0 {
		t.Error(b)
	}
}

// Each run finds the item as init has left it.
func TestFixedItemFromInit(t *testing.T) {
	if b, ok := spares.Get().(*bytes.Buffer); ok {
		if b.WriteString("!"); b.String() != "used!" {
			t.Error(b)
		}
	}
}

func TestBuggyStacksAfterWait(t *testing.T) {
	var wg sync.WaitGroup
	wg.Go(func() {})
	wg.Wait()
	stacks := make([]byte, 1<<16)
	if strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "WaitGroup).Go") {
		t.Error("a goroutine is left")
	}
}

func TestBuggyOneProcessorForAWhile(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	var wg sync.WaitGroup
	for range 2 {
		wg.Go(func() { defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) })
	}
	if wg.Wait(); runtime.GOMAXPROCS(0) != 4 {
		t.Error("it stays at 1")
	}
}

func TestBuggyIncrements(*testing.T) {
	n := 0
	var wg sync.WaitGroup
	wg.Go(func() { n++ })
	wg.Go(func() { n++ })
	wg.Wait()
}
