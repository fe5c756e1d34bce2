package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/ravel/ravel/internal/text"
)

// A console is standard output. It keeps its first error for the end of the
// command, so that code which prints need not check.
type console struct {
	out     io.Writer
	columns int // of a terminal; 0 for a file or a pipe, in which no line is broken
	err     error
}

func (c *console) Write(p []byte) (int, error) {
	if c.err == nil {
		_, c.err = c.out.Write(p)
	}
	return len(p), nil
}

// failure returns what went wrong in printing. A reader that has had enough, as
// head does, is no failure.
func (c *console) failure() error {
	if c.err == nil || errors.Is(c.err, syscall.EPIPE) {
		return nil
	}
	return fmt.Errorf("cannot write to standard output: %w", cause(c.err))
}

// terminalWidth returns 0 for a file or a pipe.
func terminalWidth(file *os.File) int {
	width, _, _ := term.GetSize(int(file.Fd()))
	return max(width, 0)
}

// width returns the room for a line. Output to a file or a pipe is the same everywhere.
func (c *console) width() int { return cmp.Or(c.columns, 100) }

// say prints a sentence, in which users' text is harmless. On a terminal it
// breaks between words, and what follows a break is indented further.
func (c *console) say(format string, args ...any) {
	line := text.Plain(fmt.Sprintf(format, args...))
	if c.columns > 0 && text.Width(line) > c.columns {
		indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
		line = indent + strings.Join(text.Wrap(line, c.columns-len(indent+gutter)), "\n"+indent+gutter)
	}
	fmt.Fprintln(c, line)
}
