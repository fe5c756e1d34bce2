package sched

import (
	"slices"
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
)

// A bubble is the tasks within a call of synctest.Test. It has a clock of its own, which
// moves once they are all durably blocked, and so never stalls.
type bubble struct {
	id   uintptr // the channels that are made in it carry this
	now  int64
	main *task
	live int
	ends []int32
}

func (r *run) startBubble(t *task, c *call) *bubble {
	const midnight2000 = 946684800 * 1e9 // where synctest starts its clock
	b := &bubble{id: uintptr(t.place+uint64(t.children)) | 1, now: midnight2000}
	g := newGoroutine(*(*func())(unsafe.Pointer(&c.p)), nil)
	raceRelease(t.g)
	raceAcquire(g)
	t.bubble = b
	r.spawn(t, g, c.p, c.site)
	t.bubble = nil
	b.main = r.live[slices.IndexFunc(r.live, func(u *task) bool { return u.bubble == b })]
	r.bubbles = append(r.bubbles, b)
	return b
}

func (b *bubble) identity() uintptr {
	if b == nil {
		return 0
	}
	return b.id
}

// durable reports whether only another task of its bubble can end the wait of a task that cannot move.
func (t *task) durable() bool {
	switch c := &t.call; c.op {
	case hook.Send, hook.Receive, hook.Select:
		outside := func(k channelCase) bool { return k.channel != nil && bubbleOfChannel(k.p) != t.bubble.id }
		return !c.polls && !slices.ContainsFunc(c.cases, outside)
	case hook.GroupWait:
		return c.object.bubble == t.bubble
	case hook.Sleep, hook.CondWake, hook.BubbleWait:
		return true
	}
	return false
}

// idleBubble returns a bubble whose tasks are all durably blocked, or nil. No task has an option.
func (r *run) idleBubble() *bubble {
	for _, b := range r.bubbles {
		if b.live > 0 && !slices.ContainsFunc(r.live, func(t *task) bool { return t.bubble == b && !t.durable() }) {
			return b
		}
	}
	return nil
}

// addBubbleOption lists what follows when a bubble is idle: synctest.Wait returns, or else its
// clock moves. Time stops when the bubble's first goroutine ends.
func (r *run) addBubbleOption(b *bubble) {
	if waiter := r.bubbleWaiter(b); waiter != nil {
		r.options = append(r.options, option{task: waiter})
	} else if slices.Contains(r.live, b.main) && r.nextDeadline(b) != never {
		r.options = append(r.options, option{})
	}
}

func (r *run) bubbleWaiter(b *bubble) *task {
	for _, t := range r.live {
		if t.bubble == b && t.call.op == hook.BubbleWait && t != r.current {
			return t
		}
	}
	return nil
}

func (r *run) moveBubbleClock(b *bubble) {
	next := r.nextDeadline(b)
	r.clock.inBubbles += next - b.now
	b.now = next
	r.fireDue(b)
}

// endInBubble ends a run in which a bubble can go no further, with the words of synctest's panic.
func (r *run) endInBubble(b *bubble) {
	reason := "all goroutines in bubble are blocked"
	if !slices.Contains(r.live, b.main) {
		reason = "main bubble goroutine has exited but blocked goroutines remain"
	}
	r.end(wire.Deadlock)
	r.InBubble, r.Message = true, r.text("synctest panics: "+reason)
}

// bubbleMisuse returns the panic with which Go refuses a call because of a bubble, or "".
func (r *run) bubbleMisuse(t *task, c *call) string {
	foreign := func(channel unsafe.Pointer) bool {
		return channel != nil && bubbleOfChannel(channel) != 0 && bubbleOfChannel(channel) != t.bubble.identity()
	}
	switch {
	case c.op == hook.BubbleRun && t.bubble != nil:
		return "panic: synctest.Run called from within a synctest bubble"
	case c.op == hook.BubbleWait && t.bubble == nil:
		return "panic: goroutine is not in a bubble"
	case c.op == hook.BubbleWait && r.bubbleWaiter(t.bubble) != nil:
		return "panic: wait already in progress"
	case len(r.bubbles) == 0 || !c.site.direct:
	case c.op == hook.Close && foreign(c.p):
		return "fatal error: close of synctest channel from outside bubble"
	case slices.ContainsFunc(c.cases, func(k channelCase) bool { return foreign(k.p) }):
		return "fatal error: use of synctest channel from outside bubble"
	case c.op == hook.StopTimer || c.op == hook.ResetTimer:
		if m := r.object(c.p).timer; m != nil && m.bubble != nil && t.bubble == nil {
			return "fatal error: use of synctest timer from outside bubble"
		}
	case c.op == hook.GroupAdd && c.object.counter() > 0 && c.object.bubble != nil && c.object.bubble != t.bubble:
		return "fatal error: sync: WaitGroup.Add called from inside and outside synctest bubble"
	}
	return ""
}

//go:linkname bubbleOfChannel runtime.ravelBubbleOf
func bubbleOfChannel(c unsafe.Pointer) uintptr

//go:linkname enterBubble runtime.ravelEnterBubble
func enterBubble(id uintptr)
