//go:build unix

package child

import (
	"os"
	"syscall"
)

// killGroup ignores errors, as the process may have just ended.
func killGroup(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
