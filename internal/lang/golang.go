package lang

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// isGo reports whether a name, without its test, is a Go file, a folder with Go files,
// a pattern such as ./... or an import path.
func isGo(path string) bool {
	if hasExtension(path, ".go") || strings.HasSuffix(path, "...") {
		return true
	}
	entries, err := os.ReadDir(path)
	if err == nil {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return hasExtension(e.Name(), ".go") })
	}
	first, _, nested := strings.Cut(path, "/")
	_, missing := os.Stat(first)
	return nested && first != "" && missing != nil && filepath.Ext(path) == ""
}
