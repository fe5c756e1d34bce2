package asyncio

import "syscall"

// detached keeps the terminal's Ctrl-C from a child, and has it killed with its parent.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
