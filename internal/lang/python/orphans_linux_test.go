package python_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ravel/ravel/explore"
	py "github.com/ravel/ravel/internal/lang/python"
	"github.com/ravel/ravel/internal/testenv"
)

const searchedFile = "RAVEL_TEST_SEARCHED_FILE"

// A copy of this test stands in for ravel, and gets a signal while its program is destroying files.
func TestASignalLeavesNoChildAndNoChange(t *testing.T) {
	python := testenv.Need(t, "python3")
	if path := os.Getenv(searchedFile); path != "" {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		defer stop()
		result, err := explore.Explore(ctx, py.Program{Path: path}, explore.Options{Workers: 4})
		if err != nil || result.Summary.Limit != "interrupt" {
			t.Fatal(result, err)
		}
		return
	}
	t.Parallel()
	for sent, endless := range map[syscall.Signal]string{
		// The list keeps states apart, so that the search cannot end before the signal comes.
		syscall.SIGINT:  "drawn = []\n    while True: drawn.append(random.randrange(2)); await asyncio.sleep(0)",
		syscall.SIGKILL: "sum(range(10**15))", // native code, in which the driver notices nothing
	} {
		p := app(t, python, `
async def main():
    os.rename(__file__, __file__ + ".old")
    with open(os.environ["TMPDIR"] + "/pid", "w") as file:
        print(os.getpid(), file=file)
    `+endless)
		temporary, before := t.TempDir(), contentOf(t, filepath.Dir(p.Path))
		var output strings.Builder
		parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestASignalLeavesNoChildAndNoChange$")
		parent.Env, parent.Stdout, parent.Stderr = append(os.Environ(), searchedFile+"="+p.Path, "TMPDIR="+temporary), &output, &output
		parent.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		if err := parent.Start(); err != nil {
			t.Fatal(err)
		}
		var child int
		eventually(t, time.Minute, "Python starts", func() bool {
			files, _ := filepath.Glob(temporary + "/*/*/tmp/pid")
			if len(files) == 0 {
				return false
			}
			written, _ := os.ReadFile(files[0])
			_, err := fmt.Sscanf(string(written), "%d\n", &child)
			return err == nil
		})
		// As a terminal does, signal the whole group.
		if err := syscall.Kill(-parent.Process.Pid, sent); err != nil {
			t.Fatal(err)
		}
		if err := parent.Wait(); sent == syscall.SIGINT && err != nil {
			t.Errorf("an interrupt gave %v: %s", err, output.String())
		}
		eventually(t, time.Minute, "Python ends", func() bool {
			stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", child))
			return err != nil || strings.Contains(string(stat), ") Z ")
		})
		eventually(t, time.Minute, "the temporary files are gone", func() bool {
			left, _ := os.ReadDir(temporary)
			return len(left) == 0
		})
		if after := contentOf(t, filepath.Dir(p.Path)); after != before {
			t.Errorf("after %v, the files were\n%s\nand are\n%s", sent, before, after)
		}
	}
}

func eventually(t *testing.T, limit time.Duration, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(limit); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}
