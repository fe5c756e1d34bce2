package golang_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"syscall"
	"testing"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/lang/golang"
	"github.com/ravel/ravel/internal/testenv"
)

func TestACheckLeavesNoFileAndNoProcess(t *testing.T) {
	testenv.Go(t)
	files := func() map[string]int64 {
		changed := map[string]int64{}
		err := filepath.WalkDir("testdata/cases", func(path string, _ fs.DirEntry, _ error) error {
			info, err := os.Stat(path)
			if err == nil {
				changed[path] = info.ModTime().UnixNano()
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		return changed
	}
	before := files()
	verdictOf(t, golang.Program{Package: "testdata/cases/overdraft", Test: "TestBuggy"}, explore.Options{Workers: 2})
	if after := files(); !reflect.DeepEqual(before, after) {
		t.Errorf("the module was changed from %v to %v", before, after)
	}
	if pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil); !errors.Is(err, syscall.ECHILD) {
		t.Errorf("a child process is left: %d, %v", pid, err)
	}
}
