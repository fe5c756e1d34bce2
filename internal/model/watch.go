package model

import (
	"errors"
	"time"
)

// ErrGoexit says that user code has ended the goroutine that ran it.
var ErrGoexit = errors.New("the program called runtime.Goexit, as testing's Fatal does; use Failf to fail a run")

// Watch calls work on a new goroutine and waits for it. If stuck reports an
// error first, Watch returns that and abandons the goroutine: Go has no way to
// stop one.
func Watch(stuck func() error, work func() error) error {
	done := make(chan error, 1)
	go func() {
		err := ErrGoexit
		defer func() { done <- err }()
		err = work()
	}()
	poll := time.NewTicker(100 * time.Millisecond)
	defer poll.Stop()
	for {
		select {
		case err := <-done:
			return err
		case <-poll.C:
			if err := stuck(); err != nil {
				return err
			}
		}
	}
}
