package sched

import (
	_ "unsafe" // for linkname

	"github.com/ravel/ravel/internal/lang/golang/guest/files"
)

var _ = willChange // package syscall calls it

//go:linkname willChange
func willChange(at int, path string) {
	var refusal files.Refusal
	withFiles(func() { refusal = files.WillChange(at, path) })
	if refusal != "" {
		refuse(refusal)
	}
}
