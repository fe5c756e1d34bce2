package primitives

import (
	"log"
	"testing"
)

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

func nameInParallel(t *testing.T, variable func() *string) {
	for _, name := range []string{"a", "b"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			*variable() = name
		})
	}
}

func TestBuggyParallel(t *testing.T) {
	var shared string
	nameInParallel(t, func() *string { return &shared })
}

func TestFixedParallel(t *testing.T) { nameInParallel(t, func() *string { return new(string) }) }

// A logger has a lock, which does not guard what comes between two of its calls.
func countBetweenLogs(t *testing.T, run func(...func())) {
	n := 0
	count := func() {
		t.Log("before")
		log.Print("before")
		n++
		log.Print("after")
		t.Log("after")
	}
	run(count, count)
}

func TestBuggyBetweenLogs(t *testing.T) { countBetweenLogs(t, together) }

func TestFixedBetweenLogs(t *testing.T) {
	countBetweenLogs(t, func(functions ...func()) {
		for _, f := range functions {
			together(f)
		}
	})
}
