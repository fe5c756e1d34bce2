package annotate

import (
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/secret"
	"github.com/ravel/ravel/internal/table"
)

// maxSourceSize is the largest file that is taken for source code.
const maxSourceSize = 4 << 20

// A sourceFinder is a machine whose steps name files by less than a path from the current folder.
type sourceFinder interface{ SourcePath(name string) string }

// readSources returns the text of each line at which a step ends, if its file can be read
// and the line is more than closing brackets.
func readSources(t *table.Table, machine model.Machine) map[string]string {
	files, source := map[string][]string{}, map[string]string{}
	add := func(step *model.Step) {
		colon := strings.LastIndex(step.Where, ":")
		if colon < 0 {
			return
		}
		path := step.Where[:colon]
		if finder, ok := machine.(sourceFinder); ok {
			path = finder.SourcePath(path)
		}
		lines, read := files[path]
		if !read {
			lines = readLines(path)
			files[path] = lines
		}
		n, err := strconv.Atoi(step.Where[colon+1:])
		if err == nil && 1 <= n && n <= len(lines) && strings.ContainsFunc(lines[n-1], unicode.IsLetter) {
			source[step.Where] = secret.Mask(strings.TrimSpace(lines[n-1]))
		}
	}
	for i := range t.Steps {
		add(&t.Steps[i])
	}
	for _, step := range t.Details.Steps {
		add(step)
	}
	return source
}

func readLines(path string) []string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSourceSize {
		return nil
	}
	content, _ := os.ReadFile(path) // without it, the page just has no source text
	return strings.Split(strings.TrimPrefix(string(content), "\uFEFF"), "\n")
}
