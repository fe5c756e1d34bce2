package python_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/testenv"
)

const (
	newestPython = "python3.15"
	examples     = "../../../programs/asyncio/examples/"
)

// onBothEnds runs a test with the oldest Python, and under make test-python with the newest instead.
func onBothEnds(t *testing.T, test func(t *testing.T, python string)) {
	if os.Getenv("RAVEL_SERVICES_PYTHON") != "" {
		onPythons(t, test, newestPython)
	} else {
		onPythons(t, test, "python3")
	}
}

func onPythons(t *testing.T, test func(t *testing.T, python string), names ...string) {
	t.Parallel()
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, testenv.Need(t, name))
		})
	}
}

// save writes a file, and the folders that it needs.
func save(t testing.TB, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// app saves a program as app.py, after a first line that imports the usual modules.
func app(t testing.TB, python, source string) py.Program {
	t.Helper()
	const imports = "import asyncio, os, random, sys, time"
	return py.Program{Path: save(t, filepath.Join(t.TempDir(), "app.py"), imports+source+"\n"), Python: python}
}

// search explores a program, with one worker unless told otherwise, as each costs a process.
func search(t testing.TB, p explore.Program, o explore.Options) graph.Summary {
	t.Helper()
	o.Workers = max(o.Workers, 1)
	result, err := explore.Explore(t.Context(), p, o)
	if err != nil {
		t.Fatal(err)
	}
	return result.Summary
}

// check returns the verdict, and the report as one line.
func check(t testing.TB, p explore.Program, o explore.Options) (*explore.Report, string) {
	t.Helper()
	o.Workers = max(o.Workers, 1)
	report, err := explore.Check(t.Context(), p, o)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := report.WriteText(&text, 1000, "ravel"); err != nil {
		t.Fatal(err)
	}
	return report, strings.Join(strings.Fields(text.String()), " ")
}

func outcomes(s graph.Summary) (all []string) {
	for _, o := range s.Outcomes {
		all = append(all, strings.TrimSpace(o.Kind+" "+o.Value))
	}
	return all
}

func wantOutcomes(t testing.TB, s graph.Summary, want ...string) {
	t.Helper()
	if got := outcomes(s); !s.Complete || !slices.Equal(got, want) {
		t.Errorf("%s has the outcomes %q (complete: %v), want %q", s.Program, got, s.Complete, want)
	}
}

func wantWords(t testing.TB, text string, want ...string) {
	t.Helper()
	for _, words := range want {
		if !strings.Contains(text, words) {
			t.Errorf("%q is missing from: %s", words, text)
		}
	}
}

func params(name, value string) explore.Options {
	return explore.Options{Params: map[string]string{name: value}}
}

// A verdictCase is a program, the verdict that check must give, and words of its report.
type verdictCase struct {
	program string // a file, or the source of one
	options explore.Options
	verdict string
	words   []string
	absent  []string
}

func (c verdictCase) run(t *testing.T, p py.Program) {
	t.Helper()
	report, text := check(t, p, c.options)
	if report.Verdict != c.verdict {
		t.Errorf("want %s, got %s", c.verdict, text)
	}
	wantWords(t, text, c.words...)
	for _, words := range c.absent {
		if strings.Contains(text, words) {
			t.Errorf("%q should not be in: %s", words, text)
		}
	}
}

func words(each ...string) []string { return each }

// contentOf lists all that is in a folder, with modes, times, contents and the targets of links.
func contentOf(t testing.TB, folder string) string {
	t.Helper()
	var list strings.Builder
	err := filepath.Walk(folder, func(path string, info os.FileInfo, err error) error {
		if err == nil {
			content, _ := os.ReadFile(path)
			target, _ := os.Readlink(path)
			fmt.Fprintf(&list, "%s %v %v %s %x\n", path, info.Mode(), info.ModTime(), target, sha256.Sum256(content))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return list.String()
}
