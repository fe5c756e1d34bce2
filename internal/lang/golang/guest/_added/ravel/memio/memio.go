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
	passed  bool
	timer   *time.Timer
	setting int // counts the calls that set it, so that an old timer does nothing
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
	if reading {
		f.reading.set(at)
	}
	if writing {
		f.writing.set(at)
	}
	return 0
}

func (d *deadline) set(at time.Time) {
	if d.timer != nil {
		d.timer.Stop()
	}
	*d = deadline{setting: d.setting + 1}
	if at.IsZero() {
		return
	}
	left := time.Until(at)
	if left <= 0 {
		d.passed = true
		return
	}
	setting := d.setting
	d.timer = time.AfterFunc(left, func() { d.expire(setting) })
}

func (d *deadline) expire(setting int) {
	begin(hook.IOExpire, &hook.IOCall{Writes: [4]unsafe.Pointer{unsafe.Pointer(d)}})
	defer unlock()
	d.passed = d.passed || d.setting == setting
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
	f.reading.set(time.Time{})
	f.writing.set(time.Time{})
	if f.port != nil {
		f.stopListening()
	} else {
		f.disconnect()
	}
	return 0
}
