package cmd

import (
	"cmp"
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

// terminalWidth returns 0 for a file or a pipe.
func terminalWidth(file *os.File) int {
	width, _, _ := term.GetSize(int(file.Fd()))
	return max(width, 0)
}

// width returns the room for a line. Output to a file or a pipe is the same everywhere.
func (c *console) width() int { return cmp.Or(terminalWidth(os.Stdout), 100) }

// say prints a sentence, in which users' text is harmless. On a terminal it breaks between words.
func (c *console) say(format string, args ...any) {
	line := text.Plain(fmt.Sprintf(format, args...))
	if width := terminalWidth(os.Stdout); width > 0 && text.Width(line) > width {
		line = strings.Join(text.Wrap(line, width), "\n")
	}
	fmt.Fprintln(c, line)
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
		fmt.Fprintln(c, text.Plain(strings.TrimRight(strings.Join(cells, "  "), " ")))
	}
}
