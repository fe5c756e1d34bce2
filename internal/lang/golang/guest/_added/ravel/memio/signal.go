package memio

import (
	"ravel/hook"
	"syscall"
	"unsafe"
)

// A Disposition says what a signal does.
type Disposition uint8

// The dispositions.
const (
	DefaultAction Disposition = iota
	Notified
	Ignored
)

var signals struct {
	dispositions    [65]Disposition
	sent, delivered int
}

// Deliver is set by package signal. It hands a signal to the channels that want it.
var Deliver func(syscall.Signal)

func init() { syscall.RavelRaise = raise }

func signalCall(ready func() bool) *hook.IOCall {
	return &hook.IOCall{Ready: ready, Writes: [4]unsafe.Pointer{unsafe.Pointer(&signals)}}
}

// BeforeHandling is the step in which the program changes how signals are handled.
func BeforeHandling() {
	begin(hook.IOHandleSignals, signalCall(nil))
	unlock()
}

// AwaitDelivery waits until the signals that were sent have been delivered.
func AwaitDelivery() {
	begin(hook.IOHandleSignals, signalCall(func() bool { return signals.delivered == signals.sent }))
	unlock()
}

// SetDisposition sets what a signal does.
func SetDisposition(signal int, d Disposition) {
	lock()
	defer unlock()
	signals.dispositions[signal] = d
}

// DispositionOf returns what a signal does.
func DispositionOf(signal int) Disposition {
	lock()
	defer unlock()
	return signals.dispositions[signal]
}

// raise sends a signal to this process. It is delivered later, in the order of sending.
func raise(signal syscall.Signal) syscall.Errno {
	if signal < 0 || int(signal) >= len(signals.dispositions) {
		return syscall.EINVAL
	}
	begin(hook.IOSendSignal, signalCall(nil))
	disposition, turn := signals.dispositions[signal], signals.sent
	if signal == syscall.SIGKILL || signal == syscall.SIGSTOP {
		disposition = DefaultAction
	}
	if disposition == Notified {
		signals.sent++
	}
	unlock()
	switch disposition {
	case Notified:
		go deliverSignal(signal, turn)
	case DefaultAction:
		actByDefault(signal)
	}
	return 0
}

func deliverSignal(signal syscall.Signal, turn int) {
	begin(hook.IODeliverSignal, signalCall(func() bool { return signals.delivered == turn }))
	unlock()
	Deliver(signal)
	begin(hook.IODeliverSignal, signalCall(nil))
	signals.delivered++
	unlock()
}

// actByDefault does what package signal documents for a signal that no channel is notified of.
func actByDefault(signal syscall.Signal) {
	switch signal {
	case syscall.SIGSTOP, syscall.SIGTSTP, syscall.SIGTTIN, syscall.SIGTTOU:
		_ = Refuse("stops its own process with a signal")
	case syscall.SIGKILL, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGILL, syscall.SIGTRAP,
		syscall.SIGABRT, syscall.SIGSYS, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGSEGV:
		message := "signal: " + signal.String() + " (it ends the process, as no call of signal.Notify is in effect for it)"
		hook.Call(hook.Panic, unsafe.Pointer(&message), nil, 0, 0)
	}
}
