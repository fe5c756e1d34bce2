package golang_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ravel/ravel/internal/child"
	"github.com/ravel/ravel/internal/lang/golang/build"
	"github.com/ravel/ravel/internal/lang/golang/host"
	"github.com/ravel/ravel/internal/lang/golang/host/process"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/planned"
	"github.com/ravel/ravel/internal/testenv"
)

// operations is testdata/operations, built with ravel's hooks and without.
type operations struct {
	Hooked *build.Binary
	Plain  string
}

// builtOperations hands them to this test when it runs again as another user, who cannot build them.
const builtOperations = "RAVEL_TEST_OPERATIONS"

// TestRandomFileOperations has each run make other calls, and compares what it saw with the same calls on real files.
func TestRandomFileOperations(t *testing.T) {
	testenv.Go(t)
	var programs operations
	if err := json.Unmarshal([]byte(os.Getenv(builtOperations)), &programs); err != nil {
		programs = buildOperations(t)
	}
	setups, runs := 4, 25
	if os.Getenv("RAVEL_SLOW") != "" {
		setups, runs = 24, 50
	}
	for setup := range setups {
		t.Run(fmt.Sprint("setup ", setup), func(t *testing.T) { programs.compare(t, setup, runs) })
	}
	if os.Geteuid() == 0 { // to whom modes mean nothing
		t.Run("as another user", programs.asAnotherUser)
	}
}

func buildOperations(t *testing.T) operations {
	selection, err := build.Select(t.Context(), "testdata/operations", nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := build.Compile(t.Context(), selection.Packages, false); err != nil {
		t.Fatal(err)
	}
	hooked, err := selection.Packages[0].Link(t.Context(), false)
	if err != nil {
		t.Fatal(err)
	}
	plain := filepath.Join(t.TempDir(), "plain")
	if output, err := exec.Command("go", "build", "-C", "testdata/operations", "-o", plain).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return operations{hooked, plain}
}

func (o operations) asAnotherUser(t *testing.T) {
	const nobody = 65534
	folder, err := os.MkdirTemp("", "") // those of package testing are closed to others
	if err != nil {
		t.Fatal(err)
	}
	defer child.RemoveAll(folder)
	share := func(path string) string {
		content, err := os.ReadFile(path)
		path = filepath.Join(folder, filepath.Base(path))
		if err := errors.Join(err, os.WriteFile(path, content, 0o755), os.Chown(folder, nobody, nobody)); err != nil {
			t.Fatal(err)
		}
		return path
	}
	foreign := filepath.Join(folder, "foreign")
	err = errors.Join(
		os.MkdirAll(foreign+"/sticky", 0o755), os.Chmod(foreign+"/sticky", 0o777|os.ModeSticky),
		os.WriteFile(foreign+"/file", nil, 0o644), os.WriteFile(foreign+"/sticky/file", nil, 0o644),
	)
	if err != nil {
		t.Fatal(err)
	}
	hooked := *o.Hooked
	hooked.Path = share(hooked.Path)
	programs, _ := json.Marshal(operations{&hooked, share(o.Plain)})
	command := exec.Command(share(os.Args[0]), "-test.run=^TestRandomFileOperations$")
	command.Dir, command.Env = folder, append(os.Environ(), builtOperations+"="+string(programs), "TMPDIR="+folder, "FOREIGN="+foreign)
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func (o operations) compare(t *testing.T, setup, runs int) {
	t.Setenv("SETUP", fmt.Sprint(setup))
	folder := makeOriginals(t, t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	t.Chdir(folder)
	defer testenv.Watch(t, folder)()
	m, err := host.Open(model.Info{Name: "operations"}, process.Config{Binary: o.Hooked}, model.Settings{Context: t.Context()})
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	machine, _ := m.NewMachine()
	planner, processes := machine.(model.Planner), map[string]bool{}
	for seed := range uint64(runs) {
		_, outcome, err := planner.Plan(&planned.Plan{Policy: planned.Uniform, Seed: seed, MaxSteps: 100_000})
		if err != nil || outcome.Kind != model.Returned {
			t.Fatalf("run %d: %+v, %v", seed, outcome, err)
		}
		processes[temporaryFolders(t)] = true
		got := strings.Split(strings.TrimSpace(outcome.Value), "\n")
		want := o.runPlain(t, strings.Fields(got[0]))
		for i := range max(len(got), len(want)) {
			if i == len(got) || i == len(want) || got[i] != want[i] {
				t.Fatalf("run %d agrees as far as\n%s\nand then has\n%s\nwhere real files give\n%s",
					seed, strings.Join(got[:i], "\n"), got[i:min(i+1, len(got))], want[i:min(i+1, len(want))])
			}
		}
	}
	if setup%4 == 0 && len(processes) > runs/2 {
		t.Errorf("%d runs took %d processes, so files were seldom put back", runs, len(processes))
	}
}

// temporaryFolders lists those of the processes that are running.
func temporaryFolders(t *testing.T) string {
	folders, err := filepath.Glob(filepath.Join(os.TempDir(), "ravel-tmp-*", "*", "tmp"))
	if err != nil || len(folders) == 0 {
		t.Fatalf("no process has a temporary folder: %v", err)
	}
	return fmt.Sprint(folders)
}

func (o operations) runPlain(t *testing.T, variables []string) []string {
	folder, err := os.MkdirTemp("", "")
	if err != nil {
		t.Fatal(err)
	}
	defer child.RemoveAll(folder)
	command := exec.Command(o.Plain)
	command.Dir = makeOriginals(t, folder)
	command.Env = append(command.Environ(), append(variables, "TMPDIR="+folder)...)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}

// makeOriginals makes the files that the program starts with, and returns their folder.
func makeOriginals(t *testing.T, parent string) string {
	at := func(name string) string { return filepath.Join(parent, "here", name) }
	err := errors.Join(
		os.MkdirAll(at("d/e"), 0o755), os.Mkdir(at("e"), 0o755),
		os.WriteFile(at("a"), []byte("first"), 0o644), os.WriteFile(at("b"), []byte("read-only"), 0o444),
		os.WriteFile(at("d/a"), []byte("second"), 0o600), os.WriteFile(at("d/e/b"), []byte("third"), 0o755),
		os.Link(at("a"), at("h")), os.Link(at("a"), at("d/h")),
		os.Symlink("d", at("l")), os.Symlink(at("d/a"), at("m")), os.Symlink("n", at("d/l")),
	)
	for i, name := range []string{"a", "b", "d/a", "d/e/b", "d/e", "d", "e", "."} {
		err = errors.Join(err, os.Chtimes(at(name), time.Time{}, time.Unix(int64(i+1), 0)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return at(".")
}
