package runtime

// This file is the runtime's side of ravel's scheduler: it starts and ends tasks,
// and hands their operations over.
//
// A program under ravel has one P. A goroutine whose ravel field is set is a task:
// it runs only while the scheduler's own goroutine, the controller, waits for it.

import (
	"internal/runtime/sys"
	"internal/stringslite"
	"ravel/hook"
	"unsafe"
)

var (
	ravelController *g
	ravelTime       int64    // what the clock shows to goroutines that are no tasks
	ravelSync       int64    // its address orders one run after another, for the race detector
	ravelUnwritten  bool     // cleared by each write that the race detector sees
	ravelDoomed     bool     // the next task that returns from the scheduler is to end there
	ravelMeeting    guintptr // the task that is to block on a channel until its partner comes
	ravelCallback   bool     // C code has called into Go
	ravelFirst      *g       // the main goroutine

	// ravelFatal is a variable so that the compiler does not hold it to the rules for fatal's callers.
	ravelFatal func(string)
)

//go:linkname ravelHandle ravel/sched.handle
func ravelHandle(op hook.Op, p, q unsafe.Pointer, n, m uint64, fp unsafe.Pointer, wrote bool) uint64

//go:linkname ravelControl ravel/sched.control
func ravelControl(main unsafe.Pointer)

//go:linkname ravelWatch ravel/sched.watch
func ravelWatch()

// ravelStart makes the main goroutine a task, before any package is initialised.
func ravelStart() {
	if hook.Real {
		ravelStartReal()
		return
	}
	ravelFirst = getg()
	ravelFatal = func(s string) { ravelSay(hook.Panic, "fatal error: "+s) }
	ravelController = (*g)(ravelNewTask(func() { ravelControl(unsafe.Pointer(ravelFirst)) }, nil))
	watcher := (*g)(ravelNewTask(func() { ravelWatch() }, nil))
	ravelController.ravel, watcher.ravel, ravelFirst.ravel = false, false, true
	systemstack(func() { ready(watcher, 0, false) })
	ravelSwitch(unsafe.Pointer(ravelController))
}

// ravelMain is called in place of a main function. It returns only in a test binary.
func ravelMain(main func()) {
	f := new(func())
	*f = main
	ravelCall(hook.Serve, unsafe.Pointer(f), nil, 0, 0)
}

func ravelControls() bool {
	gp := getg()
	return gp.ravel && gp.m.locks == 0
}

// ravelCall runs the scheduler's code on a task's stack. The race detector takes
// that code for the controller's, and does not see its accesses.
//
//go:linkname ravelCall
//go:noinline
func ravelCall(op hook.Op, p, q unsafe.Pointer, n, m uint64) uint64 {
	if !ravelControls() {
		if hook.Real {
			ravelCallReal(op, p)
		}
		return 0
	}
	gp := getg()
	if op == hook.Serve || op == hook.Return {
		ravelRelease(unsafe.Pointer(gp))
	}
	own := gp.racectx
	gp.ravel, gp.racectx, gp.ravelContext = false, ravelController.racectx, own
	answer := ravelHandle(op, p, q, n, m, unsafe.Pointer(getfp()), !ravelUnwritten)
	gp.racectx, gp.ravelContext = own, 0
	ravelWipeAfterCall()
	ravelStopHere()
	if ravelDoomed {
		ravelDoomed = false
		ravelRelease(unsafe.Pointer(gp))
		systemstack(func() { ready(ravelController, 0, false) })
		goexit1()
	}
	gp.ravel, ravelUnwritten = true, raceenabled
	return answer
}

func ravelSay(op hook.Op, text string) {
	if ravelControls() {
		said := new(string)
		*said = text
		ravelCall(op, unsafe.Pointer(said), nil, 0, 0)
	}
}

func ravelFlag(b bool) uint64 { return uint64(bool2int(b)) }

// ravelLeave lets a task do the runtime's own work. The result undoes it.
func ravelLeave() func() {
	if gp := getg(); gp.ravel {
		gp.ravel = false
		return ravelComeBack
	}
	return func() {}
}

func ravelComeBack() { getg().ravel = true }

func ravelInRuntime(pc uintptr) bool {
	return stringslite.HasPrefix(funcname(findfunc(pc)), "runtime.")
}

// Gosched yields the processor.
//
//go:noinline
func Gosched() {
	if ravelControls() && !ravelInRuntime(sys.GetCallerPC()) {
		ravelCall(hook.Yield, nil, nil, 0, 0)
		return
	}
	ravelGosched()
}

// ravelGo starts a task for a go statement, unless the statement is the runtime's own.
func ravelGo(fn *funcval, pc uintptr) bool {
	if !ravelControls() || fn == nil || ravelInRuntime(pc) {
		return false
	}
	ravelCall(hook.Birth, nil, nil, 0, 0)
	ravelCall(hook.Go, unsafe.Pointer(ravelNewG(fn, pc)), unsafe.Pointer(fn), 0, 0)
	return true
}

func ravelNewG(fn *funcval, pc uintptr) (newg *g) {
	gp := getg()
	systemstack(func() { newg = newproc1(fn, gp, pc, true, waitReasonChanReceive) })
	newg.ravel = true
	ravelWipeNewStack(newg)
	return newg
}

// ravelNewTask makes a parked task, which comes after whatever was released at an address.
//
//go:linkname ravelNewTask
func ravelNewTask(f func(), after unsafe.Pointer) unsafe.Pointer {
	newg := ravelNewG(*(**funcval)(unsafe.Pointer(&f)), sys.GetCallerPC())
	if raceenabled && after != nil {
		raceacquireg(newg, after)
	}
	return unsafe.Pointer(newg)
}

// ravelReturn is called as a goroutine ends.
func ravelReturn() {
	if gp := getg(); gp.ravel {
		ravelCall(hook.End, nil, nil, 0, 0)
		ravelCall(hook.Return, nil, nil, 0, 0)
		gp.ravel = false
		systemstack(func() { ready(ravelController, 0, false) })
	}
}

//go:linkname ravelSelf
func ravelSelf() unsafe.Pointer { return unsafe.Pointer(getg()) }

// ravelKill ends a task that waits in the scheduler, without running its deferred calls.
//
//go:linkname ravelKill
func ravelKill(task unsafe.Pointer, started bool) {
	gp := (*g)(task)
	if started {
		ravelDoomed = true
	} else {
		// The goroutine has yet to enter its function, so it can be given another.
		nothing := func() {}
		gp.sched.pc = (*(**funcval)(unsafe.Pointer(&nothing))).fn
	}
	ravelSwitch(task)
}

// ravelPanic reports a panic that nothing has recovered.
func ravelPanic(p *_panic) {
	for p.link != nil && p.link.repanicked {
		p = p.link // only the first has had its value put into words
	}
	if gp := getg(); gp.ravel {
		gp.writebuf = make([]byte, 0, 2048)
		print("panic: ")
		printpanicval(p.arg)
		text := string(gp.writebuf)
		gp.writebuf = nil
		ravelSay(hook.Panic, text)
	}
}

//go:linkname ravelTransfer
func ravelTransfer(fd int32, b []byte, writing bool) int {
	for {
		var n int32
		if size := int32(min(len(b), 1<<20)); writing {
			n = write1(uintptr(fd), unsafe.Pointer(&b[0]), size)
		} else {
			n = read(fd, unsafe.Pointer(&b[0]), size)
		}
		if n != -_EINTR {
			return int(n)
		}
	}
}

//go:linkname ravelSleep
func ravelSleep(ns int64) (now int64) {
	timeSleep(ns)
	return nanotime()
}

//go:linkname ravelQuit
func ravelQuit() { exit(0) }
