package syscall

import "ravel/hook"

// ravelInMemory reports whether a system call is about sockets, signals or a descriptor that is in memory.
//
//go:nosplit
//go:norace
func ravelInMemory(trap, first uintptr) bool {
	return hook.InMemory(first) || trap == SYS_KILL || trap == SYS_SOCKET || trap == SYS_SOCKETPAIR
}

// ravelMemoryCall takes the place of such a call. It must not use an argument that is
// a pointer, as the stack may have moved.
func ravelMemoryCall(trap, first, second uintptr) (r1, r2 uintptr, err Errno) {
	switch trap {
	case SYS_KILL:
		err = ravelKill(int(first), Signal(second))
	case SYS_SOCKET, SYS_SOCKETPAIR:
		err = ravelRefuseIO("opens a socket of the operating system")
	case SYS_SETSOCKOPT, SYS_GETSOCKOPT, SYS_FCHMOD:
	case SYS_IOCTL:
		err = ENOTTY
	case SYS_LSEEK, SYS_PREAD64, SYS_PWRITE64:
		err = ESPIPE
	case SYS_FSYNC, SYS_FTRUNCATE:
		err = EINVAL
	default:
		if trap != SYS_FCNTL || second == F_DUPFD || second == F_DUPFD_CLOEXEC {
			err = ravelRefuseIO("makes a system call on the descriptor of a socket or pipe")
		}
	}
	if err != 0 {
		r1 = ^uintptr(0)
	}
	return r1, 0, err
}
