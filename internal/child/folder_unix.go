//go:build unix

package child

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// claimedMark is a file that is put in a folder once that is locked. A folder that has the mark
// and no lock was abandoned. One without the mark is being made, or is not ravel's at all.
const claimedMark = ".claimed"

// removeAtEndOfInput tries twice, since ravel's other children may be writing their last bytes.
const removeAtEndOfInput = `read -r _; rm -rf "$0" || { sleep 1; find "$0" -type d -exec chmod u+rwx {} \; ; rm -rf "$0"; }`

// claim marks a folder as in use, and arranges for its removal should ravel die. The result undoes both.
// Each of the two is a spare for the other, so a failure of either is passed over.
func claim(path string) (release func()) {
	locked, ok := lock(path)
	if ok {
		_ = os.WriteFile(filepath.Join(path, claimedMark), nil, 0o600)
	}
	shell := exec.Command("/bin/sh", "-c", removeAtEndOfInput, path)
	shell.Dir, shell.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	input, err := shell.StdinPipe()
	if err == nil {
		err = shell.Start()
	}
	return func() {
		if err == nil {
			_ = shell.Process.Kill()
			_ = shell.Wait()
			_ = input.Close()
		}
		_ = locked.Close()
	}
}

// lock opens a folder, and reports whether it got the lock on it. The lock lasts until the file is closed.
func lock(path string) (*os.File, bool) {
	folder, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	return folder, err == nil && syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}

// removeAbandoned removes the folders that this user's earlier ravels have left.
func removeAbandoned(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), folderPrefix) {
			continue
		}
		path := filepath.Join(parent, entry.Name())
		var mark syscall.Stat_t
		if syscall.Lstat(filepath.Join(path, claimedMark), &mark) != nil || int(mark.Uid) != os.Geteuid() {
			continue
		}
		folder, abandoned := lock(path)
		if abandoned {
			RemoveAll(path)
		}
		_ = folder.Close()
	}
}
