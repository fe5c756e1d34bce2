package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// Ravel is the path of the command, built from this source.
type Ravel string

// BuildRavel builds the command. Linking takes a second or two, so subtests should share the result.
func BuildRavel(t testing.TB) Ravel {
	t.Helper()
	module := strings.TrimSuffix(reflect.TypeFor[Ravel]().PkgPath(), "/internal/testenv")
	folder := t.TempDir()
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-w", "-o", folder, module)
	// [Go] may have chosen another toolchain, which is for the programs under test.
	build.Env = append(os.Environ(), "GOTOOLCHAIN="+strings.Fields(runtime.Version())[0])
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("cannot build ravel: %v\n%s", err, out)
	}
	return Ravel(filepath.Join(folder, "ravel"))
}

var assignment = regexp.MustCompile(`^\w+=`)

// Command returns a call of ravel in a folder. As in a shell, the first words may set variables.
func (r Ravel) Command(t testing.TB, folder string, words ...string) *exec.Cmd {
	variables, args := cutVariables(words)
	command := exec.CommandContext(t.Context(), string(r), args...)
	command.Dir = folder
	command.Env = append(command.Environ(), variables...)
	return command
}

func cutVariables(words []string) (variables, args []string) {
	n := 0
	for n < len(words) && assignment.MatchString(words[n]) {
		n++
	}
	return words[:n], words[n:]
}

// A Result is how a call of ravel ended.
type Result struct {
	Folder         string
	Stdout, Stderr string
	Exit           int
}

// Run runs [Ravel.Command] to its end.
func (r Ravel) Run(t testing.TB, folder string, words ...string) Result {
	t.Helper()
	var stdout, stderr strings.Builder
	command := r.Command(t, folder, words...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return Result{folder, stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}
