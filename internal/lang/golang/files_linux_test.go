package golang_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ravel/ravel/internal/testenv"
)

const fileFaults = "testdata/faults/files"

func TestFileFaults(t *testing.T) {
	testenv.Go(t)
	mentions := map[string]string{
		"./failclean::TestMoveAside":    "lost update",
		"./outside::TestDevice":         "which cannot be kept private, at outside_linux_test.go:11",
		"./outside::TestSharedMemory":   "shares between processes, at outside_linux_test.go:13",
		"./outside::TestForkExec":       "starts a subprocess",
		"./inc::TestSubprocess":         "starts a subprocess in C code",
		"./steps::TestLocksInTwoOrders": "waits for a lock on a file",
	}
	ravel := testenv.BuildRavel(t)
	for _, workers := range []string{"1", "4"} {
		t.Run(workers+" workers", func(t *testing.T) {
			testenv.Faults{
				Folder: fileFaults, Ravel: ravel, Flags: []string{"--workers", workers}, Unchanged: true,
				Then: func(t *testing.T, line string, result testenv.Result) {
					if output := result.Stdout + result.Stderr; !strings.Contains(output, mentions[line]) {
						t.Errorf("there is no %q in\n%s", mentions[line], output)
					}
				},
			}.Run(t)
		})
	}
}

func TestACheckThatIsStoppedLeavesNothing(t *testing.T) {
	testenv.Go(t)
	ravel := testenv.BuildRavel(t)
	for name, c := range map[string]struct {
		timeout string
		signal  os.Signal
	}{"timeout": {"1s", nil}, "Ctrl-C": {"1h", os.Interrupt}, "kill -9": {"1h", syscall.SIGKILL}} {
		t.Run(name, func(t *testing.T) {
			folder, temporary := testenv.Copy(t, fileFaults), t.TempDir()
			defer testenv.Watch(t, folder)()
			check := ravel.Command(t, folder, "TMPDIR="+temporary, "check", "--workers", "4", "--timeout", c.timeout, "./endless::TestEndless")
			if err := check.Start(); err != nil {
				t.Fatal(err)
			}
			if c.signal != nil {
				awaitMatches(filepath.Join(temporary, "ravel-*", "*", "tmp", "*", "*", "started"), true)
				if err := check.Process.Signal(c.signal); err != nil {
					t.Fatal(err)
				}
			}
			if _ = check.Wait(); c.signal == nil && check.ProcessState.ExitCode() != 3 {
				t.Errorf("the check ended with %v, and not at its limit", check.ProcessState)
			}
			awaitMatches(filepath.Join(temporary, "ravel-*"), false)
		})
	}
}

// awaitMatches returns once a pattern has matches, or has none. If that never happens, the test times out.
func awaitMatches(pattern string, wanted bool) {
	for {
		if matches, _ := filepath.Glob(pattern); (len(matches) > 0) == wanted {
			return
		}
		time.Sleep(time.Millisecond)
	}
}
