package testenv

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Faults is a folder of programs with known verdicts. Each line of its expected.txt has
// the arguments of ravel check, then "=>" and the verdicts or exit codes that are right:
//
//	CGO_ENABLED=0 ./counter::TestAdd => violated|inconclusive  # a comment
//	./broken/... => exit 2  # slow
//
// A line whose comment starts with "slow" is left to [Slow].
type Faults struct {
	Folder    string
	Ravel     Ravel    // is built if it is empty
	Flags     []string // are given to every check, before the line's own arguments
	Unchanged bool     // a check must leave the folder as it was

	// Then, if set, makes further assertions about a line. Standard output is that of --json.
	Then func(t *testing.T, line string, result Result)
}

// Run checks each line in a subtest, on a copy of the folder.
func (f Faults) Run(t *testing.T) {
	t.Helper()
	expected, err := os.ReadFile(filepath.Join(f.Folder, "expected.txt"))
	if err != nil {
		t.Fatal(err)
	}
	if f.Ravel == "" {
		f.Ravel = BuildRavel(t)
	}
	for line := range strings.Lines(string(expected)) {
		line, comment, _ := strings.Cut(line, "#")
		call, right, ok := strings.Cut(strings.TrimSpace(line), " => ")
		if ok {
			t.Run(strings.NewReplacer("./", "", "/", "_").Replace(call), func(t *testing.T) {
				if strings.HasPrefix(comment, " slow") {
					Slow(t)
				}
				f.check(t, call, right)
			})
		} else if call != "" {
			t.Fatalf("expected.txt: %q has no =>", call)
		}
	}
}

func (f Faults) check(t *testing.T, call, right string) {
	folder := Copy(t, f.Folder)
	if f.Unchanged {
		defer Watch(t, folder)()
	}
	variables, args := cutVariables(strings.Fields(call))
	result := f.Ravel.Run(t, folder, slices.Concat(variables, []string{"check", "--json"}, f.Flags, args)...)
	var report struct{ Verdict string }
	_ = json.Unmarshal([]byte(result.Stdout), &report) // a refusal prints no report, and has only its exit code
	allowed := strings.Split(right, "|")
	if !slices.Contains(allowed, report.Verdict) && !slices.Contains(allowed, fmt.Sprint("exit ", result.Exit)) {
		t.Fatalf("want %s, got exit %d\n%.4000s\n%.4000s", right, result.Exit, result.Stdout, result.Stderr)
	}
	if f.Then != nil {
		f.Then(t, call, result)
	}
}
