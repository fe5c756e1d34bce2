package timing

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestFixedTimerFiresDuringBusyWait(t *testing.T) {
	timer := time.NewTimer(time.Millisecond)
	for start := time.Now(); time.Since(start) < 5*time.Millisecond; {
	}
	select {
	case <-timer.C:
	default:
		t.Fatal("5 ms passed, and a timer of 1 ms has not fired")
	}
}

// The clock must not creep through a second by microseconds.
func TestFixedPollsBriefly(t *testing.T) {
	var done atomic.Bool
	time.AfterFunc(time.Second, func() { done.Store(true) })
	for !done.Load() {
		time.Sleep(time.Microsecond)
	}
}

func TestFixedStampsUnderLock(t *testing.T) {
	var mu sync.Mutex
	var last time.Time
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			if now := time.Now(); now.After(last) {
				last = now
			} else {
				t.Error("time went back")
			}
		})
	}
	wg.Wait()
}

func TestBuggySameDay(t *testing.T) {
	today := time.Now().UTC().YearDay()
	time.Sleep(time.Second)
	if time.Now().UTC().YearDay() != today {
		t.Fatal("another day")
	}
}

func TestFixedMonotonicReading(t *testing.T) {
	start := time.Now()
	fired := <-time.After(time.Hour)
	if start == start.Round(0) || fired == fired.Round(0) {
		t.Fatal("a time has no monotonic reading")
	}
	if time.Since(start) < time.Hour || time.Until(start) > -time.Hour || fired.Sub(start) < time.Hour {
		t.Fatal("the readings do not follow the clock")
	}
}

func TestFixedNoMonotonicReadingInBubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if fired := <-time.After(time.Hour); fired != time.Now().Round(0) {
			t.Fatal(fired)
		}
	})
}

// Loading a time zone reads the clock, but only in a process's first run. That must not show.
func TestFixedTimeZone(t *testing.T) {
	start := time.Now()
	start.Local().Hour()
	time.Sleep(time.Second)
	if passed := time.Since(start); passed > time.Second+500*time.Nanosecond && passed < time.Second+2*time.Microsecond {
		t.Fatal(passed)
	}
}

// The replay must carry the date, as its message shows.
func TestBuggyDate(t *testing.T) { t.Fatal(time.Now().Format(time.DateOnly)) }

func TestEndlessWorksForEver(t *testing.T) {
	var n atomic.Int64
	go func() {
		for {
			n.Add(1)
		}
	}()
}
