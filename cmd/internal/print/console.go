// Package print lays out results as text: for a terminal, a log or a spreadsheet.
package print

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/internal/text"
)

// A Console is standard output. It keeps its first error for the end of the
// command, so that code which prints need not check.
type Console struct {
	Out     io.Writer
	Columns int // of a terminal; 0 for a file or a pipe, in which no line is broken
	err     error
}

func (c *Console) Write(p []byte) (int, error) {
	if c.err == nil {
		_, c.err = c.Out.Write(p)
	}
	return len(p), nil
}

// Failure returns what went wrong in printing. A reader that has had enough, as
// head does, is no failure.
func (c *Console) Failure() error {
	if c.err == nil || errors.Is(c.err, syscall.EPIPE) {
		return nil
	}
	return fmt.Errorf("cannot write to standard output: %w", exit.Cause(c.err))
}

// TerminalWidth returns 0 for a file or a pipe.
func TerminalWidth(file *os.File) int {
	width, _, _ := term.GetSize(int(file.Fd()))
	return max(width, 0)
}

// Width returns the room for a line. Output to a file or a pipe is the same everywhere.
func (c *Console) Width() int { return cmp.Or(c.Columns, 100) }

// Say prints a sentence, in which users' text is harmless. On a terminal it
// breaks between words, and what follows a break is indented further.
func (c *Console) Say(format string, args ...any) {
	line := text.Plain(fmt.Sprintf(format, args...))
	if c.Columns > 0 && text.Width(line) > c.Columns {
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		line = indent + strings.Join(text.Wrap(line, c.Columns-len(indent+gutter)), "\n"+indent+gutter)
	}
	fmt.Fprintln(c, line)
}
