// Package testenv holds what the tests of several packages need.
package testenv

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"testing"
)

// Update says that tests should rewrite their expected output.
var Update = flag.Bool("update", false, "rewrite golden files")

// Need returns the path of a program. Without it the test is skipped, or fails in CI.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("CI needs %s: %v", program, err)
	} else if err != nil {
		t.Skipf("needs %s", program)
	}
	return path
}

// ServicesPython returns an interpreter that has pytest, anyio, FastAPI and the like, or skips the test.
func ServicesPython(t testing.TB) string {
	t.Helper()
	python := os.Getenv("RAVEL_SERVICES_PYTHON")
	if python == "" {
		t.Skip("needs Python with pytest, anyio, FastAPI and other packages; see make test-python")
	}
	return python
}

// Slow skips the test unless RAVEL_SLOW is set.
func Slow(t testing.TB) {
	t.Helper()
	if os.Getenv("RAVEL_SLOW") == "" {
		t.Skip("is slow; run make test-slow")
	}
}

// Long skips the test under -short, which is how the race detector runs the tests, at a tenth of their speed.
func Long(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("is long; run make test")
	}
}

// Golden compares output with a file, or rewrites the file under -update.
func Golden(t testing.TB, path string, got []byte) {
	t.Helper()
	if *Update {
		if err := os.WriteFile(path, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Errorf("%s is out of date; if the change is meant, run the test with -update. Got:\n%.2000s", path, got)
	}
}
