// Package cache keeps what ravel has built, in a folder of bounded size that several ravels may use at once.
package cache

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

const (
	// MaxSize is how many bytes [Trim] leaves in a folder, unless more are in use.
	MaxSize = 256_000_000
	// keptFor is how long an entry that is not used is kept.
	keptFor = 3 * 24 * time.Hour
	// draftPrefix starts the name of a folder in which an entry is being made or removed.
	draftPrefix = "unfinished-"
)

// roots returns where the cache may be: in the user's cache folder, or else where go test puts its binaries.
func roots() (home, temporary string) {
	if folder, err := os.UserCacheDir(); err == nil {
		home = filepath.Join(folder, "ravel")
	}
	return home, filepath.Join(cmp.Or(os.Getenv("GOTMPDIR"), os.TempDir()), fmt.Sprint("ravel-builds-", os.Getuid()))
}

// Folder returns a folder of the cache that can be written.
func Folder(name string) (string, error) {
	home, temporary := roots()
	if folder := filepath.Join(home, name); home != "" && prepare(folder) == nil {
		return folder, nil
	}
	_ = os.Mkdir(temporary, 0o700) // it may exist
	if !isPrivate(temporary) {
		return "", fmt.Errorf("neither the cache folder nor %s can be used; set XDG_CACHE_HOME or TMPDIR", temporary)
	}
	folder := filepath.Join(temporary, name)
	return folder, prepare(folder)
}

func prepare(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	trial, err := os.MkdirTemp(folder, draftPrefix)
	if err == nil {
		_ = os.Remove(trial) // a later Trim gets another chance
	}
	return err
}

// An Entry is a file or folder of the cache that no ravel removes until it is released, or garbage collected.
type Entry struct{ lock *os.File }

// Release may be called more than once.
func (e Entry) Release() { _ = e.lock.Close() }

// Use returns the entry at a path. If there is none, write makes it elsewhere, so that it appears whole.
func Use(path string, write func(path string) error) (Entry, error) {
	if entry, err := hold(path); err == nil {
		return entry, nil
	}
	folder, err := os.MkdirTemp(filepath.Dir(path), draftPrefix)
	if err != nil {
		return Entry{}, err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // a later Trim gets another chance
	draft, err := hold(folder)
	if err != nil {
		return Entry{}, err
	}
	defer draft.Release()
	made := filepath.Join(folder, "made")
	if err := write(made); err != nil {
		return Entry{}, err
	}
	entry, err := hold(made)
	if err != nil {
		return Entry{}, err
	}
	return publish(entry, made, path)
}

// publish moves a new entry to its path, unless another ravel was quicker. That one's entry
// must not be replaced, as its lock would be lost, so only one ravel at a time does this.
func publish(entry Entry, made, path string) (Entry, error) {
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return Entry{}, err
	}
	defer folder.Close()
	lockAlone(folder)
	if other, err := hold(path); err == nil {
		entry.Release()
		return other, nil
	}
	return entry, os.Rename(made, path)
}

// hold locks an entry that exists, and marks it as used.
func hold(path string) (Entry, error) {
	file, err := os.Open(path)
	if err != nil {
		return Entry{}, err
	}
	lockShared(file)
	if !isAt(file, path) { // it was removed before the lock was taken
		_ = file.Close()
		return Entry{}, fs.ErrNotExist
	}
	now := time.Now()
	_ = os.Chtimes(path, now, now) // at worst it is removed sooner
	return Entry{file}, nil
}

func isAt(file *os.File, path string) bool {
	opened, err1 := file.Stat()
	named, err2 := os.Stat(path)
	return err1 == nil && err2 == nil && os.SameFile(opened, named)
}

// Trim removes the entries that were used longest ago, until the rest fit in a size.
func Trim(folder string, size int64) {
	var kept int64
	for _, e := range entries(folder) {
		isDraft := strings.HasPrefix(filepath.Base(e.path), draftPrefix)
		isOld := time.Since(e.used) > keptFor || isDraft && time.Since(e.used) > time.Minute
		if isOld || !isDraft && kept+e.size > size {
			if removed, _ := remove(e.path); removed { // tidying is never worth an error
				continue
			}
		}
		kept += e.size
	}
}

// Clean removes every entry that is not in use. It returns how many bytes that freed, and how many are left.
func Clean() (freed, left int64, err error) {
	home, temporary := roots()
	for _, root := range []string{home, temporary} {
		if root == "" || root == temporary && !isPrivate(root) {
			continue
		}
		for _, folder := range entries(root) {
			for _, e := range entries(folder.path) {
				removed, failure := remove(e.path)
				if err = errors.Join(err, failure); removed {
					freed += e.size
				} else {
					left += e.size
				}
			}
		}
	}
	return freed, left, err
}

type listed struct {
	path string
	size int64
	used time.Time
}

// entries lists a folder, the last used first. It leaves out links, which are names for toolchains.
func entries(folder string) (all []listed) {
	found, _ := os.ReadDir(folder)
	for _, entry := range found {
		info, err := entry.Info()
		if err != nil || info.Mode()&fs.ModeSymlink != 0 {
			continue
		}
		e := listed{path: filepath.Join(folder, entry.Name()), used: info.ModTime()}
		_ = filepath.Walk(e.path, func(_ string, part fs.FileInfo, err error) error {
			if err == nil && !part.IsDir() {
				e.size += part.Size()
			}
			return nil
		})
		all = append(all, e)
	}
	slices.SortFunc(all, func(a, b listed) int { return b.used.Compare(a.used) })
	return all
}

// remove removes an entry unless it is in use. It moves it away first, so that nobody finds half a folder.
func remove(path string) (removed bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist), nil
	}
	defer file.Close()
	if !tryLockAlone(file) || !isAt(file, path) {
		return false, nil
	}
	if runtime.GOOS == "windows" { // where an open file cannot be moved
		_ = file.Close()
	}
	away := filepath.Join(filepath.Dir(path), draftPrefix+rand.Text())
	if err := os.Rename(path, away); err != nil {
		return false, err
	}
	return true, os.RemoveAll(away)
}
