package testenv

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// Copy returns a temporary copy of a folder, with its symbolic links.
func Copy(t testing.TB, folder string) string {
	t.Helper()
	copied := t.TempDir()
	if err := os.CopyFS(copied, os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	return copied
}

// Watch notes what a folder holds. The function that it returns fails the test if a file,
// folder or link has since come, gone, or changed its bytes, mode or target.
func Watch(t testing.TB, folder string) (requireUnchanged func()) {
	t.Helper()
	before := contents(t, folder)
	return func() {
		t.Helper()
		after := contents(t, folder)
		for path, was := range before {
			if is, exists := after[path]; !exists {
				t.Errorf("%s is gone", path)
			} else if is != was {
				t.Errorf("%s was %s, and is %s", path, was, is)
			}
		}
		for path := range after {
			if _, existed := before[path]; !existed {
				t.Errorf("%s is new", path)
			}
		}
	}
}

func contents(t testing.TB, folder string) map[string]string {
	t.Helper()
	all := map[string]string{}
	err := filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		var content string
		if info.Mode()&fs.ModeSymlink != 0 {
			content, err = os.Readlink(path)
		} else if info.Mode().IsRegular() {
			var data []byte
			data, err = os.ReadFile(path)
			content = fmt.Sprintf("%d bytes with the hash %.8x", len(data), sha256.Sum256(data))
		}
		all[path] = info.Mode().String() + " " + content
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}
