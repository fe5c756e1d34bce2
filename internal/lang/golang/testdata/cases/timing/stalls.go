// Package timing has timeouts that are no guards, as no test file sets them.
package timing

import "time"

// Ask waits for a goroutine that answers at once. It leaks after a timeout, unless there is room for the answer.
func Ask(patience time.Duration, room int) (answered bool) {
	answer := make(chan int, room)
	go func() { answer <- 1 }()
	select {
	case <-answer:
		return true
	case <-time.After(patience):
		return false
	}
}

// After is time.After.
func After(d time.Duration) <-chan time.Time { return time.After(d) }

// Every does a job again and again, until stop is called.
func Every(period time.Duration, job func()) (stop func()) {
	ticker, done := time.NewTicker(period), make(chan bool)
	go func() {
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				job()
			case <-done:
				return
			}
		}
	}()
	return func() { close(done) }
}
