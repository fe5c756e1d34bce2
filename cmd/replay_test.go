package cmd

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/internal/testenv"
)

func TestReplayAsksBeforeItRunsAFile(t *testing.T) {
	testenv.Long(t)
	testenv.Need(t, "python3")
	t.Chdir(t.TempDir())
	if err := os.WriteFile("a b.py", []byte("async def main(): assert False\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	out, _ := inProcess(t, 0, exit.Violated, "check", "a b.py", "--json")
	token := decode[struct{ Failure struct{ Replay string } }](t, out).Failure.Replay
	const notice = "ravel: this schedule runs 'a b.py', with your rights\n"
	for _, c := range []struct {
		keyboard io.Reader
		args     []string
		code     int
		stderr   string
	}{
		{nil, nil, exit.Violated, notice},
		{strings.NewReader("Y\r\n"), nil, exit.Violated, notice + "Run it? [y/N] "},
		{strings.NewReader("\n"), nil, exit.Bad, "nothing was run"},
		{strings.NewReader(""), nil, exit.Bad, "nothing was run"},
		{strings.NewReader("n\n"), []string{"a b.py"}, exit.Violated, ""},
	} {
		stdout, stderr := atKeyboard(t, c.keyboard, 0, c.code, append([]string{"replay", token}, c.args...)...)
		ran := strings.Contains(stdout, "AssertionError")
		if ran != (c.code == exit.Violated) || !strings.Contains(stderr, c.stderr) || c.stderr == "" && stderr != "" {
			t.Errorf("%+v: ran %v, and said %q", c, ran, stderr)
		}
	}
}
