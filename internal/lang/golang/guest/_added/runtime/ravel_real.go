package runtime

// This file is the runtime's side of a real run; see hook.Real.

import (
	"ravel/hook"
	"unsafe"
)

//go:linkname ravelPrepareReal ravel/sched.prepareRealRun
func ravelPrepareReal()

//go:linkname ravelRefuseReal ravel/sched.refuseRealRun
func ravelRefuseReal(what string)

// ravelFindReal sets hook.Real, and returns it. It is called before the runtime has read the environment.
func ravelFindReal() bool {
	for i := argc + 1; argv_index(argv, i) != nil; i++ {
		variable := argv_index(argv, i)
		if unsafe.String(variable, findnull(variable)) == hook.RealVariable {
			hook.Real = true
		}
	}
	return hook.Real
}

// ravelStartReal takes the place of starting the scheduler.
func ravelStartReal() {
	forcePreemptNS = 10 * 1000 * 1000 // Go's own
	ravelPrepareReal()
}

// ravelCallReal does the operations that end a run. The others need a scheduler, and do nothing.
func ravelCallReal(op hook.Op, p unsafe.Pointer) {
	switch op {
	case hook.Refuse:
		ravelRefuseReal(*(*string)(p))
	case hook.Panic:
		print("fatal error: ", *(*string)(p), "\n")
		exit(2)
	}
}
