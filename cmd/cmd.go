// Package cmd is ravel's command line: flags in, text and JSON out.
//
// [Main] gives your own programs the same commands that the built-in ones have:
// list, explore, run, compare, check, replay, render, merge and clean.
package cmd

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/cmd/internal/outfile"
	"github.com/ravel/ravel/cmd/internal/print"
	"github.com/ravel/ravel/internal/secret"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/sim"
)

// Main runs the command line over the given programs, and exits.
func Main(programs ...sim.Program) {
	a := &app{name: binaryName(), programs: programs, stderr: os.Stderr, keyboard: keyboard()}
	a.stdout = print.Console{Out: a.printing.Timing(os.Stdout), Columns: print.TerminalWidth(os.Stdout)}
	a.handleSignals()
	os.Exit(a.execute(os.Args[1:]))
}

// An app is one run of the command line.
type app struct {
	name     string
	programs []sim.Program
	stdout   print.Console
	printing outfile.Stopwatch // times each write to standard output
	stderr   io.Writer
	keyboard io.Reader // nil unless a person can answer a question
	files    outfile.Writer
	signals  interrupts
	saving   saving
	deadline time.Time // of the last search, under --timeout
	exit     int       // the exit code, unless the command returns an error

	analysisStopped bool // an interrupt has ended an analysis of a graph
}

// execute runs a command, and returns the exit code.
func (a *app) execute(args []string) int {
	root := a.root()
	root.SetArgs(flags.Respell(root, args))
	err := root.Execute()
	if err == nil {
		err = a.stdout.Failure()
	}
	if err == nil {
		return a.exit
	}
	fmt.Fprintf(a.stderr, "%s: %s\n", a.name, text.PlainLines(secret.Mask(err.Error())))
	if exit.IsStop(err) {
		return exit.Cut
	}
	return exit.Bad
}
