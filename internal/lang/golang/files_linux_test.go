package golang_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/lang/golang"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/testenv"
)

const fileFaults = "testdata/faults/files"

func TestFileFaults(t *testing.T) {
	testenv.Go(t)
	ravel := testenv.BuildRavel(t)
	for _, workers := range []string{"1", "4"} {
		t.Run(workers+" workers", func(t *testing.T) {
			testenv.Faults{
				Folder: fileFaults, Ravel: ravel, Flags: []string{"--workers", workers}, Unchanged: true,
				Then: func(t *testing.T, line string, result testenv.Result) {
					if strings.HasPrefix(line, "./failclean") && !strings.Contains(result.Stdout, "lost update") {
						t.Errorf("it is violated for another reason:\n%s", result.Stdout)
					}
				},
			}.Run(t)
		})
	}
}

func TestUsesOfFiles(t *testing.T) {
	testenv.Go(t)
	folder := testenv.Copy(t, fileFaults)
	t.Cleanup(testenv.Watch(t, folder))
	// Each of these has this in its failure or refusal. The other tests of their packages are proved.
	want := map[string]string{
		"TestRoot":                "both made it",
		"TestCloseBeforeSync":     "file already closed",
		"TestSeekThenRead":        "record",
		"TestEnvironment":         "both were first",
		"TestDirectCalls":         "file exists",
		"TestLocksInTwoOrders":    "deadlock",
		"TestReadersSplitRecords": "acegik",
		"TestDevice":              "which cannot be kept private, at outside_linux_test.go:11",
		"TestSharedMemory":        "shares between processes, at outside_linux_test.go:13",
		"TestForkExec":            "starts a subprocess",
		"TestSubprocess":          "starts a subprocess in C code",
	}
	for _, name := range []string{"steps", "closing", "fileoffset", "mtime", "inherited", "direct", "inc", "outside"} {
		tests, err := golang.Program{Package: filepath.Join(folder, name)}.Tests(model.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		for _, test := range tests {
			_, function, _ := strings.Cut(test.Name, "::")
			t.Run(function, func(t *testing.T) {
				t.Parallel()
				report, err := explore.Check(t.Context(), test.Program, explore.Options{Workers: 1, NoGraph: true})
				got := fmt.Sprint(err)
				if err == nil {
					got = report.Verdict
				}
				if got == explore.Violated {
					got = fmt.Sprint(report.Failure.Kind, ": ", report.Failure.Message)
				}
				if want := cmp.Or(want[function], explore.Proved); !strings.Contains(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			})
		}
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
				awaitMatches(t, filepath.Join(temporary, "ravel-tmp-*", "*", "tmp", "*", "*", "started"), true)
				if err := check.Process.Signal(c.signal); err != nil {
					t.Fatal(err)
				}
			}
			if _ = check.Wait(); c.signal == nil && check.ProcessState.ExitCode() != 3 {
				t.Errorf("the check ended with %v, and not at its limit", check.ProcessState)
			}
			awaitMatches(t, filepath.Join(temporary, "ravel-tmp-*"), false)
		})
	}
}

// awaitMatches returns once a pattern has matches, or has none.
func awaitMatches(t *testing.T, pattern string, wanted bool) {
	const guard = 5 * time.Minute
	for start := time.Now(); time.Since(start) < guard; {
		if matches, _ := filepath.Glob(pattern); (len(matches) > 0) == wanted {
			return
		}
		time.Sleep(time.Millisecond)
	}
	t.Fatalf("it never became %t that %s has matches", wanted, pattern)
}
