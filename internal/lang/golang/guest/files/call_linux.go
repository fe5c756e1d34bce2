package files

import (
	"runtime"
	"syscall"
	"unsafe"
)

// A Call is a system call. Its arguments may point into the caller's stack, which must not move while it lasts.
type Call struct {
	number uintptr
	args   [6]uintptr
	fromC  bool

	// What the arguments that were replaced point to.
	paths [6][]byte
	times *[2]syscall.Timespec
}

// NewCall returns a call that Go code makes.
func NewCall(number uintptr, args [6]uintptr) *Call {
	c := &Call{number: number, args: args}
	c.modernize()
	return c
}

// Access says what a call does to the files, and to the offsets of their descriptors.
type Access uint8

// The accesses.
const (
	None Access = iota
	Reads
	Writes
)

// Access returns what the call does that another goroutine could notice.
func (c *Call) Access() Access {
	h := handlerOf(c.number)
	switch {
	case h.onDescriptor && !Closes(c.integer(h.descriptor)):
		return None
	case c.number == syscall.SYS_OPENAT && c.args[2]&(syscall.O_ACCMODE|syscall.O_CREAT|syscall.O_TRUNC) == 0:
		return Reads
	case c.number == syscall.SYS_FCNTL && !isLockCommand(c.integer(1)):
		return None
	}
	return h.access
}

// A Verdict is an error that tells the caller of [Call.Do] what to do in its turn.
type Verdict uint8

// The verdicts.
const (
	// Pass says to make the call as it was given. It may block, so the layer does not make it.
	Pass Verdict = iota
	// Wait says that the call would wait for a lock on a file. It may get that once [Releases] has changed.
	Wait
)

func (v Verdict) Error() string { return [...]string{"pass the call on", "wait for a lock"}[v] }

// Do makes a call. The error is a [syscall.Errno], a [Refusal] or a [Verdict].
func (c *Call) Do() (uintptr, error) { return the.do(c) }

func (l *layer) do(c *Call) (uintptr, error) {
	h := handlerOf(c.number)
	if h.do == nil {
		return 0, Pass
	}
	l.run.used = true
	return h.do(l, c)
}

// inWorkingFolder is workingFolder as an argument.
const inWorkingFolder = ^uintptr(-workingFolder - 1)

func (c *Call) become(number uintptr, args ...uintptr) {
	c.number, c.args = number, [6]uintptr{}
	copy(c.args[:], args)
}

func (c *Call) integer(i int) int { return int(int32(c.args[i])) }

func (c *Call) pointer(i int) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&c.args[i])) }

// buffer returns an argument whose length is the next one.
func (c *Call) buffer(i int) []byte { return unsafe.Slice((*byte)(c.pointer(i)), c.args[i+1]) }

func (c *Call) path(i int) string {
	start, n := c.pointer(i), 0
	for start != nil && *(*byte)(unsafe.Add(start, n)) != 0 {
		n++
	}
	return string(unsafe.Slice((*byte)(start), n))
}

// setPath replaces a path. The kernel ignores the open folder that comes with an absolute one.
func (c *Call) setPath(i int, path string) {
	c.paths[i] = append([]byte(path), 0)
	c.args[i] = uintptr(unsafe.Pointer(&c.paths[i][0]))
}

// setTimes replaces the times of utimensat.
func (c *Call) setTimes(times [2]syscall.Timespec) {
	c.times = &times
	c.args[2] = uintptr(unsafe.Pointer(c.times))
}

// run gives the call to the kernel.
func (c *Call) run() (uintptr, error) {
	a := &c.args
	result, _, errno := syscall.Syscall6(c.number, a[0], a[1], a[2], a[3], a[4], a[5])
	runtime.KeepAlive(c)
	return result, errorOf(errno)
}

// runOn runs the call with an entry for one of its paths.
func (c *Call) runOn(i int, e *entry) (uintptr, error) {
	c.setPath(i, e.forKernel())
	return c.run()
}
