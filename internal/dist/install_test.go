package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ravel/ravel/internal/testenv"
)

func mustRun(t *testing.T, words ...string) string {
	t.Helper()
	var complaints strings.Builder
	command := exec.Command(words[0], words[1:]...)
	command.Stderr = &complaints
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s%s", words, err, out, &complaints)
	}
	return strings.TrimSpace(string(out))
}

// pipInstall returns the bin folder of a new environment that has pytest, and what pip is given.
func pipInstall(t *testing.T, requirement string) string {
	t.Helper()
	folder := t.TempDir()
	bin := filepath.Join(folder, "bin")
	mustRun(t, testenv.ServicesPython(t), "-m", "venv", "--system-site-packages", "--without-pip", folder)
	mustRun(t, filepath.Join(bin, "python"), "-m", "pip", "install", "--no-index", requirement)
	return bin
}

// released builds a release for this machine, and returns its one file that matches a pattern.
func released(t *testing.T, pattern string) string {
	t.Helper()
	folder := t.TempDir()
	if err := release(thisPlatform, "v1.0.0", folder); err != nil {
		t.Fatal(err)
	}
	found, _ := filepath.Glob(filepath.Join(folder, pattern))
	if len(found) != 1 {
		t.Fatalf("%s matches %q", pattern, found)
	}
	return found[0]
}

// The two ways that go through git install the last commit, without later edits.
func TestEachInstallRunsTheMainJobAndBothLanguages(t *testing.T) {
	testenv.Slow(t)
	t.Chdir("../..")
	checkout, commit := "file://"+mustRun(t, "git", "rev-parse", "--show-toplevel"), mustRun(t, "git", "rev-parse", "HEAD")
	for name, install := range map[string]func(t *testing.T) (bin string){
		"archive": func(t *testing.T) string {
			bin := t.TempDir()
			mustRun(t, "tar", "-xzf", released(t, "*.tar.gz"), "--strip-components=1", "-C", bin)
			return bin
		},
		"wheel":           func(t *testing.T) string { return pipInstall(t, released(t, "*.whl")) },
		"git URL for pip": func(t *testing.T) string { return pipInstall(t, "git+"+checkout+"@"+commit) },
		"git URL for go": func(t *testing.T) string {
			bin := t.TempDir()
			// Git is told that the module's address stands for this checkout.
			mustRun(t, "env", "GOBIN="+bin, "GOPRIVATE="+module, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
				"GIT_CONFIG_KEY_0=url."+checkout+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module,
				"go", "install", module+"@"+commit)
			return bin
		},
	} {
		t.Run(name, func(t *testing.T) { useInstalled(t, testenv.Ravel(filepath.Join(install(t), "ravel"))) })
	}
}

// useInstalled runs the README's commands in a new module outside the checkout.
func useInstalled(t *testing.T, ravel testenv.Ravel) {
	folder := testenv.Copy(t, "programs/asyncio/examples/account")
	if err := os.CopyFS(folder, os.DirFS("programs/goroutine/examples/bank")); err != nil {
		t.Fatal(err)
	}
	mustRun(t, "go", "-C", folder, "mod", "init", "example.com/bank")
	for _, c := range []struct {
		words, says string
		exit        int
	}{
		{"explore fib1 --seeds 1000", "fib1.svg", 0},
		{"check ./...", "the balance is -10", 1},
		{"check test_account.py::TestAccount::test_deposits", "AssertionError", 1},
	} {
		result := ravel.Run(t, folder, strings.Fields("XDG_CACHE_HOME="+t.TempDir()+" GOCACHE="+mustRun(t, "go", "env", "GOCACHE")+" "+c.words)...)
		if out := result.Stdout + result.Stderr; result.Exit != c.exit || !strings.Contains(out, c.says) {
			t.Errorf("%s: exit code %d, want %d and %q\n%s", c.words, result.Exit, c.exit, c.says, out)
		}
	}
}
