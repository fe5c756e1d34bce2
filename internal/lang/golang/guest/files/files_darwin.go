package files

import (
	"syscall"
	"unsafe"
)

var the struct {
	temporary string
	changed   bool // the temporary folder has been, since Freeze or Reset
	inherited bool // initialisation has left something in it
}

// Start begins to keep files private.
func Start(config Config) { the.temporary = config.Folder + "/" + Temporary }

// Freeze records the files as they are.
func Freeze() { the.changed, the.inherited = false, !isEmpty(the.temporary) }

// Reset reports whether the files are as they were at Freeze.
func Reset() bool {
	changed := the.changed
	the.changed = false
	return !changed || !the.inherited && isEmpty(the.temporary)
}

// Releases is always 0, as no lock is waited for here.
func Releases() uint64 { return 0 }

func isEmpty(folder string) bool {
	fd, err := syscall.Open(folder, syscall.O_RDONLY, 0)
	if err != nil {
		return false
	}
	defer syscall.Close(fd) //nolint:errcheck // it was only read
	records := make([]byte, 8192)
	n, err := syscall.ReadDirent(fd, records)
	_, count, _ := syscall.ParseDirent(records[:max(n, 0)], 1, nil)
	return err == nil && count == 0
}

// WillChange returns the refusal of a change outside the temporary folder, or "". If the path is relative, it is so
// to the open folder at, or to the working folder if at is negative.
func WillChange(at int, path string) Refusal {
	if path == "" || path == "/dev/null" {
		return ""
	}
	if path[0] != '/' && at >= 0 {
		path = pathOf(at) + "/" + path
	} else if path[0] != '/' {
		path = "./" + path
	}
	folder, _ := split(path)
	fd, err := syscall.Open(folder+"/", syscall.O_RDONLY, 0)
	if err != nil {
		return "" // the change will fail for the same reason
	}
	defer syscall.Close(fd) //nolint:errcheck // it was only read
	if !within(pathOf(fd), the.temporary) && path != the.temporary {
		return Refusal("changes " + path + ", and on macOS only the temporary folder is private")
	}
	the.changed = true
	return ""
}

func pathOf(fd int) string {
	var path [1024]byte
	_, _, _ = syscall.Syscall(syscall.SYS_FCNTL, uintptr(fd), syscall.F_GETPATH, uintptr(unsafe.Pointer(&path))) // "" is within nothing
	n := 0
	for path[n] != 0 {
		n++
	}
	return string(path[:n])
}
