//go:build unix

package cmd

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ravel/ravel/cmd/internal/exit"
)

// A running command is one of the awkward programs, once its search has begun.
type running struct {
	*exec.Cmd
	stdout, stderr strings.Builder
	ended          chan int
}

func begin(t *testing.T, command string) *running {
	t.Helper()
	return beginIn(t, t.TempDir(), command)
}

func beginIn(t *testing.T, folder, command string) *running {
	t.Helper()
	r := &running{Cmd: exec.CommandContext(t.Context(), "awkward", strings.Fields(command)...), ended: make(chan int, 1)}
	r.Dir, r.Stdout, r.Stderr = folder, &r.stdout, &r.stderr
	if err := r.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = r.Wait()
		r.ended <- r.ProcessState.ExitCode()
	}()
	for !isFile(filepath.Join(r.Dir, "begun")) {
		select {
		case <-r.ended:
			t.Fatalf("ended too soon: %s%s", &r.stdout, &r.stderr)
		case <-time.After(5 * time.Millisecond):
		}
	}
	return r
}

func TestInterruptKeepsWhatWasFound(t *testing.T) {
	// Under nohup the commands would inherit an ignored SIGHUP. They do not inherit a handled one.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)
	for command, sent := range map[string]syscall.Signal{
		"explore vast --exhaustive -o found.ravel":  syscall.SIGINT,
		"explore vast --seeds 1000M -o found.ravel": syscall.SIGTERM,
		"explore vast --seeds 999M -o found.ravel":  syscall.SIGHUP,
	} {
		r := begin(t, command)
		_ = r.Process.Signal(sent)
		if code := <-r.ended; code != exit.Cut || !strings.Contains(r.stdout.String(), "stopped early by an interrupt") {
			t.Fatalf("%s: exit code %d\n%s%s", command, code, &r.stdout, &r.stderr)
		}
		saved := ravel(t, r.Dir, exit.Done, "render", "found.ravel", "--json")
		if got := decode[map[string]any](t, saved); got["limit"] != "interrupt" || got["complete"] != false {
			t.Errorf("%s saved %s", command, saved)
		}
	}
}

func TestInterruptedCheckProvesNothing(t *testing.T) {
	for _, command := range []string{"check vast --json", "check vast --seeds 1000M --json"} {
		r := begin(t, command)
		_ = r.Process.Signal(syscall.SIGINT)
		if code := <-r.ended; code != exit.Cut || decode[map[string]any](t, r.stdout.String())["verdict"] != "inconclusive" {
			t.Errorf("%s: exit code %d\n%s%s", command, code, &r.stdout, &r.stderr)
		}
	}
}

func TestSecondInterruptQuits(t *testing.T) {
	r := begin(t, "explore stubborn")
	for {
		_ = r.Process.Signal(syscall.SIGINT)
		select {
		case <-time.After(repeatTime):
			continue
		case code := <-r.ended:
			left, _ := os.ReadDir(r.Dir)
			if code != exit.Cut || r.stderr.String() != "awkward: interrupted\n" || len(left) != 1 {
				t.Errorf("exit code %d, files %v\n%s", code, left, &r.stderr)
			}
			return
		}
	}
}

// In these tests the command would never end if it waited for the pipe.
func TestAPipeThatNobodyReadsOutlastsNoLimit(t *testing.T) {
	t.Parallel()
	for _, flags := range []string{"--timeout 100ms", "--max-states 100", "--seeds 1000M"} {
		folder := t.TempDir()
		if err := syscall.Mkfifo(filepath.Join(folder, "pipe.dot"), 0o600); err != nil {
			t.Fatal(err)
		}
		r := beginIn(t, folder, "explore vast -o pipe.dot -o found.ravel "+flags)
		for flags == "--max-states 100" && !isFile(filepath.Join(folder, "found.ravel")) {
			time.Sleep(5 * time.Millisecond) // so that the signal comes after the search
		}
		if !strings.Contains(flags, "timeout") {
			_ = r.Process.Signal(syscall.SIGTERM)
		}
		code := <-r.ended
		left, _ := os.ReadDir(folder)
		if code != exit.Cut || !strings.Contains(r.stdout.String(), "vast: at least") || !strings.Contains(r.stderr.String(), "pipe.dot") ||
			!isFile(filepath.Join(folder, "found.ravel")) || len(left) != 3 {
			t.Errorf("%s: exit code %d, files %v\n%s%s", flags, code, left, &r.stdout, &r.stderr)
		}
	}
}

func TestClosedPipeKeepsFilesAndExitCode(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	reader.Close()
	var stderr strings.Builder
	process := exec.Command("ravel", "check", "lost-update", "-o", "bug.replay")
	process.Dir, process.Stdout, process.Stderr = t.TempDir(), writer, &stderr
	code, _ := exitCode(process.Run())
	if code != exit.Violated || stderr.Len() > 0 || !isFile(filepath.Join(process.Dir, "bug.replay")) {
		t.Errorf("exit code %d: %s", code, &stderr)
	}
}
