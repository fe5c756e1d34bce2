package cache

import "os"

// No program is run from the cache on Windows, so nothing needs a lock.
func lockShared(*os.File)        {}
func lockAlone(*os.File)         {}
func tryLockAlone(*os.File) bool { return true }

// isPrivate only asks that the folder exists, as each user has a temporary folder of their own.
func isPrivate(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
