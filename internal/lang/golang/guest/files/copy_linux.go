package files

import (
	"errors"
	"syscall"
)

// This file makes private copies of originals.

// An identity tells a file from all others.
type identity struct{ device, number uint64 }

func identityOf(stat *syscall.Stat_t) identity { return identity{stat.Dev, stat.Ino} }

// An inode is what the program is told of a private file in place of the truth.
type inode struct {
	identity
	user, group uint32
	extraLinks  int64
	isFolder    bool
	// foreignMode is the mode of a file of another user's, or 0. The copy is ours, and gives its
	// owner the rights that we have to the original.
	foreignMode uint32
	// source is the original, while its content has yet to be copied. That waits until the file is
	// opened, so that a large file is cheap to move or remove.
	source string
}

// makePrivate prepares for a change to an entry. Its folder, and the file if there is one, are private afterwards.
func (l *layer) makePrivate(e *entry) error {
	l.run.changed = true
	if e.private && e.exists {
		l.stampIfUnseen(e.realPath, &e.stat)
	}
	if e.private || e.unnamed {
		return nil
	}
	if within(e.path, "/proc") || within(e.path, "/sys") {
		return changeToKernel(e)
	}
	for end := range len(e.path) + 1 {
		if end < len(e.path) && e.path[end] != '/' {
			continue
		}
		if err := l.copyEntry(e.path[:end]); err != nil {
			return cannotCopy(e.path[:end], err)
		}
	}
	e.realPath, e.private = l.privatePath(e.path), true
	if e.exists {
		return syscall.Lstat(e.realPath, &e.stat)
	}
	return nil
}

func cannotCopy(path string, err error) Refusal {
	return Refusal("changes " + orRoot(path) + ", of which ravel cannot make a private copy (" + err.Error() + ")")
}

// changeToKernel answers a change within /proc or /sys. Tests use them as places where nothing can be made.
func changeToKernel(e *entry) error {
	switch {
	case !e.exists && within(e.path, "/proc"):
		return syscall.ENOENT
	case !e.exists:
		return syscall.EACCES
	}
	return refuseIfAllowed(e, "a setting of the kernel")
}

// refuseIfAllowed refuses a write to something that has no copy, unless the write would fail anyway.
func refuseIfAllowed(e *entry, what string) error {
	if err := syscall.Access(e.realPath, mayWrite); err != nil {
		return err
	}
	return Refusal("writes to " + e.path + ", which is " + what + " and cannot be kept private")
}

// copyEntry makes a name private, in a folder that is.
func (l *layer) copyEntry(path string) error {
	original, private := l.locate(path)
	if private {
		return nil
	}
	var stat syscall.Stat_t
	err := syscall.Lstat(orRoot(original), &stat)
	if path == "" && err == nil {
		return l.copyFile(path, original, &stat)
	}
	folder, name := split(path)
	if err == nil {
		err = unnoticed(l.privatePath(folder), func(parent *syscall.Stat_t) error {
			if stat.Mode&syscall.S_IFMT == syscall.S_IFDIR {
				l.addLinks(parent.Ino, -1) // the kernel now counts this folder's ".."
			}
			return l.copyFile(path, original, &stat)
		})
	} else if errors.Is(err, syscall.ENOENT) {
		err = nil
	}
	l.merged[folder].private[name] = err == nil
	return err
}

// unnoticed makes a change to a private file or folder whatever its mode, and leaves its times as they were.
func unnoticed(path string, change func(*syscall.Stat_t) error) error {
	var stat syscall.Stat_t
	if err := syscall.Lstat(path, &stat); err != nil {
		return err
	}
	if stat.Mode&syscall.S_IRWXU != syscall.S_IRWXU {
		if err := syscall.Chmod(path, stat.Mode|syscall.S_IRWXU); err != nil {
			return err
		}
		defer syscall.Chmod(path, stat.Mode) //nolint:errcheck // the same call has just worked
	}
	if err := change(&stat); err != nil {
		return err
	}
	return setTimes(path, stat.Atim, stat.Mtim)
}

func (l *layer) addLinks(number uint64, more int64) {
	node := l.inodes[number]
	node.extraLinks += more
	l.inodes[number] = node
}

// copyFile copies a file of any kind, but not yet its content or entries.
func (l *layer) copyFile(path, original string, stat *syscall.Stat_t) error {
	realPath := l.privatePath(path)
	if number, copied := l.copied[identityOf(stat)]; copied {
		l.addLinks(number, -1)
		return syscall.Link(l.keptPath(number), realPath)
	}
	node := inode{identity: identityOf(stat), user: stat.Uid, group: stat.Gid}
	var err error
	switch kind := stat.Mode & syscall.S_IFMT; kind {
	case syscall.S_IFDIR:
		node.isFolder = true
		l.merged[path] = merged{original: original, device: stat.Dev, private: map[string]bool{}}
		err = syscall.Mkdir(realPath, syscall.S_IRWXU)
	case syscall.S_IFLNK:
		err = copyLink(original, realPath)
	case syscall.S_IFREG:
		node.source = original
		err = makeHollow(realPath, stat.Size)
	case syscall.S_IFIFO, syscall.S_IFSOCK:
		err = syscall.Mknod(realPath, kind|syscall.S_IRWXU, 0)
	default:
		err = Refusal("it is a device")
	}
	if err != nil {
		return err
	}
	return l.finishCopy(realPath, orRoot(original), stat, node)
}

// finishCopy makes a copy look like its original, and take its place wherever that is open.
func (l *layer) finishCopy(realPath, original string, stat *syscall.Stat_t, node inode) error {
	var own syscall.Stat_t
	if err := syscall.Lstat(realPath, &own); err != nil {
		return err
	}
	mode := stat.Mode
	if l.user != 0 && stat.Uid != l.user {
		node.foreignMode, mode = mode, mode&^syscall.S_IRWXU|rightsTo(original)<<6
	}
	node.extraLinks = int64(stat.Nlink) - int64(own.Nlink)
	if err := l.remember(realPath, own.Ino, node); err != nil {
		return err
	}
	if !node.isFolder && stat.Nlink > 1 {
		l.copied[node.identity] = own.Ino
	}
	if err := l.reopen(node.identity, realPath, &own); err != nil {
		return err
	}
	if mode&syscall.S_IFMT != syscall.S_IFLNK {
		if err := syscall.Chmod(realPath, mode); err != nil {
			return err
		}
	}
	return setTimes(realPath, l.shifted(stat.Atim), l.shifted(stat.Mtim))
}

func rightsTo(path string) (rights uint32) {
	for _, right := range [...]uint32{mayRead, mayWrite, mayExecute} {
		if syscall.Access(path, right) == nil {
			rights |= right
		}
	}
	return rights
}

// remember adds a private file to the inodes.
func (l *layer) remember(realPath string, number uint64, node inode) error {
	if node.isFolder {
		l.inodes[number] = node
		return nil
	}
	node.extraLinks--
	l.inodes[number] = node
	err := syscall.Link(realPath, l.keptPath(number))
	if errors.Is(err, syscall.ENOENT) && syscall.Mkdir(l.kept, syscall.S_IRWXU) == nil {
		err = syscall.Link(realPath, l.keptPath(number))
	}
	return err
}

func (l *layer) keptPath(number uint64) string { return l.kept + "/" + decimal(number) }

// fill gives a copy its content, if it has none yet.
func (l *layer) fill(number uint64) error {
	source := l.inodes[number].source
	if source == "" {
		return nil
	}
	l.run.changed = true
	err := unnoticed(l.keptPath(number), func(*syscall.Stat_t) error { return copyContent(source, l.keptPath(number)) })
	if err != nil {
		return cannotCopy(source, err)
	}
	l.markFilled(number)
	return nil
}

func (l *layer) markFilled(number uint64) {
	if node := l.inodes[number]; node.source != "" {
		node.source = ""
		l.inodes[number] = node
	}
}

func copyLink(from, to string) error {
	target, err := readLink(from)
	if err != nil {
		return err
	}
	return syscall.Symlink(target, to)
}

// makeHollow makes a file that has a size, but takes no space.
func makeHollow(path string, size int64) error {
	fd, err := syscall.Open(path, syscall.O_WRONLY|syscall.O_CREAT|syscall.O_EXCL|syscall.O_CLOEXEC, syscall.S_IRWXU)
	if err != nil {
		return err
	}
	defer closeFile(fd)
	return syscall.Ftruncate(fd, size)
}

// copyContent writes over a file in place, so that its descriptors and mappings stay good.
func copyContent(from, to string) error {
	source, err := syscall.Open(from, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer closeFile(source)
	target, err := syscall.Open(to, syscall.O_WRONLY|syscall.O_CREAT|syscall.O_CLOEXEC, syscall.S_IRWXU)
	if err != nil {
		return err
	}
	defer closeFile(target)
	for size := int64(0); ; {
		n, err := syscall.Sendfile(target, source, nil, 1<<30)
		if err != nil {
			return err
		}
		if n == 0 {
			return syscall.Ftruncate(target, size)
		}
		size += int64(n)
	}
}
