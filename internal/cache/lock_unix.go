//go:build unix

package cache

import (
	"errors"
	"os"
	"syscall"
)

func lockShared(file *os.File) { lock(file, syscall.LOCK_SH) }
func lockAlone(file *os.File)  { lock(file, syscall.LOCK_EX) }

// lock does nothing on a file system without locks, where tryLockAlone always succeeds.
func lock(file *os.File, how int) {
	for errors.Is(syscall.Flock(int(file.Fd()), how), syscall.EINTR) {
		continue
	}
}

func tryLockAlone(file *os.File) bool {
	return !errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// isPrivate reports whether a path is a folder that only this user can change. Programs are run from it.
func isPrivate(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && info.Mode().Perm()&0o077 == 0 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid()
}
