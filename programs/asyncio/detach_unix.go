//go:build unix && !linux

package asyncio

import "syscall"

// detached keeps the terminal's Ctrl-C from a child. The driver ends by itself with its parent.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
