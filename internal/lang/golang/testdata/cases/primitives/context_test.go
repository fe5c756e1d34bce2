package primitives

import (
	"context"
	"sync/atomic"
	"testing"
	"time"
)

func TestBuggyCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	numbers := make(chan int)
	go func() {
		for ctx.Err() == nil {
			numbers <- 1
		}
	}()
	<-numbers
}

func TestFixedCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	numbers := make(chan int)
	go func() {
		for {
			select {
			case numbers <- 1:
			case <-ctx.Done():
				return
			}
		}
	}()
	<-numbers
}

// The answer comes just as the deadline passes.
func callWithDeadline(room int) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	answer := make(chan int, room)
	go func() {
		time.Sleep(time.Second)
		answer <- 1
	}()
	select {
	case <-answer:
	case <-ctx.Done():
	}
}

func TestBuggyDeadline(t *testing.T) { callWithDeadline(0) }
func TestFixedDeadline(t *testing.T) { callWithDeadline(1) }

func releaseOnce(t *testing.T, heedStop bool) {
	ctx, cancel := context.WithCancel(context.Background())
	var releases atomic.Int32
	release := func() {
		if releases.Add(1) > 1 {
			panic("released twice")
		}
	}
	stop := context.AfterFunc(ctx, release)
	go cancel()
	if stop() || !heedStop {
		release()
	}
}

func TestBuggyContextAfterFunc(t *testing.T) { releaseOnce(t, false) }
func TestFixedContextAfterFunc(t *testing.T) { releaseOnce(t, true) }
