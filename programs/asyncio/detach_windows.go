package asyncio

import "syscall"

// detached keeps the console's Ctrl-C from a child. The driver ends by itself with its parent.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
