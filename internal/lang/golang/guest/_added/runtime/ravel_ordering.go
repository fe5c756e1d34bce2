package runtime

import (
	"internal/abi"
	"unsafe"
)

// This file tells the race detector of orders and accesses on a task's behalf.

func ravelContextOf(task unsafe.Pointer) uintptr {
	if gp := (*g)(task); gp.ravelContext != 0 {
		return gp.ravelContext
	}
	return (*g)(task).racectx
}

// ravelRelease puts all that a task has done before the next ravelAcquire, for the race detector.
//
//go:linkname ravelRelease
func ravelRelease(task unsafe.Pointer) {
	if raceenabled {
		gp := getg()
		own := gp.racectx
		gp.racectx = ravelContextOf(task)
		racereleasemerge(unsafe.Pointer(&ravelSync))
		gp.racectx = own
	}
}

//go:linkname ravelAcquire
func ravelAcquire(task unsafe.Pointer) {
	if raceenabled {
		raceacquirectx(ravelContextOf(task), unsafe.Pointer(&ravelSync))
	}
}

// ravelTouch shows the race detector an access that a task makes in the call that returns to pc.
//
//go:linkname ravelTouch
func ravelTouch(task, p unsafe.Pointer, size, pc uintptr, write bool) {
	if raceenabled {
		gp := getg()
		own, here := gp.racectx, abi.FuncPCABIInternal(ravelTouch)
		if gp.racectx, gp.ravel = ravelContextOf(task), true; write {
			racewriterangepc(p, size, pc, here)
		} else {
			racereadrangepc(p, size, pc, here)
		}
		gp.racectx, gp.ravel = own, false
	}
}

// ravelForget makes the race detector forget some memory. It reports only one race at an address.
//
//go:linkname ravelForget
func ravelForget(p unsafe.Pointer, size uintptr) {
	if raceenabled {
		racemalloc(p, size)
	}
}
