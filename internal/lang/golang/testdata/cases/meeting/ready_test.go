package meeting

import (
	"testing"
	"time"
)

func filled() chan int {
	c := make(chan int, 1)
	c <- 1
	return c
}

// meet reports whether two selects meet, of which each has one more case.
func meet[T any](ofSender, ofReceiver <-chan T) (met bool) {
	c, done := make(chan int), make(chan bool)
	go func() {
		select {
		case <-c:
		case <-ofReceiver:
		}
		close(done)
	}()
	select {
	case c <- 1:
		met = true
	case <-ofSender:
	}
	<-done
	return met
}

func TestBothHaveAValue(t *testing.T) {
	if meet(filled(), filled()) {
		t.Error("they met")
	}
}

func TestRoomAndDefault(t *testing.T) {
	c, room := make(chan int), make(chan int, 1)
	go func() {
		select {
		case <-c:
		case room <- 1:
		}
	}()
	select {
	case c <- 1:
		t.Error("they met")
	default:
	}
}

func TestBothTimersHaveRunOut(t *testing.T) {
	first, second := time.After(0), time.After(time.Second)
	time.Sleep(2 * time.Second)
	if meet(first, second) {
		t.Error("they met")
	}
}

func TestBothHaveABlockedPartner(t *testing.T) {
	first, second := make(chan int), make(chan int)
	go func() { first <- 1 }()
	go func() { second <- 1 }()
	time.Sleep(time.Second)
	if meet(first, second) {
		t.Error("they met")
	}
}

// The first meeting calls for the exact rule in the tests below.

func TestBuggyValueIsTakenFirst(t *testing.T) {
	meet(filled(), filled())
	mine := filled()
	go func() {
		select {
		case <-mine:
		default:
		}
	}()
	defer close(mine)
	c, theirs := make(chan int), filled()
	go func() {
		select {
		case <-c:
			t.Error("they met")
		case <-theirs:
		}
	}()
	select {
	case c <- 1:
	case <-mine:
	case <-time.After(time.Second):
	}
}

// The receiver has blocked before its timer runs out, and Go may wake the sleeper first.
func TestBuggyTimerRunsOutAtTheSameTime(t *testing.T) {
	meet(filled(), filled())
	c := make(chan int)
	go func() {
		select {
		case <-c:
		case <-time.After(time.Second):
		}
	}()
	time.Sleep(time.Second)
	select {
	case c <- 1:
		t.Error("they met")
	default:
	}
}
