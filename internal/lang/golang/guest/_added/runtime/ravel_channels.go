package runtime

import (
	"ravel/hook"
	"unsafe"
)

// This file lets the scheduler decide when and how an operation on a channel completes.

// ravelMeet lets one task block on a channel and another wake it. The first stays
// parked, so that the two never run at once; the scheduler resumes it.
//
//go:linkname ravelMeet
func ravelMeet(first unsafe.Pointer) {
	ravelMeeting.set((*g)(first))
	ravelSwitch(first)
}

// ravelBlocked is called as a goroutine parks on a channel.
func ravelBlocked(gp *g) {
	if gp == ravelMeeting.ptr() {
		ready(ravelController, 0, false)
	}
}

// ravelHolds reports whether a goroutine that is being woken is to stay parked.
func ravelHolds(gp *g) bool {
	if gp != ravelMeeting.ptr() {
		return false
	}
	ravelMeeting = 0
	return true
}

// ravelSelect leaves a select only the case that the scheduler chooses. It reports
// whether there is one.
func ravelSelect(first *scase, sends, receives int, block bool) bool {
	cases := unsafe.Slice(first, sends+receives)
	for _, k := range cases[sends:] {
		ravelWipeDestination(k.c, k.elem)
	}
	chosen := ravelCall(hook.Select, noescape(unsafe.Pointer(first)), nil, uint64(sends)<<32|uint64(receives), ravelFlag(block))
	for i := range cases {
		if uint64(i) != chosen {
			cases[i].c = nil
		}
	}
	return chosen != hook.Default
}

//go:linkname ravelCase
func ravelCase(first unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Pointer(unsafe.Slice((*scase)(first), i+1)[i].c)
}

//go:linkname ravelChannel
func ravelChannel(p unsafe.Pointer) (length, capacity int, closed bool) {
	c := (*hchan)(p)
	return int(c.qcount), int(c.dataqsiz), c.closed != 0
}
