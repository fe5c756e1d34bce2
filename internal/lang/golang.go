package lang

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/lang/golang/build"
	"github.com/ravel/ravel/internal/lang/golang/build/toolchain"
)

// isGo reports whether a name, without its test, is a Go file, a folder with Go files,
// a pattern such as ./... or work, or an import path.
func isGo(path string) bool {
	if hasExtension(path, ".go") || build.IsWildcard(path) || isInModule(path) {
		return true
	}
	if path == "" {
		return false
	}
	entries, err := os.ReadDir(toolchain.Locate(path))
	if err == nil {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return hasExtension(e.Name(), ".go") })
	}
	first, _, nested := strings.Cut(path, "/")
	_, missing := os.Stat(first)
	return nested && first != "" && missing != nil && filepath.Ext(path) == ""
}

var moduleLine = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

// isInModule reports whether a path is the import path of the module around the current folder, or of a package in it.
func isInModule(path string) bool {
	folder, _ := os.Getwd()
	for {
		content, err := os.ReadFile(filepath.Join(folder, "go.mod"))
		if err == nil {
			module := moduleLine.FindSubmatch(content)
			return module != nil && strings.HasPrefix(path+"/", string(module[1])+"/")
		}
		if folder == filepath.Dir(folder) {
			return false
		}
		folder = filepath.Dir(folder)
	}
}
