package files

import "syscall"

// This file has the calls that would leave something behind other than a file. They are refused,
// so nothing that a test or TestMain sets up is left without its teardown.

func outsideHandler(number uintptr) handler {
	switch number {
	case syscall.SYS_EXECVE, sysExecveat:
		return handler{do: refuseSubprocess}
	case syscall.SYS_CLONE, sysClone3:
		return handler{do: refuseSubprocess, goOnly: true} // C code starts its threads with these
	case syscall.SYS_KILL, sysPidfdSendSignal:
		return handler{do: signal}
	case syscall.SYS_CONNECT, syscall.SYS_BIND, syscall.SYS_LISTEN, syscall.SYS_SENDTO, syscall.SYS_SENDMSG, sysSendmmsg:
		return handler{do: useSocket}
	case syscall.SYS_SHMGET, syscall.SYS_SHMAT, syscall.SYS_SHMCTL, syscall.SYS_SEMGET, syscall.SYS_SEMOP, syscall.SYS_SEMCTL,
		syscall.SYS_MSGGET, syscall.SYS_MSGSND, syscall.SYS_MSGRCV, syscall.SYS_MSGCTL, syscall.SYS_MQ_OPEN, syscall.SYS_MQ_UNLINK:
		return handler{do: func(*layer, *Call) (uintptr, error) {
			return 0, Refusal("uses a queue, semaphore or memory that the system shares between processes")
		}}
	case syscall.SYS_MOUNT, syscall.SYS_UMOUNT2, syscall.SYS_CHROOT, syscall.SYS_PIVOT_ROOT, syscall.SYS_SWAPON, syscall.SYS_SWAPOFF,
		sysOpenTree, sysMoveMount, sysFsopen, sysFspick, sysMountSetattr, sysOpenByHandleAt, syscall.SYS_ACCT, syscall.SYS_QUOTACTL,
		syscall.SYS_SETHOSTNAME, syscall.SYS_SETDOMAINNAME, syscall.SYS_SETTIMEOFDAY, syscall.SYS_CLOCK_SETTIME, syscall.SYS_REBOOT,
		syscall.SYS_INIT_MODULE, syscall.SYS_DELETE_MODULE, syscall.SYS_ADD_KEY, syscall.SYS_KEYCTL, syscall.SYS_PTRACE, sysBPF:
		return handler{do: func(_ *layer, c *Call) (uintptr, error) {
			return 0, Refusal("changes the system itself (system call " + decimal(uint64(c.number)) + ")")
		}}
	case sysOpenat2, sysIOUringSetup, sysCloseRange, sysSetxattrat, sysGetxattrat, sysListxattrat, sysRemovexattrat, sysFileSetattr:
		// Older kernels lack these, so programs have another way.
		return handler{do: func(*layer, *Call) (uintptr, error) { return 0, syscall.ENOSYS }}
	}
	return handler{}
}

// StartsSubprocess is the refusal of a new process.
const StartsSubprocess Refusal = "starts a subprocess"

func refuseSubprocess(*layer, *Call) (uintptr, error) { return 0, StartsSubprocess }

func signal(_ *layer, c *Call) (uintptr, error) {
	onlyAsks := c.integer(1) == 0
	if onlyAsks || c.number == syscall.SYS_KILL && c.integer(0) == syscall.Getpid() {
		return 0, Pass
	}
	return 0, Refusal("sends a signal to another process")
}

// useSocket lets a program use a pair of sockets that it has made, ask the kernel about the network, and see
// whether an address can be bound, all of which package net does.
func useSocket(_ *layer, c *Call) (uintptr, error) {
	const refusal Refusal = "uses a socket of the operating system"
	family, err := syscall.GetsockoptInt(c.integer(0), syscall.SOL_SOCKET, syscall.SO_DOMAIN)
	switch {
	case err != nil:
		return 0, err
	case family == syscall.AF_NETLINK, c.number == syscall.SYS_BIND && family != syscall.AF_UNIX:
		return 0, Pass
	case c.number == syscall.SYS_SENDTO && c.pointer(4) == nil:
		return 0, Pass
	case c.number == syscall.SYS_SENDMSG && (*syscall.Msghdr)(c.pointer(1)).Name == nil:
		return 0, Pass
	case c.number == syscall.SYS_CONNECT && family == syscall.AF_UNIX && c.fromC:
		if c.args[1] += 2; isNameService(c.path(1)) { // the path comes after the family
			return 0, syscall.ENOENT
		}
	}
	return 0, refusal
}

// isNameService reports whether a socket is one that the C library tries before it reads /etc/passwd and the like.
func isNameService(path string) bool {
	return within(path, "/var/run/nscd") || within(path, "/run/systemd/userdb") || within(path, "/var/lib/sss")
}
