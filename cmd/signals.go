package cmd

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
)

// echoTime is how long a second signal counts as the first one again: timeout(1)
// and job schedulers signal both the process and its group.
const echoTime = 250 * time.Millisecond

// interrupts decides what Ctrl-C does: it stops the searches of a command that
// has any, and otherwise, or the second time, it quits.
type interrupts struct {
	ctx       context.Context
	searching atomic.Bool
}

// context returns the context for a search.
func (i *interrupts) context() context.Context {
	i.searching.Store(true)
	return i.ctx
}

func (a *app) handleSignals() {
	// A closed pipe is then an error of the write, and leaves the exit code alone.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	received := make(chan os.Signal, 1)
	signal.Notify(received, os.Interrupt, syscall.SIGTERM)
	ctx, stop := context.WithCancel(context.Background())
	a.signals.ctx = ctx
	go func() {
		<-received
		first := time.Now()
		stop()
		for a.signals.searching.Load() && time.Since(first) < echoTime {
			<-received
		}
		a.files.Abandon()
		fmt.Fprintf(os.Stderr, "%s: interrupted\n", a.name)
		os.Exit(exitCut)
	}()
}
