package timing

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestBuggyShortTimeoutLeaks(t *testing.T) { Ask(time.Nanosecond, 0) }
func TestFixedShortTimeout(t *testing.T)      { Ask(time.Nanosecond, 1) }

func TestBuggyErrorThenLeak(t *testing.T) {
	if !Ask(time.Minute, 0) {
		t.Error("no answer")
	}
}

func TestTimedErrorAlone(t *testing.T) {
	if !Ask(time.Minute, 1) {
		t.Error("no answer")
	}
}

func TestTimedErrorThenOwnPanic(t *testing.T) {
	var result *int
	if Ask(time.Minute, 1) {
		result = new(int)
	} else {
		t.Error("no answer")
	}
	*result++
}

func TestTimedErrorThenOwnWait(t *testing.T) {
	var wg sync.WaitGroup
	wg.Add(1)
	defer wg.Wait()
	if !Ask(time.Minute, 1) {
		t.Error("no answer")
		return
	}
	wg.Done()
}

func TestBuggyErrorThenLockedOut(t *testing.T) {
	var mu sync.Mutex
	mu.Lock()
	if Ask(time.Minute, 1) {
		mu.Unlock()
	} else {
		t.Error("no answer")
	}
	mu.Lock()
}

// The test gives up at once, but the goroutine that was held up could have gone first.
func TestBuggyRaceBeforeFatal(t *testing.T) {
	result, done := 0, make(chan bool, 1)
	go func() { result = 1; done <- true }()
	select {
	case <-done:
	case <-After(time.Minute):
		t.Fatal("no answer, only", result)
	}
}

func TestFixedOneStallOnly(t *testing.T) {
	if !Ask(time.Minute, 1) {
		time.Sleep(time.Second)
		if !Ask(time.Minute, 1) {
			panic("two stalls")
		}
	}
}

func TestBuggyTwoHeldUp(t *testing.T) {
	var timeouts atomic.Int32
	var wg sync.WaitGroup
	for range 2 {
		wg.Go(func() {
			if !Ask(time.Minute, 1) && timeouts.Add(1) == 2 {
				panic("both timed out")
			}
		})
	}
	wg.Wait()
}

// The goroutine is held up between saying that it is ready and coming to its channel.
func TestBuggyNotYetWaiting(t *testing.T) {
	var ready sync.WaitGroup
	work := make(chan int)
	ready.Add(1)
	go func() { ready.Done(); <-work }()
	ready.Wait()
	time.Sleep(time.Millisecond)
	select {
	case work <- 1:
	default:
		t.Fatal("nobody waits")
	}
}

func TestTimedNobodyWaitsForTimer(t *testing.T) {
	select {
	case <-After(20 * time.Millisecond):
		t.Fatal("late")
	default:
	}
}

func TestFixedDeadlinesKeepTheirOrder(t *testing.T) {
	first, second := time.NewTimer(10*time.Millisecond), time.NewTimer(20*time.Millisecond)
	<-second.C
	select {
	case <-first.C:
	default:
		t.Fatal("the later timer fired first")
	}
}

func TestBuggyLeakBesideTicker(t *testing.T) {
	defer Every(time.Millisecond, func() {})()
	Ask(time.Hour, 0)
}

func TestBuggyLeakAfterOldGuard(t *testing.T) {
	done := make(chan bool)
	go close(done)
	select {
	case <-done:
	case <-time.After(time.Second):
	}
	Ask(time.Minute, 0)
}

func TestFixedGuardIsWaitedForLater(t *testing.T) {
	guard, done := time.After(time.Second), make(chan bool, 1)
	go func() { done <- Ask(time.Minute, 0) }()
	select {
	case <-done:
	case <-guard:
		panic("gave up")
	}
}

// A stall leaves the guard too little time.
func TestTimedGuardRunsOut(t *testing.T) {
	done := make(chan bool, 1)
	go func() {
		Ask(900*time.Millisecond, 1)
		time.Sleep(200 * time.Millisecond)
		done <- true
	}()
	select {
	case <-done:
	case <-time.After(time.Second):
		panic("gave up")
	}
}

// A second round of the job makes the WaitGroup panic.
func waitForJob(period time.Duration) {
	var ran sync.WaitGroup
	ran.Add(1)
	defer Every(period, func() { ran.Done() })()
	ran.Wait()
}

func TestBuggyFastJobRunsTwice(t *testing.T) { waitForJob(100 * time.Millisecond) }
func TestTimedSlowJobRunsTwice(t *testing.T) { waitForJob(time.Second) }

func TestTimedGuardRunsOutAndLeaks(t *testing.T) {
	done := make(chan bool)
	go func() {
		Ask(900*time.Millisecond, 1)
		time.Sleep(200 * time.Millisecond)
		done <- true
	}()
	select {
	case <-done:
	case <-time.After(time.Second):
		t.Error("gave up")
	}
}
