package files

import "syscall"

// This file opens and closes descriptors.

// A descriptor is a file that the program has opened by its path.
type descriptor struct {
	file    identity // the real one
	kind    uint32
	flags   int
	private bool
	fromC   bool

	listed  bool    // it is a folder, and has been read from
	listing listing // what is left to read of that
}

func (l *layer) open(c *Call) (uintptr, error) {
	flags, path := c.integer(2), c.path(1)
	if flags&openPath != 0 {
		flags &= openPath | syscall.O_DIRECTORY | syscall.O_NOFOLLOW | syscall.O_CLOEXEC // the kernel ignores the rest
	}
	e, err := l.resolve(c.integer(0), path, followingOf(flags, path))
	if err == nil {
		err = l.willOpen(&e, flags)
	}
	if err != nil {
		return 0, err
	}
	if e.private {
		c.args[2] |= syscall.O_NOATIME // the kernel would set it by the real clock
	}
	result, err := c.runOn(1, &e)
	if err != nil {
		return 0, err
	}
	fd, isNew := int(result), !e.exists || flags&openTemporary != 0
	if isNew {
		err = syscall.Fstat(fd, &e.stat)
	}
	if e.private && (isNew || flags&syscall.O_TRUNC != 0) {
		l.markFilled(e.stat.Ino)
		l.stampOpen(fd, isNew)
	}
	if !e.exists {
		l.stampFolderOf(&e)
	}
	l.descriptors[fd] = descriptor{
		file: identityOf(&e.stat), kind: e.stat.Mode & syscall.S_IFMT, flags: flags, private: e.private, fromC: c.fromC,
	}
	return result, err
}

func followingOf(flags int, path string) following {
	endsInSlash := path != "" && path[len(path)-1] == '/'
	switch {
	case flags&syscall.O_CREAT != 0 && (flags&syscall.O_EXCL != 0 || endsInSlash):
		return never
	case flags&syscall.O_NOFOLLOW != 0:
		return beforeSlash
	}
	return always
}

// willOpen makes an entry private if opening it may lead to a change.
func (l *layer) willOpen(e *entry, flags int) error {
	creates, writes := flags&syscall.O_CREAT != 0, flags&(syscall.O_ACCMODE|syscall.O_TRUNC) != 0
	switch {
	case creates && e.ending != "" && e.ending != "/.":
		return syscall.EISDIR
	case !e.exists && !creates:
		return syscall.ENOENT
	case !e.exists, flags&openTemporary != 0:
		return l.makePrivate(e)
	case creates && flags&syscall.O_EXCL != 0:
		return syscall.EEXIST
	case e.path == "/dev/tty":
		return syscall.ENXIO // as for any process that has no terminal
	case e.is(syscall.S_IFREG) && writes:
		return l.willWriteTo(e, flags&syscall.O_TRUNC == 0)
	case e.is(syscall.S_IFREG) && e.private:
		return l.fill(e.stat.Ino)
	case !writes || e.private || e.unnamed:
		return nil
	case e.is(syscall.S_IFIFO):
		return refuseIfAllowed(e, "a pipe to another process")
	case e.is(syscall.S_IFBLK), e.is(syscall.S_IFCHR) && !keepsNothing(e.stat.Rdev):
		return refuseIfAllowed(e, "a device")
	}
	return nil // a folder, link or socket cannot be opened for writing
}

// keepsNothing reports whether a device is null, zero, full, random or urandom.
func keepsNothing(device uint64) bool {
	const memory = 1 << 8 // their major number
	switch device - memory {
	case 3, 5, 7, 8, 9:
		return true
	}
	return false
}

// reopen makes the descriptors and mappings of an original stand for its copy.
func (l *layer) reopen(original identity, realPath string, copied *syscall.Stat_t) error {
	for fd, d := range l.descriptors {
		if d.file != original || d.kind == syscall.S_IFLNK || d.kind == syscall.S_IFIFO {
			continue
		}
		if err := l.fill(copied.Ino); err != nil {
			return err
		}
		if err := replace(fd, realPath, d.flags&^(syscall.O_CREAT|syscall.O_EXCL)); err != nil {
			return err
		}
		d.file, d.private = identityOf(copied), true
		l.forget(fd)
		l.descriptors[fd] = d
	}
	return l.remap(original, realPath, copied)
}

// replace opens a path under a descriptor that is in use, and at its offset.
func replace(fd int, path string, flags int) error {
	other, err := syscall.Open(path, flags|syscall.O_NOATIME, 0)
	if err != nil {
		return err
	}
	defer closeFile(other)
	if offset, err := syscall.Seek(fd, 0, 1); err == nil && flags&syscall.O_DIRECTORY == 0 {
		_, _ = syscall.Seek(other, offset, 0) // only a folder may refuse, and its offset is not used
	}
	return syscall.Dup3(other, fd, flags&syscall.O_CLOEXEC)
}

// forget is called as a descriptor stops standing for its file.
func (l *layer) forget(fd int) {
	delete(l.descriptors, fd)
	l.releases++
	if l.baseline != nil {
		_, inherited := l.baseline.spares[fd]
		l.run.replaced = l.run.replaced || inherited
	}
}

func (l *layer) close(c *Call) (uintptr, error) {
	l.forget(c.integer(0))
	return c.run()
}

func (l *layer) duplicate(c *Call) (uintptr, error) {
	d, known := l.descriptors[c.integer(0)]
	result, err := c.run()
	if err != nil {
		return 0, err
	}
	if l.forget(int(result)); known {
		l.descriptors[int(result)] = d
	}
	return result, nil
}
