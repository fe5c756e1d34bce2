package runtime

import (
	"internal/abi"
	"internal/runtime/sys"
	"ravel/hook"
	"unsafe"
)

// This file lets the scheduler control timers and the clock.

// ravelNewTimer makes a timer that the runtime never starts. Under ravel the time
// package's monotonic clock stands at 1, so a deadline is a duration plus 1.
func ravelNewTimer(when, period int64, f func(any, uintptr, int64), arg any, c *hchan) *timeTimer {
	t := new(timeTimer)
	t.timer.init(f, arg)
	if t.init = true; c != nil {
		t.isChan, c.timer = true, &t.timer
	}
	ravelArm(t)
	ravelCall(hook.NewTimer, unsafe.Pointer(t), efaceOf(&t.arg).data, uint64(when-1), uint64(period))
	return t
}

func ravelArm(t *timeTimer) {
	if raceenabled {
		racereleasemerge(unsafe.Pointer(t))
	}
}

// ravelTimerKind says whether a timer sends on a channel, and whether stopping it
// takes back a value that was not received, as it does from Go 1.23 on.
//
//go:linkname ravelTimerKind
func ravelTimerKind(p unsafe.Pointer) (sends, drains bool) {
	t := (*timeTimer)(p)
	return efaceOf(&t.arg)._type.Kind() == abi.Chan, t.isChan
}

//go:linkname ravelDrain
func ravelDrain(c unsafe.Pointer) bool { return timerchandrain((*hchan)(c)) }

// ravelFire makes a timer send the given time on its channel.
//
//go:linkname ravelFire
func ravelFire(p unsafe.Pointer, now int64) {
	t, gp := (*timeTimer)(p), getg()
	own := gp.racectx
	if ravelTime = now; raceenabled {
		gp.racectx = racegostart(sys.GetCallerPC())
		raceacquire(p)
	}
	t.f(t.arg, 0, 0)
	if raceenabled {
		racectxend(gp.racectx)
		gp.racectx = own
	}
}

func ravelNow() (sec int64, nsec int32, mono int64) {
	now := ravelTime
	if ravelControls() {
		now = int64(ravelCall(hook.Now, nil, nil, 0, 0))
	}
	// A bubble's times lie before the origin. So they get no monotonic reading, as in stock Go.
	return now / 1e9, int32(now % 1e9), max(now-ravelOrigin, 0)
}

// ravelOrigin is the time from which monotonic readings count.
var ravelOrigin int64

//go:linkname ravelStartClock
func ravelStartClock(start int64) { ravelOrigin = start - 1 }
