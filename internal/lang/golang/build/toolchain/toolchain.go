// Package toolchain finds the go command that a folder uses, and runs it.
package toolchain

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/cache"
	"github.com/ravel/ravel/internal/child"
	"github.com/ravel/ravel/internal/lang/golang/overlay"
	"github.com/ravel/ravel/internal/secret"
)

// A Toolchain is a release of Go, as it is set up for one folder.
type Toolchain struct {
	Root    string   // its GOROOT, under a name whose files can be overlaid
	Version string   // "go1.26.8"
	Release string   // "go1.26"
	Race    bool     // it can build the race detector
	Cache   string   // the folder for what ravel builds
	Flags   []string // those of GOFLAGS

	command, dir string
	workFile     string
	env          []string
}

// Find asks the go command which toolchain a folder uses. It refuses one that ravel has no hooks for.
func Find(ctx context.Context, dir string) (*Toolchain, error) {
	command, err := exec.LookPath("go")
	if err != nil {
		return nil, errors.New("Go programs need the go command, and there is none on the PATH") //nolint:staticcheck // a name
	}
	t := &Toolchain{command: command, dir: dir}
	output, err := t.Run(ctx, "env", "-json", "GOROOT", "GOVERSION", "GOMODCACHE", "GOOS", "GOARCH", "CGO_ENABLED", "CC", "GOWORK", "GOFLAGS")
	if err != nil {
		return nil, err
	}
	var env map[string]string
	if err := json.Unmarshal(output, &env); err != nil {
		return nil, fmt.Errorf("go env: %w", err)
	}
	t.Root, t.Version, t.workFile = env["GOROOT"], env["GOVERSION"], env["GOWORK"]
	t.Flags = splitFlags(env["GOFLAGS"])
	t.Release = version.Lang(strings.Fields(t.Version + " none")[0])
	if err := t.supported(env["GOOS"], env["GOARCH"]); err != nil {
		return nil, err
	}
	_, noCompiler := exec.LookPath(strings.Fields(env["CC"] + " cc")[0])
	t.Race = runtime.GOOS == "darwin" || env["CGO_ENABLED"] == "1" && noCompiler == nil
	if t.Cache, err = cache.Folder("go"); err != nil {
		return nil, err
	}
	if modules := env["GOMODCACHE"]; modules != "" && strings.HasPrefix(t.Root, modules+string(filepath.Separator)) {
		err = t.link()
	}
	return t, err
}

var flagWord = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(\S+)`)

// splitFlags cuts GOFLAGS into words as go does: a word may be in quotes as a whole.
func splitFlags(flags string) (words []string) {
	for _, match := range flagWord.FindAllStringSubmatch(flags, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	return words
}

// Locate returns the absolute path that go takes a path for. After a symbolic link, ".." leads
// back the way that the shell came, and not to the parent of the link's target.
func Locate(path string) string {
	whole, _ := filepath.Abs(path) // without a working folder, nothing is found either way
	return whole
}

// Own returns the folder of the user's own code: that of the workspace if the module is within one, and else the module's.
func (t *Toolchain) Own(module string) string {
	if workspace := filepath.Dir(t.workFile); strings.HasPrefix(module, workspace+string(filepath.Separator)) {
		return workspace
	}
	return module
}

func (t *Toolchain) supported(system, processor string) error {
	switch releases := overlay.Releases(); {
	case !slices.Contains(releases, t.Release):
		return fmt.Errorf("ravel works with %s, and this module uses %s; set GOTOOLCHAIN=%s.0 to use that release",
			strings.Join(releases, " and "), t.Version, releases[0])
	case system != runtime.GOOS || processor != runtime.GOARCH:
		return fmt.Errorf("go is set to build for %s/%s, which ravel cannot run here; unset GOOS and GOARCH", system, processor)
	case system != "linux" && system != "darwin" || processor != "amd64" && processor != "arm64":
		return fmt.Errorf("ravel explores Go programs on Linux and macOS, on amd64 and arm64, and not on %s/%s", system, processor)
	}
	return nil
}

// link gives a toolchain that GOTOOLCHAIN fetched another name, as go refuses to
// overlay a file in the module cache.
func (t *Toolchain) link() error {
	name := filepath.Join(t.Cache, "root-"+Digest(t.Root))
	if err := os.Symlink(t.Root, name); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	t.Root, t.command, t.env = name, filepath.Join(name, "bin", "go"), []string{"GOROOT=" + name, "GOTOOLCHAIN=local"}
	return nil
}

// Run runs the go command and returns its output. An error is in go's own words.
func (t *Toolchain) Run(ctx context.Context, args ...string) ([]byte, error) {
	var output, stderr bytes.Buffer
	command := exec.Command(t.command, args...)
	command.Dir, command.Stdout, command.Stderr = Locate(t.dir), &output, &stderr
	command.Env = append(command.Environ(), t.env...)
	process, err := child.Start(ctx, command)
	if err != nil {
		return nil, err
	}
	switch <-process.Ended(); {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("the build was stopped: %w", context.Cause(ctx))
	case !command.ProcessState.Success():
		return nil, &Error{secret.Mask(strings.TrimSpace(stderr.String()))}
	}
	return output.Bytes(), nil
}

var startsWithFile = regexp.MustCompile(`^\S+\.\w+:\d+`)

// FromHere rewrites a line of the compiler's, so that its path is from the current folder, and not from where go ran.
func (t *Toolchain) FromHere(line string) string {
	path := startsWithFile.FindString(line)
	if path == "" || filepath.IsAbs(path) {
		return line
	}
	return filepath.Join(t.dir, path) + line[len(path):]
}

// An Error is what the go command said as it failed.
type Error struct{ Output string }

func (e *Error) Error() string { return e.Output }
