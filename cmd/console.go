package cmd

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/ravel/ravel/internal/text"
)

// A console is standard output. It keeps its first error for the end of the
// command, so that code which prints need not check.
type console struct{ err error }

func (c *console) Write(p []byte) (int, error) {
	if c.err == nil {
		_, c.err = os.Stdout.Write(p)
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

// width returns the terminal's width. Output to a file or a pipe is the same everywhere.
func (c *console) width() int {
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		return width
	}
	return 100
}

// say prints one line, in which users' text is harmless.
func (c *console) say(format string, args ...any) {
	fmt.Fprintln(c, text.Plain(fmt.Sprintf(format, args...)))
}

// table prints rows in columns. Each letter of align is l or r, for one column.
func (c *console) table(align string, rows [][]string) {
	widths := make([]int, len(align))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], text.Width(text.Plain(cell)))
		}
	}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			padding := strings.Repeat(" ", widths[i]-text.Width(text.Plain(cell)))
			if cells[i] = cell + padding; align[i] == 'r' {
				cells[i] = padding + cell
			}
		}
		c.say("%s", strings.TrimRight(strings.Join(cells, "  "), " "))
	}
}
