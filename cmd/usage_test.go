package cmd

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/internal/testenv"
)

// TestBadUsage runs the commands of a transcript. Many would search for hours if
// they were not refused first.
func TestBadUsage(t *testing.T) {
	transcript, err := filepath.Abs("testdata/usage.txt")
	t.Chdir(t.TempDir())
	if err := errors.Join(err, os.Mkdir("folder.svg", 0o755), os.WriteFile("app.py", nil, 0o644)); err != nil {
		t.Fatal(err)
	}
	var got []byte
	for line := range strings.Lines(string(readFile(t, transcript))) {
		if command, ok := strings.CutPrefix(line, "$ ravel "); ok {
			stdout, stderr := inProcess(t, 0, exit.Bad, strings.Fields(command)...)
			if stdout != "" || strings.Count(stderr, "\n") != 1 {
				t.Errorf("%swants one line of error, and got\n%s%s", line, stdout, stderr)
			}
			got = fmt.Append(got, line, stderr)
		}
	}
	testenv.Golden(t, transcript, got)
	if left, _ := os.ReadDir("."); len(left) != 2 {
		t.Errorf("left %v", left)
	}
}
