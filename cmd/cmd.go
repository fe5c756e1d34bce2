// Package cmd is ravel's command line: flags in, text and JSON out.
//
// [Main] gives your own programs the same commands that the built-in ones have:
// list, explore, run, compare, check, replay, render and merge.
package cmd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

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
	a := &app{name: binaryName(), programs: programs}
	a.handleSignals()
	os.Exit(a.execute())
}

// An app is one run of the command line.
type app struct {
	name     string
	programs []sim.Program
	stdout   console
	files    outfile.Writer
	signals  interrupts
	exit     int // unless the command returns an error
}

func (a *app) execute() int {
	err := a.root().Execute()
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
	fmt.Fprintf(os.Stderr, "%s: %s\n", a.name, strings.Join(lines, "\n"))
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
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

// examples lays out a command's examples, each given without the binary's name.
func (a *app) examples(lines ...string) string {
	return "  " + a.name + " " + strings.Join(lines, "\n  "+a.name+" ")
}

// needs checks the number of arguments. With most below 0, any number will do.
func needs(what string, least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("%s needs %s; see %s --help", c.Name(), what, c.CommandPath())
		case most >= 0 && len(args) > most && strings.Contains(args[most], "="):
			return fmt.Errorf("%s takes %s; to set a parameter, write -p %s", c.Name(), what, text.Plain(args[most]))
		case most >= 0 && len(args) > most:
			return fmt.Errorf("%s takes %s, so %q is one too many", c.Name(), what, args[most])
		}
		return nil
	}
}
