package sim

import (
	"fmt"

	"github.com/ravel/ravel/internal/text"
)

// A Chan is a Go channel. Senders and receivers that wait are served in the order
// in which they came. The zero Chan is a nil channel, which is never ready.
type Chan[T any] struct{ c channel }

// NewChan makes a channel. With a capacity of 0, a send waits for a receiver.
// Traces show its buffer as a Var of that name.
func NewChan[T any](in Scope, name string, capacity int) Chan[T] {
	if capacity < 0 {
		in.Scheduler().engine.Misuse(fmt.Sprintf("gives channel %s a capacity of %d", name, capacity))
	}
	return Chan[T]{channel{capacity, NewVar(in, name, buffer{}), newQueue(in, true), newQueue(in, true)}}
}

// String returns the channel's name.
func (c Chan[T]) String() string {
	if c.isNil() {
		return "a nil channel"
	}
	return c.c.String()
}

func (c Chan[T]) isNil() bool { return c == Chan[T]{} }

// Send waits until a receiver or the buffer takes a copy of the value. It panics
// if the channel is closed, or is closed while it waits.
func (c Chan[T]) Send(t *Task, value T) { selectAndReport(t, "send on "+c.String(), c.SendCase(value)) }

// SendCase is Send for [Select].
func (c Chan[T]) SendCase(value T) Case {
	if c.isNil() {
		return Case{}
	}
	return Case{awaits: "a receiver on " + c.String(), source: sending{c.c, value}, queue: c.c.senders, offer: value}
}

// TrySend is Send if that would not wait, and reports whether it sent.
func (c Chan[T]) TrySend(in Scope, value T) bool {
	return try(in, "send on "+c.String(), func(in Scope) bool {
		s, sender := in.Scheduler(), sending{c.c, value}
		if c.isNil() || !sender.ready(s) {
			return false
		}
		sender.report(in, sender.take(s))
		return true
	})
}

// Recv waits for a value. Once the channel is closed and empty, it returns the
// zero value and false.
func (c Chan[T]) Recv(t *Task) (value T, ok bool) {
	selectAndReport(t, "receive from "+c.String(), c.RecvCase(&value, &ok))
	return value, ok
}

// RecvCase is Recv for [Select]. Each result is stored unless its pointer is nil.
func (c Chan[T]) RecvCase(value *T, ok *bool) Case {
	if c.isNil() {
		return Case{}
	}
	return Case{awaits: "a value from " + c.String(), source: receiving{c.c}, queue: c.c.receivers, store: storeIn(value, ok)}
}

// Close closes the channel. It panics if the channel is closed already, or nil.
func (c Chan[T]) Close(in Scope) {
	doShielded(in, "close "+c.String(), func(in Scope) {
		if c.isNil() {
			panic("close of nil channel")
		}
		c.c.close(in.Scheduler())
		noteIfTask(in, "closes %v", c)
	})
}

// Len returns the number of values in the buffer. In a task it ends the step first,
// like any other call on a channel.
func (c Chan[T]) Len() int {
	if c.isNil() {
		return 0
	}
	s, what := &Scheduler{engine: c.c.buffer.engine}, "count the values in "+c.String()
	if taskOf(s, what) == nil {
		return c.c.buffer.Get().values.Len()
	}
	return callShielded(s, what, func(in Scope) int {
		n := c.c.buffer.Get().values.Len()
		noteIfTask(in, "finds %s in %v", text.Count(n, "value"), c)
		return n
	})
}
