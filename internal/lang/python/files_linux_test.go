package python_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/testenv"
)

// compareWithRealFiles samples runs of random file operations, and repeats each on real files.
// The first interpreter is for the real files, and the second for ravel.
func compareWithRealFiles(t *testing.T, python, forRavel string, runs uint64) {
	t.Helper()
	source, err := os.ReadFile("testdata/files/operations.py")
	if err != nil {
		t.Fatal(err)
	}
	folder, _ := filepath.EvalSymlinks(t.TempDir())
	script := save(t, filepath.Join(folder, "operations.py"), string(source))
	t.Setenv("FILES", filepath.Join(folder, "files"))
	run := func(verb, input string) {
		command := exec.Command(python, script, verb)
		command.Stdin = strings.NewReader(input)
		if output, err := command.CombinedOutput(); err != nil || len(output) > 0 {
			t.Fatalf("%s (%v):\n%s", verb, err, output)
		}
	}
	run("build", "")
	t.Cleanup(func() { _ = exec.Command("chmod", "-R", "u+rwx", folder).Run() })
	before := contentOf(t, folder)
	summary := search(t, py.Program{Path: script, Python: forRavel}, explore.Options{Seeds: runs, Workers: 2})
	if after := contentOf(t, folder); after != before {
		t.Fatalf("the files were\n%s\nand are\n%s", before, after)
	}
	var results []string
	for _, outcome := range summary.Outcomes {
		if outcome.Kind != "returned" {
			t.Fatalf("a run has %s: %s", outcome.Kind, outcome.Value)
		}
		results = append(results, outcome.Value)
	}
	if len(results) != int(runs) {
		t.Fatalf("%d runs have %d outcomes", runs, len(results))
	}
	run("compare", strings.Join(results, "\n"))
}

func TestARunSeesWhatItWouldOnRealFiles(t *testing.T) {
	testenv.Long(t)
	compareWithRealFiles(t, testenv.Need(t, "python3"), "python3", 12)
}

func TestAWriteByNativeCodeIsStoppedAndRefused(t *testing.T) {
	t.Parallel()
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 || version < 2 {
		t.Skip("needs Landlock")
	}
	p := app(t, testenv.Need(t, "python3"), `
import ctypes
async def main():
    ctypes.pythonapi.unlink(__file__.encode()) and ctypes.pythonapi.PyErr_SetFromErrno(ctypes.py_object(OSError))`)
	defer testenv.Watch(t, filepath.Dir(p.Path))()
	wantError(t, p, explore.Options{}, "app.py:4: PermissionError", "native code can write only under TMPDIR")
}

func TestManyRunsSeeWhatTheyWouldOnRealFiles(t *testing.T) {
	testenv.Slow(t)
	for _, python := range []string{"python3", newestPython} {
		compareWithRealFiles(t, testenv.Need(t, python), python, 300)
	}
}

func TestAnOrdinaryUserGetsTheErrorsOfRealFiles(t *testing.T) {
	testenv.Slow(t)
	if os.Geteuid() != 0 {
		t.Skip("needs root, to make the files of two users")
	}
	const user = 65534
	python, setpriv := testenv.Need(t, "/usr/bin/python3"), testenv.Need(t, "setpriv")
	wrapper := save(t, filepath.Join(t.TempDir(), "python"), fmt.Sprintf(`#!/bin/sh
chown -R %[1]d "$TMPDIR/.." && chmod 755 "$TMPDIR/../.."
exec %s --reuid %[1]d --regid %[1]d --clear-groups %[3]s "$@"
`, user, setpriv, python))
	for _, path := range []string{wrapper, filepath.Dir(filepath.Dir(wrapper))} {
		if err := os.Chmod(path, 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("FILES_USER", fmt.Sprint(user))
	compareWithRealFiles(t, python, wrapper, 300)
}
