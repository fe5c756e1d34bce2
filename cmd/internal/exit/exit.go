// Package exit has the exit codes of the command line, and tells errors apart.
package exit

import (
	"context"
	"errors"
	"io/fs"
	"os"
)

// The exit codes.
const (
	Done     = 0
	Violated = 1 // check or replay met a violation
	Bad      = 2 // bad usage or input, or a program that cannot be explored
	Cut      = 3 // a limit or an interrupt left work undone
)

// IsStop reports whether an error only says that a limit or an interrupt ended some work.
func IsStop(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// Cause strips what the system adds to an error: the call, and a path that the
// message already has or that the user never named.
func Cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
