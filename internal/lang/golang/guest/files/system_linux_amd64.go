package files

import "syscall"

const (
	auditArchitecture = 0xc000003e

	sysFstatat        = syscall.SYS_NEWFSTATAT
	sysOpenByHandleAt = 304
	sysSendmmsg       = 307
	sysRenameat2      = 316
	sysSeccomp        = 317
	sysBPF            = 321
	sysExecveat       = 322
	sysCopyFileRange  = 326
	sysPreadv2        = 327
	sysPwritev2       = 328
	sysStatx          = 332
)

// modernize turns one of the older calls that only amd64 has into the one that does the same everywhere.
func (c *Call) modernize() {
	a, here := c.args, inWorkingFolder
	switch c.number {
	case syscall.SYS_OPEN:
		c.become(syscall.SYS_OPENAT, here, a[0], a[1], a[2])
	case syscall.SYS_CREAT:
		c.become(syscall.SYS_OPENAT, here, a[0], syscall.O_CREAT|syscall.O_WRONLY|syscall.O_TRUNC, a[1])
	case syscall.SYS_STAT:
		c.become(sysFstatat, here, a[0], a[1])
	case syscall.SYS_LSTAT:
		c.become(sysFstatat, here, a[0], a[1], atNoFollow)
	case syscall.SYS_ACCESS:
		c.become(syscall.SYS_FACCESSAT, here, a[0], a[1])
	case syscall.SYS_READLINK:
		c.become(syscall.SYS_READLINKAT, here, a[0], a[1], a[2])
	case syscall.SYS_MKDIR:
		c.become(syscall.SYS_MKDIRAT, here, a[0], a[1])
	case syscall.SYS_MKNOD:
		c.become(syscall.SYS_MKNODAT, here, a[0], a[1], a[2])
	case syscall.SYS_SYMLINK:
		c.become(syscall.SYS_SYMLINKAT, a[0], here, a[1])
	case syscall.SYS_LINK:
		c.become(syscall.SYS_LINKAT, here, a[0], here, a[1])
	case syscall.SYS_RENAME:
		c.become(syscall.SYS_RENAMEAT, here, a[0], here, a[1])
	case syscall.SYS_UNLINK:
		c.become(syscall.SYS_UNLINKAT, here, a[0])
	case syscall.SYS_RMDIR:
		c.become(syscall.SYS_UNLINKAT, here, a[0], atRemoveDir)
	case syscall.SYS_CHMOD:
		c.become(syscall.SYS_FCHMODAT, here, a[0], a[1])
	case syscall.SYS_CHOWN:
		c.become(syscall.SYS_FCHOWNAT, here, a[0], a[1], a[2])
	case syscall.SYS_LCHOWN:
		c.become(syscall.SYS_FCHOWNAT, here, a[0], a[1], a[2], atNoFollow)
	case syscall.SYS_UTIME:
		c.become(syscall.SYS_UTIMENSAT, here, a[0], a[1])
		if given := (*syscall.Utimbuf)(c.pointer(2)); given != nil {
			c.setTimes([2]syscall.Timespec{{Sec: given.Actime}, {Sec: given.Modtime}})
		}
	case syscall.SYS_UTIMES:
		c.become(syscall.SYS_FUTIMESAT, here, a[0], a[1])
		c.modernize()
	case syscall.SYS_FUTIMESAT:
		c.become(syscall.SYS_UTIMENSAT, a[0], a[1], a[2])
		if given := (*[2]syscall.Timeval)(c.pointer(2)); given != nil {
			c.setTimes([2]syscall.Timespec{syscall.NsecToTimespec(given[0].Nano()), syscall.NsecToTimespec(given[1].Nano())})
		}
	case syscall.SYS_DUP2:
		if a[0] != a[1] {
			c.become(syscall.SYS_DUP3, a[0], a[1])
		}
	case syscall.SYS_FORK, syscall.SYS_VFORK:
		c.become(syscall.SYS_EXECVE) // to be refused
	}
}
