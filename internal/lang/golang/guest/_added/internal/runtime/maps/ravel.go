package maps

import (
	"internal/abi"
	"ravel/hook"
)

// ravelStart sets the place at which a loop starts, as the scheduler chooses.
//
// A small map is one group of slots, which a loop visits in a circle. Each entry can be the first. The empty slots
// just before that entry can come at the start of the loop or at its end, which matters only if the loop fills one.
// They are put at the end, and the scheduler decides when it comes to that. A small map has no use for dirOffset, so
// that field holds the number of slots that come before them.
func (it *Iter) ravelStart() {
	small, large := it.m.dirLen <= 0, uint64(1)
	if small {
		it.dirOffset, large = abi.MapGroupSlots, 0
	}
	answer := hook.Call(hook.MapOrder, nil, nil, it.m.used, large)
	if answer == 0 {
		return
	}
	start := answer - 1
	if !small {
		it.entryOffset, it.dirOffset = start, start>>32
		if RavelHasAddresses(it.typ.Key) {
			it.ravelList(*it, start)
		}
		return
	}
	var full [abi.MapGroupSlots]uint64
	var count uint64
	for slot := range uint64(abi.MapGroupSlots) {
		if it.group.ctrls().get(uintptr(slot))&ctrlEmpty == 0 {
			full[count] = slot
			count++
		}
	}
	first, last := full[start%count], full[(start+count-1)%count]
	it.entryOffset, it.dirOffset = first, (last-first)%abi.MapGroupSlots+1
}

// ravelEndsEarly reports whether a loop over a small map, which has come to an entry, is to end without it.
func (it *Iter) ravelEndsEarly() bool {
	return it.entryIdx >= it.dirOffset && hook.Call(hook.MapGrown, nil, nil, 0, 0) != 0
}
