package primitives

import (
	"sync"
	"testing"
)

// Only the first answer is received, so the other needs room in the channel.
func firstAnswer(room int) {
	answers := make(chan int, room)
	for i := range 2 {
		go func() { answers <- i }()
	}
	<-answers
}

func TestBuggySend(t *testing.T) { firstAnswer(0) }
func TestFixedSend(t *testing.T) { firstAnswer(1) }

func closeIfOpen(done chan struct{}) {
	select {
	case <-done:
	default:
		close(done)
	}
}

func TestBuggyClose(t *testing.T) {
	done := make(chan struct{})
	stop := func() { closeIfOpen(done) }
	together(stop, stop)
}

func TestFixedClose(t *testing.T) {
	var mu sync.Mutex
	done := make(chan struct{})
	stop := func() {
		mu.Lock()
		defer mu.Unlock()
		closeIfOpen(done)
	}
	together(stop, stop)
}

func TestBuggyLen(t *testing.T) {
	queue := make(chan int, 1)
	offer := func() {
		if len(queue) < cap(queue) {
			queue <- 1
		}
	}
	together(offer, offer)
}

func TestFixedLen(t *testing.T) {
	queue := make(chan int, 1)
	offer := func() {
		select {
		case queue <- 1:
		default:
		}
	}
	together(offer, offer)
}

// When both cases are ready, the select may take either.
func lastResult(t *testing.T, drain bool) {
	results, done := make(chan int, 1), make(chan struct{})
	go func() {
		results <- 1
		close(done)
	}()
	select {
	case <-results:
	case <-done:
		if !drain || len(results) == 0 {
			t.Error("the result was lost")
		}
	}
}

func TestBuggySelect(t *testing.T) { lastResult(t, false) }
func TestFixedSelect(t *testing.T) { lastResult(t, true) }

// A send that does not wait is lost unless there is a receiver, or room.
func notify(room int) {
	wake := make(chan struct{}, room)
	go func() {
		select {
		case wake <- struct{}{}:
		default:
		}
	}()
	<-wake
}

func TestBuggyDefault(t *testing.T) { notify(0) }
func TestFixedDefault(t *testing.T) { notify(1) }
