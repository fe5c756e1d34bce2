package runtime

import (
	"ravel/hook"
	_ "unsafe" // for go:linkname
)

// This file makes the random numbers of tasks repeatable.

// ravelMapSeed is what rand gives to tasks. It seeds the hashes of maps, which must
// be the same each time that a schedule is run.
var ravelMapSeed uint64 = ravelUsualMapSeed

const ravelUsualMapSeed = 0x9e3779b97f4a7c15

//go:linkname ravelSeedMaps
func ravelSeedMaps(change uint64) { ravelMapSeed = ravelUsualMapSeed ^ change }

//go:linkname ravelRandom
func ravelRandom() uint64 { return ravelDraw(0) }

//go:linkname ravelSeed
func ravelSeed() uint64 { return ravelDraw(1) }

func ravelDraw(harmless uint64) uint64 {
	if ravelControls() {
		return ravelCall(hook.Random, nil, nil, harmless, 0)
	}
	return rand()
}

//go:linkname ravelRealRandom
func ravelRealRandom() uint64 {
	defer ravelLeave()()
	return rand() ^ uint64(nanotime())
}
