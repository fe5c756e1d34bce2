package cmd

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/ravel/ravel/internal/text"
)

// keyboard returns standard input if a person can be asked a question there, or else nil.
func keyboard() io.Reader {
	if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd())) {
		return os.Stdin
	}
	return nil
}

// confirmRun says which code a schedule is about to run, and on a terminal asks
// first. A token may come from anyone, and can name any file.
func (a *app) confirmRun(name string) error {
	fmt.Fprintf(a.stderr, "%s: this schedule runs %s, with your rights\n", a.name, text.Plain(text.ShellWord(name)))
	if a.keyboard == nil {
		return nil
	}
	fmt.Fprint(a.stderr, "Run it? [y/N] ")
	answer, _ := bufio.NewReader(a.keyboard).ReadString('\n') // no answer is a no
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return errors.New("nothing was run; name the PROGRAM after the schedule to run it unasked")
	}
	return nil
}
