package primitives

import "testing"

// A test must outlive the goroutines that log to it.
func logFromGoroutine(t *testing.T) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		t.Log("done")
	}()
	return done
}

func TestBuggyLateLog(t *testing.T) { logFromGoroutine(t) }
func TestFixedLateLog(t *testing.T) { <-logFromGoroutine(t) }
