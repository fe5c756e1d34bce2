package cmd

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/ravel/ravel/internal/text"
)

// binaryName returns the name that help and errors use.
func binaryName() string { return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") }

// builtByGoRun matches the paths at which "go run" keeps a binary.
var builtByGoRun = regexp.MustCompile(`/go-build\d+/b\d+/exe/|/[0-9a-f]+-d/`)

// invocation returns the words that call this binary again, ready to paste.
func invocation() string {
	called := os.Args[0]
	if onPath, err := exec.LookPath(binaryName()); err == nil && onPath == called {
		return text.ShellWord(binaryName())
	}
	if info, ok := debug.ReadBuildInfo(); ok && builtByGoRun.MatchString(filepath.ToSlash(called)) {
		if info.Path == "command-line-arguments" {
			return "go run ."
		}
		return "go run " + text.ShellWord(info.Path)
	}
	return text.ShellWord(called)
}
