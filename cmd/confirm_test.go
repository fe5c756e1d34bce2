package cmd

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/ravel/ravel/internal/testenv"
)

func TestReplayAsksBeforeItRunsAFile(t *testing.T) {
	testenv.Need(t, "python3")
	t.Chdir(t.TempDir())
	if err := os.WriteFile("a b.py", []byte("open('ran', 'w').close()\nasync def main(): assert False\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	out, _ := inProcess(t, 0, exitViolated, "check", "a b.py", "--json")
	token := decode[struct{ Failure struct{ Replay string } }](t, out).Failure.Replay
	const notice = "ravel: this schedule runs 'a b.py', with your rights\n"
	for _, c := range []struct {
		keyboard io.Reader
		args     []string
		code     int
		stderr   string
	}{
		{nil, nil, exitViolated, notice},
		{strings.NewReader("Y\r\n"), nil, exitViolated, notice + "Run it? [y/N] "},
		{strings.NewReader("\n"), nil, exitBad, "nothing was run"},
		{strings.NewReader(""), nil, exitBad, "nothing was run"},
		{strings.NewReader("n\n"), []string{"a b.py"}, exitViolated, ""},
	} {
		os.Remove("ran")
		_, stderr := atKeyboard(t, c.keyboard, 0, c.code, append([]string{"replay", token}, c.args...)...)
		if isFile("ran") != (c.code == exitViolated) || !strings.Contains(stderr, c.stderr) || c.stderr == "" && stderr != "" {
			t.Errorf("%+v: ran %v, and said %q", c, isFile("ran"), stderr)
		}
	}
}
