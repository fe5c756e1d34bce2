//go:build race

package runtime

import _ "unsafe"

// ravelRaces returns the number of data races so far, or -1 without the race detector.
//
//go:linkname ravelRaces
func ravelRaces() int { return RaceErrors() }

//go:linkname ravelEnter
func ravelEnter(pc uint64) { racefuncenter(uintptr(pc)) }

//go:linkname ravelExit
func ravelExit() { racefuncexit() }
