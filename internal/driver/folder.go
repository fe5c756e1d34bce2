package driver

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/ravel/ravel/internal/child"
)

// folders gives each process the only folder in which it may write. They all lie in one
// temporary folder, which exists for as long as any of them does.
var folders struct {
	mutex  sync.Mutex
	parent *child.Folder
	made   uint64
	inUse  int
}

// newFolder returns a folder with an empty "tmp" in it, and a function that removes it.
// All such paths have the same length, so a driver can keep them out of its states' ids.
func newFolder() (path string, remove func(), err error) {
	folders.mutex.Lock()
	defer folders.mutex.Unlock()
	if folders.inUse == 0 {
		if folders.parent, err = child.NewFolder(); err != nil {
			return "", nil, err
		}
	}
	folders.inUse++
	folders.made++
	path = filepath.Join(folders.parent.Path, fmt.Sprintf("ravel-tmp-%016x", folders.made))
	if err := os.MkdirAll(filepath.Join(path, "tmp"), 0o700); err != nil {
		releaseParent()
		return "", nil, err
	}
	return path, sync.OnceFunc(func() {
		child.RemoveAll(path)
		folders.mutex.Lock()
		defer folders.mutex.Unlock()
		releaseParent()
	}), nil
}

func releaseParent() {
	folders.inUse--
	if folders.inUse == 0 {
		folders.parent.Remove()
	}
}
