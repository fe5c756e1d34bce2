//go:build unix

package outfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func says(s string, then error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return errors.Join(err, then)
	}
}

func expect(t *testing.T, path, content string, mode os.FileMode, files int) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	info, _ := os.Stat(path)
	all, _ := os.ReadDir(filepath.Dir(path))
	if string(data) != content || info.Mode() != mode || len(all) != files {
		t.Errorf("got %q, mode %v, among %v", data, info.Mode(), all)
	}
}

func TestWrite(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	var w Writer
	path := filepath.Join(t.TempDir(), "a")
	if err := errors.Join(w.Check(path), w.Write(path, says("new", nil))); err != nil {
		t.Fatal(err)
	}
	expect(t, path, "new", 0o640, 1)

	if err := w.Write(path, says("half", io.ErrShortWrite)); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
	expect(t, path, "new", 0o640, 1)

	link := path + "-link"
	if err := errors.Join(os.Chmod(path, 0o604), os.Symlink(path, link), w.Write(link, says("linked", nil))); err != nil {
		t.Fatal(err)
	}
	expect(t, path, "linked", 0o604, 2)
}

func TestPipeIsNotReplaced(t *testing.T) {
	var w Writer
	path := filepath.Join(t.TempDir(), "pipe")
	if err := errors.Join(syscall.Mkfifo(path, 0o600), w.Check(path)); err != nil {
		t.Fatal(err)
	}
	written := make(chan error)
	go func() { written <- w.Write(path, says("through", nil)) }()
	expect(t, path, "through", os.ModeNamedPipe|0o600, 1)
	if err := <-written; err != nil {
		t.Error(err)
	}
}

func TestAbandonLeavesNothing(t *testing.T) {
	var w Writer
	folder := t.TempDir()
	if _, err := w.begin(filepath.Join(folder, "a"), nil); err != nil {
		t.Fatal(err)
	}
	w.Abandon()
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}
