package syscall

import _ "unsafe" // for linkname

// RavelWillChange refuses a change outside the temporary folder. A relative path starts
// from an open folder, or from the working folder if that is negative.
//
//go:linkname RavelWillChange ravel/sched.willChange
func RavelWillChange(at int, path string)
