// Package cmd is ravel's command line: flags in, text and JSON out.
//
// [Main] gives your own programs the same commands that the built-in ones have:
// list, explore, run, compare, check, replay, render and merge.
package cmd

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/ravel/ravel/cmd/internal/outfile"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/sim"
)

// The exit codes.
const (
	exitDone     = 0
	exitViolated = 1 // check or replay met a violation
	exitBad      = 2 // bad usage or input, or a program that cannot be explored
	exitCut      = 3 // a limit or an interrupt left work undone
)

// Main runs the command line over the given programs, and exits.
func Main(programs ...sim.Program) {
	a := &app{name: binaryName(), programs: programs, stderr: os.Stderr, keyboard: keyboard()}
	a.stdout = console{out: a.printing.Timing(os.Stdout), columns: terminalWidth(os.Stdout)}
	a.handleSignals()
	os.Exit(a.execute(os.Args[1:]))
}

// An app is one run of the command line.
type app struct {
	name     string
	programs []sim.Program
	stdout   console
	printing outfile.Stopwatch // times each write to standard output
	stderr   io.Writer
	keyboard io.Reader // nil unless a person can answer a question
	files    outfile.Writer
	signals  interrupts
	deadline time.Time // of the last search, under --timeout
	exit     int       // unless the command returns an error
}

// execute runs a command, and returns the exit code.
func (a *app) execute(args []string) int {
	root := a.root()
	root.SetArgs(args)
	err := root.Execute()
	if err == nil {
		err = a.stdout.failure()
	}
	if err == nil {
		return a.exit
	}
	// An error may bring a traceback, so its lines are kept.
	lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
	for i, line := range lines {
		lines[i] = text.Plain(strings.ReplaceAll(line, "\t", "    "))
	}
	fmt.Fprintf(a.stderr, "%s: %s\n", a.name, strings.Join(lines, "\n"))
	if isStop(err) {
		return exitCut
	}
	return exitBad
}

// cause strips what the system adds to an error: the call, and a path that the
// message already has or that the user never named.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
