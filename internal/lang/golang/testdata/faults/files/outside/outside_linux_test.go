// Package outside does what cannot be kept private. Each call would be harmless, or fail, if it were not refused.
package outside

import (
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func TestDevice(t *testing.T) { unix.Mknod("null", unix.S_IFCHR|0o600, int(unix.Mkdev(1, 3))) }

func TestSharedMemory(t *testing.T) { unix.SysvShmGet(unix.IPC_PRIVATE, 0, 0) }

func TestForkExec(t *testing.T) {
	syscall.ForkExec("/bin/sh", []string{"sh", "-c", "touch touched"}, nil)
}
