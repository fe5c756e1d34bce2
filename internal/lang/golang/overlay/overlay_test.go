package overlay

import (
	"go/build"
	"go/version"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestEditsFitAndKeepLineNumbers(t *testing.T) {
	root, release := build.Default.GOROOT, version.Lang(runtime.Version())
	files, err := Files(root, release)
	if err != nil {
		t.Fatal(err)
	}
	for name := range edits(release) {
		original, err := os.ReadFile(filepath.Join(root, "src", name))
		if err != nil {
			t.Fatal(err)
		}
		before, after := strings.Split(string(original), "\n"), strings.Split(files[name], "\n")
		if last := len(before) - 2; strings.HasSuffix(name, ".go") && len(before[last]) == 1 && after[last] != before[last] {
			t.Errorf("the lines of %s have moved", name)
		}
	}
}

func TestAnEditThatDoesNotFitIsAnError(t *testing.T) {
	const source = "package p\n\nfunc (m *Mutex) Lock() {\n\tx++\n\tx++\n}\n"
	for name, e := range map[string]edit{"function": enter("Mutex.Unlock", ""), "absent": replace("y++", ""), "twice": before("x++", "")} {
		if _, err := e(source); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
