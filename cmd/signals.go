package cmd

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/ravel/ravel/cmd/internal/exit"
)

const (
	// repeatTime is how long a second signal counts as the first one again: timeout(1)
	// and job schedulers signal both the process and its group.
	repeatTime = 250 * time.Millisecond
	// pipePatience is how long a command that is to stop waits for a pipe that nobody reads.
	pipePatience = time.Second
	pollTime     = 20 * time.Millisecond
)

// interrupts decides what a signal does. The first stops a command that has
// something to report. Otherwise, and the second time, it quits.
type interrupts struct {
	ctx    context.Context
	heeded atomic.Bool // the command has begun work that watches ctx, so a signal need not make it quit

	leftToDebugger atomic.Bool // a debugger has the terminal, and Ctrl-C is meant for it
}

// context returns the context for work that reports what it has when it is stopped.
func (i *interrupts) context() context.Context {
	i.heeded.Store(true)
	return i.ctx
}

func (a *app) handleSignals() {
	// A closed pipe is then an error of the write, and leaves the exit code alone.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	received := make(chan os.Signal, 1)
	signal.Notify(received, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(received, syscall.SIGHUP)
	}
	ctx, stop := context.WithCancel(context.Background())
	a.signals.ctx = ctx
	go func() {
		for <-received == os.Interrupt && a.signals.leftToDebugger.Load() {
			continue
		}
		first := time.Now()
		stop()
		for quit := !a.signals.heeded.Load(); !quit; {
			select {
			case <-received:
				quit = time.Since(first) >= repeatTime
			case <-time.After(pollTime):
				quit = a.printing.Waited() > pipePatience
			}
		}
		a.files.Abandon()
		// Standard error may be the same pipe that nobody reads.
		time.AfterFunc(pipePatience, func() { os.Exit(exit.Cut) })
		fmt.Fprintf(os.Stderr, "%s: interrupted\n", a.name)
		os.Exit(exit.Cut)
	}()
}
