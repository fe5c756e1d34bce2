//go:build !linux && !darwin

package files

// No program is run on these systems. The functions are here so that the scheduler compiles.

// Start does nothing.
func Start(Config) {}

// Freeze does nothing.
func Freeze() {}

// Reset does nothing.
func Reset() bool { return false }

// Releases is always 0.
func Releases() uint64 { return 0 }
