//go:build unix

package wasmcache

import (
	"os"
	"syscall"
)

const variable = "TMPDIR"

// private reports whether no one else can have put machine code in a folder.
func private(folder os.FileInfo) bool {
	return folder.Mode().Perm() == 0o700 && int(folder.Sys().(*syscall.Stat_t).Uid) == os.Getuid()
}
