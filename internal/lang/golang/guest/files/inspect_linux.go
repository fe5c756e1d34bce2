package files

import "syscall"

// This file has the calls that look at a file by its path.

// named finds the file that most calls are about, and returns the argument that is its path. A call on
// a descriptor is turned into one on a path, which can lead to a copy where the descriptor cannot.
func (l *layer) named(c *Call) (e entry, argument int, err error) {
	a, flags := c.args, new(uintptr)
	switch c.number {
	case syscall.SYS_FCHMOD:
		c.become(syscall.SYS_FCHMODAT, a[0], 0, a[1])
	case syscall.SYS_FCHOWN:
		c.become(syscall.SYS_FCHOWNAT, a[0], 0, a[1], a[2])
	case syscall.SYS_FCHDIR:
		c.number = syscall.SYS_CHDIR
		return l.behind(c.integer(0), 0)
	case syscall.SYS_FSETXATTR:
		c.number = syscall.SYS_SETXATTR
		return l.behind(c.integer(0), 0)
	case syscall.SYS_FREMOVEXATTR:
		c.number = syscall.SYS_REMOVEXATTR
		return l.behind(c.integer(0), 0)
	case syscall.SYS_LGETXATTR, syscall.SYS_LLISTXATTR, syscall.SYS_LSETXATTR, syscall.SYS_LREMOVEXATTR:
		e, err = l.resolve(workingFolder, c.path(0), beforeSlash)
		return e, 0, err
	case syscall.SYS_GETXATTR, syscall.SYS_LISTXATTR, syscall.SYS_SETXATTR, syscall.SYS_REMOVEXATTR,
		syscall.SYS_STATFS, syscall.SYS_CHDIR, syscall.SYS_TRUNCATE:
		e, err = l.resolve(workingFolder, c.path(0), always)
		return e, 0, err
	case sysStatx:
		flags = &c.args[2]
	case sysFstatat, sysFaccessat2, sysFchmodat2, syscall.SYS_UTIMENSAT:
		flags = &c.args[3]
	case syscall.SYS_FCHOWNAT:
		flags = &c.args[4]
	}
	path, follow := c.path(1), always
	if c.pointer(1) == nil || path == "" && *flags&atEmptyPath != 0 {
		*flags &^= atNoFollow
		return l.behind(c.integer(0), 1)
	}
	if *flags&atNoFollow != 0 {
		follow = beforeSlash
	}
	e, err = l.resolve(c.integer(0), path, follow)
	return e, 1, err
}

// behind finds the file of a descriptor. It hands on the number of an argument.
func (l *layer) behind(fd, argument int) (entry, int, error) {
	path := descriptorPath(fd)
	if fd == workingFolder {
		path = "."
	} else if _, err := control(fd, syscall.F_GETFD, 0); err != nil {
		return entry{}, 0, err
	}
	e, err := l.resolve(workingFolder, path, always)
	return e, argument, err
}

func (l *layer) inspect(c *Call) (uintptr, error) {
	e, argument, err := l.named(c)
	if err != nil {
		return 0, err
	}
	if c.number == syscall.SYS_STATFS {
		if m, isMerged := l.merged[e.path]; isMerged {
			e.realPath = m.original
		}
	}
	return c.runOn(argument, &e)
}

func (l *layer) stat(c *Call) (uintptr, error) {
	e, argument, err := l.named(c)
	if err == nil {
		_, err = c.runOn(argument, &e)
	}
	if err == nil && !e.unnamed {
		l.disguise((*syscall.Stat_t)(c.pointer(2)), e.private)
	}
	return 0, err
}

func (l *layer) statDescriptor(c *Call) (uintptr, error) {
	_, err := c.run()
	if d, known := l.descriptors[c.integer(0)]; known && err == nil {
		l.disguise((*syscall.Stat_t)(c.pointer(1)), d.private)
	}
	return 0, err
}

// extendedStat is the start of the kernel's struct statx.
type extendedStat struct {
	_                                 [16]byte
	links, user, group                uint32
	mode                              uint16
	number                            uint64
	_                                 [24]byte
	accessed, born, changed, modified syscall.Timespec // their padding is zero
	_                                 [8]byte
	deviceMajor, deviceMinor          uint32
}

func (l *layer) statx(c *Call) (uintptr, error) {
	e, argument, err := l.named(c)
	if err == nil {
		_, err = c.runOn(argument, &e)
	}
	if err != nil || e.unnamed {
		return 0, err
	}
	x, s := (*extendedStat)(c.pointer(4)), &e.stat
	l.disguise(s, e.private)
	x.links, x.user, x.group, x.mode, x.number = uint32(s.Nlink), s.Uid, s.Gid, uint16(s.Mode), s.Ino //nolint:unconvert // on amd64
	x.accessed, x.born, x.changed, x.modified = s.Atim, s.Mtim, s.Ctim, s.Mtim
	x.deviceMajor, x.deviceMinor = uint32(s.Dev>>8&0xfff), uint32(s.Dev&0xff|s.Dev>>12&0xffffff00)
	return 0, nil
}

// disguise turns a file's real status into the one that the program is to see.
func (l *layer) disguise(stat *syscall.Stat_t, private bool) {
	if !private {
		stat.Atim, stat.Mtim, stat.Ctim = l.shifted(stat.Atim), l.shifted(stat.Mtim), l.shifted(stat.Ctim)
		return
	}
	if l.Now != nil {
		if hasUnseenWrite(stat) {
			stat.Mtim = l.now()
		}
		stat.Ctim = stat.Mtim
	}
	node, known := l.inodes[stat.Ino]
	if !known {
		return
	}
	stat.Dev, stat.Ino, stat.Uid, stat.Gid = node.device, node.number, node.user, node.group
	add(&stat.Nlink, node.extraLinks)
	if node.foreignMode != 0 {
		stat.Mode = node.foreignMode
	}
}

// add is for the count of links, whose type depends on the processor.
func add[T uint32 | uint64](to *T, more int64) { *to += T(more) }

func (l *layer) readLink(c *Call) (uintptr, error) {
	path := c.path(1)
	if path == "" {
		return 0, Pass
	}
	e, err := l.resolve(c.integer(0), path, beforeSlash)
	if err != nil {
		return 0, err
	}
	if !within(e.path, "/proc") {
		return c.runOn(1, &e)
	}
	target, err := readLink(e.forKernel())
	if err == nil && target[0] == '/' {
		target = orRoot(l.seenAs(target))
	}
	return uintptr(copy(c.buffer(2), target)), err
}

func (l *layer) tellWorkingFolder(c *Call) (uintptr, error) {
	path := orRoot(l.workingFolder) + "\x00"
	switch {
	case l.workingIsGone:
		return 0, syscall.ENOENT
	case len(path) > len(c.buffer(0)):
		return 0, syscall.ERANGE
	}
	return uintptr(copy(c.buffer(0), path)), nil
}

func (l *layer) changeWorkingFolder(c *Call) (uintptr, error) {
	e, argument, err := l.named(c)
	if err == nil {
		_, err = c.runOn(argument, &e)
	}
	if err == nil {
		l.workingFolder, l.workingIsGone = e.path, e.stat.Nlink == 0
	}
	return 0, err
}

// watch has inotify watch the copy of a file, which is where changes will be.
func (l *layer) watch(c *Call) (uintptr, error) {
	e, err := l.resolve(workingFolder, c.path(1), always)
	if err == nil && (e.is(syscall.S_IFDIR) || e.is(syscall.S_IFREG)) {
		err = l.makePrivate(&e)
	}
	if err != nil {
		return 0, err
	}
	return c.runOn(1, &e)
}
