package testenv

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Secret is the value of MY_TOKEN under [RequireNoSecret]. It has characters that get escaped.
const Secret = `FAKE"qzxj-kvwq\zjxq'xkqz<wvjz>7319`

// A Runner runs ravel, or another command with the same flags, with some variables and arguments.
type Runner func(words ...string) Result

// Runner returns one for a folder.
func (r Ravel) Runner(t testing.TB, folder string) Runner {
	return func(words ...string) Result { return r.Run(t, folder, words...) }
}

// RequireNoSecret takes a failing program through every command and format. Each must work, and none may show
// any part of [Secret]. The words after the program are given to each command.
func RequireNoSecret(t testing.TB, run Runner, program string, more ...string) {
	t.Helper()
	folder := t.TempDir()
	requireMasked := func(where, output string) {
		for _, part := range []string{"FAKE", "qzxj", "kvwq", "zjxq", "xkqz", "wvjz"} {
			if at := strings.Index(output, part); at >= 0 {
				t.Errorf("%s of %s shows the secret: %.100s", where, program, output[max(at-50, 0):])
				return
			}
		}
	}
	for _, c := range []struct {
		words, files string
		exit         int
	}{
		{"check", "bug.replay bug.xml bug.html bug.svg", 1},
		{"check --json", "bug.dot bug.mmd", 1},
		{"replay " + filepath.Join(folder, "bug.replay"), "", 1},
		{"explore --seeds 20", "all.ravel all.json", 0},
		{"compare --seeds 5 " + program, "all.csv", 0},
		{"run", "run.jsonl", 0},
	} {
		words := slices.Concat([]string{"MY_TOKEN=" + Secret}, strings.Fields(c.words), []string{program})
		for file := range strings.FieldsSeq(c.files) {
			words = append(words, "-o", filepath.Join(folder, file))
		}
		result := run(append(words, more...)...)
		if result.Exit != c.exit || c.exit == 1 && !strings.Contains(result.Stdout, "$MY_TOKEN") {
			t.Errorf("%s %s: exit code %d, want %d and $MY_TOKEN\n%s%s", c.words, program, result.Exit, c.exit, result.Stdout, result.Stderr)
		}
		requireMasked(c.words, result.Stdout+result.Stderr)
		for file := range strings.FieldsSeq(c.files) {
			content, err := os.ReadFile(filepath.Join(folder, file))
			if err != nil {
				t.Error(err)
			}
			requireMasked(file, string(content))
		}
	}
}
