// Package memio keeps a program's sockets, pipes and signals in its own memory. It stands where the
// operating system would, below packages net and os, and behaves as Linux does on its loopback interface.
//
// Each operation is one step of the scheduler. Without a scheduler it takes a lock, and polls if it must wait.
//
// The package is built without the race detector, and uses neither maps nor append, which the runtime
// would show to it. So the detector sees only the ordering that it sees with real descriptors.
package memio

import (
	"internal/race"
	"internal/runtime/atomic"
	"ravel/hook"
	"runtime"
	"syscall"
	"time"
	"unsafe"
)

// These are errors that package poll replaces with its own.
const (
	ErrClosed  = syscall.Errno(1 << 20)
	ErrTimeout = ErrClosed + 1
)

var locked uint32

func lock() {
	for !atomic.Cas(&locked, 0, 1) {
		runtime.Gosched()
	}
}

func unlock() { atomic.Store(&locked, 0) }

// begin waits until an operation can go ahead and has its turn. The caller then holds the lock.
func begin(kind hook.IOKind, call *hook.IOCall) {
	hook.Call(hook.IO, unsafe.Pointer(call), nil, uint64(kind), 0)
	const shortestPause, longestPause = 10 * time.Microsecond, time.Millisecond
	for pause := shortestPause; ; pause = min(2*pause, longestPause) {
		lock()
		if call.Ready == nil || call.Ready() {
			return
		}
		unlock()
		time.Sleep(pause)
	}
}

// Refuse ends the run, because the program does something that cannot be kept in memory.
func Refuse(what string) error {
	hook.Call(hook.Refuse, unsafe.Pointer(&what), nil, 0, 0)
	return syscall.EPERM
}

// A File is a listener, or one end of a connection or pipe.
type File struct {
	Local, Remote Address

	kind   kind
	closed bool

	in, out           *stream
	peer              *File
	reading, writing  deadline
	writer            bool          // a Write has sent only a part of its bytes, so others wait
	pending           syscall.Errno // is returned once, by the next read or write
	resetsOnClose     bool
	port              *port // of a listener
	next              *File // in the list of a port's listeners, or in the queue of a listener
	queue, lastQueued *File // the connections that a listener has yet to accept
	listener          *File // that has yet to accept this end, or the other one
}

type kind uint8

const (
	tcpSocket kind = iota
	unixSocket
	pipeEnd
)

// begin is like the function begin. The race detector orders all operations on one descriptor,
// as each starts and ends with an atomic update of its count of references.
func (f *File) begin(kind hook.IOKind, call *hook.IOCall) {
	if f.kind == pipeEnd {
		kind |= hook.IOOnPipe
	}
	f.order()
	begin(kind, call)
	f.order()
}

func (f *File) end() {
	f.order()
	unlock()
}

func (f *File) order() {
	race.Acquire(unsafe.Pointer(f))
	race.ReleaseMerge(unsafe.Pointer(f))
}

// A deadline is that of one direction of a file.
type deadline struct {
	passed bool
	alarm  *alarm // that will make it pass
}

// An alarm is the timer of one call of SetDeadline.
type alarm struct {
	timer     *time.Timer
	deadlines int // how many still go by it
}

// obstacle returns why an operation that has a deadline must give up, or 0.
func (f *File) obstacle(d *deadline) syscall.Errno {
	switch {
	case f.closed:
		return ErrClosed
	case d.passed:
		return ErrTimeout
	}
	return 0
}

// SetDeadline sets or clears the deadline of reading, of writing, or of both.
func (f *File) SetDeadline(at time.Time, reading, writing bool) syscall.Errno {
	call := new(hook.IOCall)
	if reading {
		call.Writes[0] = unsafe.Pointer(&f.reading)
	}
	if writing {
		call.Writes[1] = unsafe.Pointer(&f.writing)
	}
	f.begin(hook.IOSetDeadline, call)
	defer f.end()
	if f.closed {
		return ErrClosed
	}
	var next deadline
	if !at.IsZero() {
		next = f.deadlineIn(time.Until(at), call)
	}
	if reading {
		f.reading.set(next)
	}
	if writing {
		f.writing.set(next)
	}
	return 0
}

// deadlineIn returns a new deadline. Its passing uses what the call that sets it does.
func (f *File) deadlineIn(left time.Duration, call *hook.IOCall) deadline {
	if left <= 0 {
		return deadline{passed: true}
	}
	a := new(alarm)
	a.timer = time.AfterFunc(left, func() { f.expire(a, call) })
	return deadline{alarm: a}
}

func (f *File) expire(a *alarm, call *hook.IOCall) {
	begin(hook.IOExpire, call)
	defer unlock()
	f.reading.passed = f.reading.passed || f.reading.alarm == a
	f.writing.passed = f.writing.passed || f.writing.alarm == a
}

func (d *deadline) set(next deadline) {
	if old := d.alarm; old != nil {
		old.deadlines--
		if old.deadlines == 0 {
			old.timer.Stop()
		}
	}
	*d = next
	if d.alarm != nil {
		d.alarm.deadlines++
	}
}

// Close closes a file, and wakes whoever waits on it.
func (f *File) Close() syscall.Errno {
	call := &hook.IOCall{Writes: [4]unsafe.Pointer{
		unsafe.Pointer(f.in), unsafe.Pointer(f.out), unsafe.Pointer(&f.reading), unsafe.Pointer(&f.writing),
	}}
	if f.port != nil {
		call.Writes[0], call.Writes[1] = unsafe.Pointer(f.port), unsafe.Pointer(f)
	}
	f.begin(hook.IOClose, call)
	defer f.end()
	if f.closed {
		return ErrClosed
	}
	f.closed = true
	f.reading.set(deadline{})
	f.writing.set(deadline{})
	if f.port != nil {
		f.stopListening()
	} else {
		f.disconnect()
	}
	return 0
}
