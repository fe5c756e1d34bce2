package files

import "syscall"

// A handler does one kind of system call.
type handler struct {
	do           func(*layer, *Call) (uintptr, error)
	access       Access
	onDescriptor bool // the access is only to a file that the layer has opened
	descriptor   int  // which argument that is
	goOnly       bool // C code makes the call without the layer, as it is frequent and can do no harm
}

// EachHandled visits the numbers of the calls that may concern the layer. The others can go straight to the kernel.
func EachHandled(visit func(number uintptr)) {
	for number := range uintptr(lastSystemCall + 1) {
		if handlerOfAny(number).do != nil {
			visit(number)
		}
	}
}

// handlerOfAny is handlerOf for a call that may be one of the older ones.
func handlerOfAny(number uintptr) handler {
	c := Call{number: number, args: [6]uintptr{0: 1}} // with no times to convert, and descriptors that differ
	c.modernize()
	return handlerOf(c.number)
}

func handlerOf(number uintptr) handler {
	if h := pathHandler(number); h.do != nil {
		return h
	}
	if h := descriptorHandler(number); h.do != nil {
		return h
	}
	return outsideHandler(number)
}

func pathHandler(number uintptr) handler {
	switch number {
	case syscall.SYS_OPENAT:
		return handler{do: (*layer).open, access: Writes}
	case sysFstatat:
		return handler{do: (*layer).stat, access: Reads}
	case sysStatx:
		return handler{do: (*layer).statx, access: Reads}
	case syscall.SYS_READLINKAT:
		return handler{do: (*layer).readLink, access: Reads}
	case syscall.SYS_FACCESSAT, sysFaccessat2, syscall.SYS_STATFS,
		syscall.SYS_GETXATTR, syscall.SYS_LGETXATTR, syscall.SYS_LISTXATTR, syscall.SYS_LLISTXATTR:
		return handler{do: (*layer).inspect, access: Reads}
	case syscall.SYS_GETCWD:
		return handler{do: (*layer).tellWorkingFolder, access: Reads}
	case syscall.SYS_CHDIR, syscall.SYS_FCHDIR:
		return handler{do: (*layer).changeWorkingFolder, access: Writes}
	case syscall.SYS_MKDIRAT, syscall.SYS_MKNODAT, syscall.SYS_SYMLINKAT:
		return handler{do: (*layer).create, access: Writes}
	case syscall.SYS_LINKAT:
		return handler{do: (*layer).link, access: Writes}
	case syscall.SYS_UNLINKAT:
		return handler{do: (*layer).remove, access: Writes}
	case syscall.SYS_RENAMEAT, sysRenameat2:
		return handler{do: (*layer).rename, access: Writes}
	case syscall.SYS_TRUNCATE:
		return handler{do: (*layer).truncate, access: Writes}
	case syscall.SYS_FCHMODAT, sysFchmodat2, syscall.SYS_FCHMOD, syscall.SYS_FCHOWNAT, syscall.SYS_FCHOWN, syscall.SYS_UTIMENSAT,
		syscall.SYS_SETXATTR, syscall.SYS_LSETXATTR, syscall.SYS_FSETXATTR,
		syscall.SYS_REMOVEXATTR, syscall.SYS_LREMOVEXATTR, syscall.SYS_FREMOVEXATTR:
		return handler{do: (*layer).setAttribute, access: Writes}
	case syscall.SYS_INOTIFY_ADD_WATCH:
		return handler{do: (*layer).watch, access: Reads}
	}
	return handler{}
}

func descriptorHandler(number uintptr) handler {
	h := handler{access: Writes, onDescriptor: true, goOnly: true}
	switch number {
	case syscall.SYS_CLOSE:
		h.do, h.goOnly = (*layer).close, false
	case syscall.SYS_FSTAT:
		h.do, h.access, h.goOnly = (*layer).statDescriptor, Reads, false
	case syscall.SYS_GETDENTS64:
		h.do, h.goOnly = (*layer).readFolder, false
	case syscall.SYS_FLOCK:
		h.do, h.goOnly = (*layer).lockWhole, false
	case syscall.SYS_IOCTL:
		h.do, h.access, h.goOnly = (*layer).controlDevice, None, false
	case syscall.SYS_FCNTL:
		h.do = (*layer).control
	case syscall.SYS_DUP, syscall.SYS_DUP3:
		h.do, h.access = (*layer).duplicate, None
	case syscall.SYS_READ, syscall.SYS_READV:
		h.do = pass // it moves the offset
	case syscall.SYS_PREAD64, syscall.SYS_PREADV, sysPreadv2:
		h.do, h.access = pass, Reads
	case syscall.SYS_LSEEK:
		h.do = (*layer).seek
	case syscall.SYS_WRITE, syscall.SYS_WRITEV, syscall.SYS_PWRITE64, syscall.SYS_PWRITEV, sysPwritev2,
		syscall.SYS_FTRUNCATE, syscall.SYS_FALLOCATE, syscall.SYS_SENDFILE:
		h.do = (*layer).write
	case sysCopyFileRange, syscall.SYS_SPLICE:
		h.do, h.descriptor = (*layer).write, 2
	case syscall.SYS_FSYNC, syscall.SYS_FDATASYNC:
		h.do, h.access = (*layer).sync, None
	case syscall.SYS_MMAP:
		h.do, h.access, h.descriptor = (*layer).addMapping, Reads, 4
	case syscall.SYS_MUNMAP, syscall.SYS_MREMAP, syscall.SYS_MPROTECT:
		h.do, h.access = (*layer).changeMapping, None
	}
	return h
}

func pass(*layer, *Call) (uintptr, error) { return 0, Pass }
