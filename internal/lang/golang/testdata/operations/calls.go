package main

import (
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"
)

var (
	closesFolders bool // modes may take away the right to search; then nothing is named from a working or open folder
	open          [3]*os.File
	openRoot      *os.Root
	mapped        []byte
	mappedFile    *os.File
)

type caller struct{ *rand.Rand }

func oneOf[T any](c caller, values ...T) T { return values[c.IntN(len(values))] }

func (c caller) name() string { return oneOf(c, "a", "b", "d", "d", "e", "h", "l", "m", "n") }

// relative returns a path that cannot lead out of the folder that it starts from, as no link leads to one of the roots.
func (c caller) relative() string {
	x, y := c.name(), c.name()
	return oneOf(c, x, x, x, x, x, "d/"+x, "d/"+x, "d/e/"+x, x+"/"+y, x+"/", x+"/../"+y, "./"+x+"//"+y, x+"/.")
}

func (c caller) path() string {
	if closesFolders || c.IntN(2) == 0 {
		return oneOf(c, roots[0], roots[0], roots[1]) + "/" + c.relative()
	}
	return c.relative()
}

func (c caller) mode() fs.FileMode {
	if closesFolders {
		return oneOf[fs.FileMode](c, 0o755, 0o700, 0o555, 0o644, 0o400, 0o200, 0o300)
	}
	return oneOf[fs.FileMode](c, 0o755, 0o700, 0o555, 0o711)
}

func (c caller) flags() int {
	return oneOf(c, os.O_RDONLY, os.O_RDONLY, os.O_WRONLY, os.O_RDWR, os.O_RDWR) |
		oneOf(c, 0, 0, 0, os.O_CREATE, os.O_CREATE|os.O_EXCL, os.O_TRUNC, os.O_APPEND, syscall.O_NOFOLLOW)
}

func (c caller) text() []byte { return []byte(strings.Repeat(c.name(), 1+c.IntN(5))) }

func (c caller) time() time.Time { return time.Unix(int64(c.IntN(1e6)), 0) }

func (c caller) call() string {
	var results []any
	switch kind := c.IntN(10); {
	case kind < 6:
		results = c.byPath(c.path(), c.path())
	case kind < 9:
		results = c.onFile(c.IntN(len(open)))
	case !closesFolders:
		results = c.fromFolder(c.relative(), c.relative())
	}
	return strings.TrimSpace(fmt.Sprintln(results...))
}

func (c caller) byPath(p, q string) []any {
	switch c.IntN(18) {
	case 0:
		return []any{"write", p, os.WriteFile(p, c.text(), c.mode())}
	case 1:
		content, err := os.ReadFile(p)
		return []any{"read", p, content, err}
	case 2:
		return []any{"mkdir", p, os.Mkdir(p, c.mode())}
	case 3:
		return []any{"mkdir all", p, os.MkdirAll(p, 0o755)}
	case 4:
		return []any{"remove", p, os.Remove(p)}
	case 5:
		return []any{"remove all", p, os.RemoveAll(p) == nil} // which entry fails first depends on the order of the listing
	case 6, 7:
		return []any{"rename", p, q, os.Rename(p, q)}
	case 8:
		return []any{"raw rename", p, q, syscall.Rename(p, q)}
	case 9:
		return []any{"link", p, q, os.Link(p, q)}
	case 10:
		return []any{"symlink", p, q, os.Symlink(p, q)}
	case 11:
		return []any{"chmod", p, os.Chmod(p, c.mode())}
	case 12:
		return []any{"chtimes", p, os.Chtimes(p, c.time(), c.time())}
	case 13:
		return []any{"truncate", p, os.Truncate(p, c.Int64N(8))}
	case 14:
		entries, err := os.ReadDir(p)
		return []any{"list", p, entries, err}
	case 15:
		one, _ := os.Stat(p)
		other, _ := os.Stat(q)
		return []any{"stat", p, status(os.Stat(p)), status(os.Lstat(p)), os.SameFile(one, other)}
	case 16:
		return []any{"raw rmdir", p, syscall.Rmdir(p), syscall.Access(q, 2)}
	}
	return []any{"raw unlink", p, syscall.Unlink(p)}
}

func (c caller) onFile(slot int) []any {
	f := open[slot]
	if f == nil || c.IntN(6) == 0 {
		path, flags := c.path(), c.flags()
		var err error
		open[slot], err = os.OpenFile(path, flags, c.mode()) // the one before stays open
		return []any{"open", slot, path, flags, err}
	}
	switch c.IntN(12) {
	case 0, 1:
		n, err := f.Write(c.text())
		return []any{"write to", slot, n, err}
	case 2, 3:
		if info, err := f.Stat(); err == nil && info.IsDir() { // the error depends on the offset, which is the file system's affair
			return []any{"leave a folder unread", slot}
		}
		content := make([]byte, 4)
		n, err := f.Read(content)
		return []any{"read from", slot, content[:n], err}
	case 4:
		_, err := f.Seek(0, io.SeekStart)
		names, listErr := f.Readdirnames(-1)
		slices.Sort(names)
		return []any{"rewind and list", slot, err, names, listErr}
	case 5:
		info, _ := f.Stat()
		byName, _ := os.Stat(f.Name())
		return []any{"stat", slot, status(f.Stat()), os.SameFile(info, byName)}
	case 6:
		return []any{"chmod", slot, f.Chmod(c.mode())}
	case 7:
		return []any{"truncate", slot, f.Truncate(c.Int64N(8)), f.Sync()}
	case 8:
		return []any{"lock", slot, syscall.Flock(int(f.Fd()), oneOf(c, syscall.LOCK_EX, syscall.LOCK_SH, syscall.LOCK_UN)|syscall.LOCK_NB)}
	case 9, 10:
		return c.useMapping(f)
	}
	return []any{"close", slot, f.Close()}
}

var mappingIsWritable bool

func (c caller) useMapping(f *os.File) []any {
	if mapped == nil {
		protection := oneOf(c, syscall.PROT_READ, syscall.PROT_READ|syscall.PROT_WRITE)
		var err error
		mapped, err = syscall.Mmap(int(f.Fd()), 0, 1, protection, syscall.MAP_SHARED)
		mappedFile, mappingIsWritable = f, protection&syscall.PROT_WRITE != 0
		return []any{"map", f.Name(), err}
	}
	info, err := mappedFile.Stat()
	if err != nil || info.Size() == 0 { // a page past the end of the file must not be touched
		return []any{"skip the mapping"}
	}
	before := mapped[0]
	if mappingIsWritable {
		mapped[0]++
	}
	return []any{"use the mapping", before}
}

func (c caller) fromFolder(p, q string) []any {
	if _, err := os.Getwd(); err != nil {
		return []any{"leave a removed folder", os.Chdir(roots[0])}
	}
	switch kind := c.IntN(8); {
	case kind < 2:
		err := os.Chdir(oneOf(c, roots[0], roots[1], "d", "e", p))
		folder, _ := syscall.Getwd()
		return []any{"chdir", err, folder}
	case openRoot == nil || kind == 2:
		var err error
		openRoot, err = os.OpenRoot(oneOf(c, ".", "d", p))
		return []any{"open a root", err}
	case kind == 3:
		return []any{"write in the root", p, openRoot.WriteFile(p, c.text(), 0o644)}
	case kind == 4:
		return []any{"rename in the root", p, q, openRoot.Rename(p, q)}
	case kind == 5:
		return []any{"remove in the root", p, openRoot.Remove(p)}
	case kind == 6:
		return []any{"mkdir in the root", p, openRoot.Mkdir(p, 0o755), openRoot.Chmod(q, c.mode())}
	}
	return []any{"stat in the root", p, status(openRoot.Stat(p))}
}

// status leaves out what differs between two real file systems: the size of a folder, and a time that a clock has set.
func status(info fs.FileInfo, err error) string {
	if err != nil {
		return err.Error()
	}
	stat := info.Sys().(*syscall.Stat_t)
	size, modified := info.Size(), info.ModTime().Unix()
	if !info.Mode().IsRegular() {
		size = 0
	}
	if age := time.Since(info.ModTime()); age.Abs() < time.Hour {
		modified = -1
	}
	return fmt.Sprint(info.Mode(), " ", size, "B ", stat.Nlink, " links, user ", stat.Uid, ", at ", modified)
}
