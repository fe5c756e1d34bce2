package files

import "syscall"

const (
	auditArchitecture = 0xc00000b7

	sysFstatat        = syscall.SYS_FSTATAT
	sysOpenByHandleAt = syscall.SYS_OPEN_BY_HANDLE_AT
	sysSendmmsg       = syscall.SYS_SENDMMSG
	sysRenameat2      = syscall.SYS_RENAMEAT2
	sysSeccomp        = syscall.SYS_SECCOMP
	sysBPF            = syscall.SYS_BPF
	sysExecveat       = syscall.SYS_EXECVEAT
	sysCopyFileRange  = 285
	sysPreadv2        = 286
	sysPwritev2       = 287
	sysStatx          = 291
)

// modernize has nothing to do, as arm64 has none of the older calls.
func (*Call) modernize() {}
