//go:build unix && !linux

package child

import "syscall"

// Only Linux can kill a child with its parent. Elsewhere the child must end when its input does.
func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
