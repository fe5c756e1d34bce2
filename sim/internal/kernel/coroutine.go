package kernel

import "iter"

// A coroutine runs threads, one after another. A new one costs more than several
// steps, mostly to grow its stack, so an engine keeps those that are idle.
type coroutine struct {
	thread *thread
	next   func() (*op, bool) // the op is nil once the thread has finished
	stop   func()
	yield  func(*op) bool

	pauses [2]op // see thread.newPause
	paused uint
}

func (e *Engine) takeCoroutine() *coroutine {
	if last := len(e.idle) - 1; last >= 0 {
		c := e.idle[last]
		e.idle = e.idle[:last]
		return c
	}
	c := new(coroutine)
	c.next, c.stop = iter.Pull(func(yield func(*op) bool) {
		c.yield = yield
		more := true
		defer func() {
			if more { // the thread has left by Goexit, its own or that of unwind
				e.leave()
			}
		}()
		for ; more; more = yield(nil) {
			c.thread.final = c.thread.run()
		}
	})
	return c
}

// stopIdle ends the idle coroutines.
func (e *Engine) stopIdle() {
	for _, c := range e.idle {
		c.stop()
	}
	e.idle = nil
}

// resume gives the thread its answer, and returns the op of its next simulator call.
func (th *thread) resume(a answer) *op {
	e := th.engine
	if th.coroutine == nil {
		th.coroutine = e.takeCoroutine()
		th.coroutine.thread = th
	}
	th.answer = a
	e.enter(th)
	o, _ := th.coroutine.next()
	e.leave()
	if o == nil {
		e.idle = append(e.idle, th.coroutine)
		return th.final
	}
	return o
}

// unwind ends a thread, and its coroutine. Its deferred calls run, and each stops at
// its first simulator call. It leaves by Goexit, as user code could recover from a
// panic and loop. iter.Pull passes that on to its caller, hence the second goroutine.
func (th *thread) unwind() {
	if th.ended {
		return
	}
	th.ended = true
	th.engine.enter(th)
	done := make(chan struct{})
	go func() {
		defer close(done)
		th.coroutine.stop()
	}()
	<-done
}
