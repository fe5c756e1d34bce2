package child

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
)

// A Folder is a temporary folder that does not outlive ravel. If ravel is killed, a small shell
// that waits for that removes it. If the shell is killed too, the next ravel does.
type Folder struct {
	Path string // absolute, and without symbolic links

	release func()
}

const folderPrefix = "ravel-"

var removeAbandonedOnce sync.Once

// NewFolder makes a folder within the system's temporary folder.
func NewFolder() (*Folder, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err == nil {
		parent, err = filepath.EvalSymlinks(parent)
	}
	if err != nil {
		return nil, err
	}
	removeAbandonedOnce.Do(func() { removeAbandoned(parent) })
	// The name is always as long, so that it can be kept out of the ids of states.
	path := filepath.Join(parent, fmt.Sprintf("%stmp-%016x", folderPrefix, rand.Uint64()))
	if err := os.Mkdir(path, 0o700); err != nil {
		return nil, err
	}
	return &Folder{Path: path, release: sync.OnceFunc(claim(path))}, nil
}

// Remove removes the folder. It may be called more than once.
func (f *Folder) Remove() {
	RemoveAll(f.Path)
	f.release()
}

// RemoveAll removes a temporary folder, even if a program has made parts of it read-only.
// It reports no error, as whatever stays is in the system's temporary folder.
func RemoveAll(path string) {
	if os.RemoveAll(path) == nil {
		return
	}
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(path)
}
