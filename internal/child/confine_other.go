//go:build !linux && !darwin

package child

import "os/exec"

// confine does nothing, as this system has no way to confine a process that any user may take.
func confine(*exec.Cmd, string) error { return nil }
