// Package outfile writes files whole or not at all.
package outfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// A Writer writes one file at a time, first as a draft beside its place.
type Writer struct {
	mu        sync.Mutex
	abandoned bool
	draft     *os.File

	// Stream times the opening of a pipe or device, and each write to it.
	Stream Stopwatch
}

// Check returns the error that Write would meet in opening path. It changes nothing.
func (w *Writer) Check(path string) error {
	target, old, err := inspect(path)
	if err != nil || isStream(old) {
		return err
	}
	defer w.discard()
	_, err = w.begin(target, old)
	return err
}

// Write replaces the file at path with what content writes, unless that fails.
// A symbolic link is followed, and the old file's permissions are kept.
func (w *Writer) Write(path string, content func(io.Writer) error) error {
	target, old, err := inspect(path)
	if err != nil {
		return err
	}
	if isStream(old) {
		w.Stream.start()
		stream, err := os.OpenFile(path, os.O_WRONLY, 0)
		w.Stream.stop()
		if err != nil {
			return err
		}
		defer stream.Close()
		return fill(w.Stream.Timing(stream), content)
	}
	defer w.discard()
	draft, err := w.begin(target, old)
	if err != nil {
		return err
	}
	if err := fill(draft, content); err != nil {
		return err
	}
	if err := errors.Join(draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), target)
}

// Abandon may be called during Write. It removes the draft, and no later call makes another.
func (w *Writer) Abandon() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.abandoned = true
	w.remove()
}

// inspect returns the path that a write lands on, and what is there now, if anything.
func inspect(path string) (string, fs.FileInfo, error) {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return path, nil, nil
	case err != nil:
		return "", nil, err
	case old.IsDir():
		return "", nil, errors.New("it is a folder")
	case isStream(old):
		return path, old, nil
	}
	// Renaming would replace even a file that is protected from writing.
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return "", nil, err
	}
	file.Close()
	target, err := filepath.EvalSymlinks(path)
	return target, old, err
}

// IsStream reports whether a path is a pipe or a device.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && isStream(info)
}

// isStream tells a pipe or a device, which must be written to and not replaced.
func isStream(info fs.FileInfo) bool { return info != nil && !info.Mode().IsRegular() }

func (w *Writer) begin(target string, old fs.FileInfo) (*os.File, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.abandoned {
		return nil, fs.ErrClosed
	}
	// Unlike os.CreateTemp, this leaves the permissions to the umask.
	folder, _ := filepath.Split(target)
	draft, err := os.OpenFile(folder+".ravel-"+rand.Text()+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	w.draft = draft
	if old != nil {
		err = draft.Chmod(old.Mode().Perm())
	}
	return draft, err
}

func (w *Writer) discard() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.remove()
}

// remove ignores errors, as a draft that was finished is already closed and gone.
func (w *Writer) remove() {
	if w.draft != nil {
		w.draft.Close()
		os.Remove(w.draft.Name())
		w.draft = nil
	}
}

func fill(file io.Writer, content func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(file, 1<<16)
	if err := content(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}
