package syscall

import (
	"ravel/hook"
	"unsafe"
)

// RavelIOSync returns the address by which the race detector orders each write to a descriptor before later reads.
func RavelIOSync() unsafe.Pointer { return unsafe.Pointer(&ioSync) }

// Package memio sets these, which send a signal within the program, and read or write a descriptor that is in memory.
var (
	RavelRaise    func(Signal) Errno
	RavelTransfer func(fd int, b []byte, writing bool) (int, Errno)
)

func ravelTransferInMemory(fd int, b []byte, writing bool) (int, error) {
	n, err := RavelTransfer(fd, b, writing)
	return n, errnoErr(err)
}

func ravelRefuseIO(what string) Errno {
	hook.Call(hook.Refuse, unsafe.Pointer(&what), nil, 0, 0)
	return EPERM
}

// ravelKill takes the place of the system call kill.
func ravelKill(pid int, signal Signal) Errno {
	switch {
	case pid != Getpid() || RavelRaise == nil:
		return ravelRefuseIO("sends a signal to another process")
	case signal == 0:
		return 0
	}
	return RavelRaise(signal)
}
