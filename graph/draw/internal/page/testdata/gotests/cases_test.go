package gotests

import (
	"io"
	"net"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// One line sends on two channels, and the later message is received first.
func TestBroadcast(t *testing.T) {
	early, late, done := make(chan int, 1), make(chan int, 1), make(chan bool)
	for _, c := range []chan int{early, late} {
		c <- 1
	}
	go func() {
		<-late
		done <- true
	}()
	<-done
	t.Log("<b>one</b> is left")
	<-early
	t.Fatal("so that there is a failing run")
}

// The reader takes the first write and a part of the second, and never the rest.
func TestBytes(t *testing.T) {
	listener, _ := net.Listen("tcp", "localhost:0")
	client, _ := net.Dial("tcp", listener.Addr().String())
	server, _ := listener.Accept()
	client.Write([]byte("ab"))
	client.Write([]byte("cde"))
	io.ReadFull(server, make([]byte, 3))
	t.Fatal("so that there is a failing run")
}

// Different runs meet different races, and some none.
func TestRaces(t *testing.T) {
	var a, b int
	var turn atomic.Int32
	var wg sync.WaitGroup
	wg.Go(func() {
		if turn.Add(1) == 1 {
			a++
		} else {
			b++
		}
	})
	wg.Go(func() {
		if turn.Load() == 1 {
			a++
		}
	})
	if turn.Add(1) == 1 {
		b++
	}
	wg.Wait()
}

// Runs fail with different messages, though they leave the same memory behind.
func TestMessages(t *testing.T) {
	var n atomic.Int32
	var wg sync.WaitGroup
	wg.Go(func() { n.Add(1) })
	wg.Go(func() { n.Add(2) })
	if seen := n.Load(); seen > 0 {
		t.Errorf("saw %d", seen)
	}
	wg.Wait()
}

// Its fate is decided at the very end, beyond what a small search sees.
func TestLateRace(t *testing.T) {
	var steps, balance atomic.Int32
	var wg sync.WaitGroup
	for range 2 {
		wg.Go(func() { steps.Add(1); steps.Add(1) })
	}
	wg.Wait()
	deposit := func() { balance.Store(balance.Load() + 1) }
	wg.Go(deposit)
	deposit()
	wg.Wait()
	if balance.Load() != 2 {
		t.Fatal("a deposit is lost")
	}
}

func TestLeaksAfterAStall(t *testing.T) {
	done := make(chan bool)
	go func() { done <- true }()
	select {
	case <-done:
	case <-time.After(time.Millisecond):
	}
}

// Its graph has a cycle, after which it may fail.
func TestPolls(t *testing.T) {
	var ready, value atomic.Int32
	go func() {
		ready.Store(1)
		value.Store(7)
	}()
	for ready.Load() == 0 {
		runtime.Gosched()
	}
	if got := value.Load(); got != 7 {
		t.Errorf("the value is %d", got)
	}
}

// tokens has a value that no step has sent.
var tokens = make(chan bool, 2)

func init() { tokens <- true }

// Runs meet in one state although the equal values in each channel were sent in another order, and under other names.
func TestEqualValues(t *testing.T) {
	tokens <- true
	<-tokens
	a, b := make(chan bool, 2), make(chan bool, 2)
	put := func(out chan bool) { out <- true }
	var wg sync.WaitGroup
	wg.Go(func() { a <- true; b <- true })
	wg.Go(func() { put(b); put(a) })
	<-a
	wg.Wait()
	<-b
	<-a
	<-b
}
