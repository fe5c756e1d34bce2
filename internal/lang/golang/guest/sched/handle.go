package sched

import (
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// handle is what [hook.Call] calls, on the goroutine of the task that has its turn.
// frame is the caller's frame pointer, and wrote says whether the task has written
// to memory, other than its stack, since its last call.
//
//go:linkname handle
func handle(op hook.Op, p, q unsafe.Pointer, n, m uint64, frame unsafe.Pointer, wrote bool) uint64 {
	r := &proc.run
	t := r.current
	if r.killing {
		return 0
	}
	if t.g = self(); wrote { // a task changes goroutine when it calls an iterator from iter.Pull
		t.progress()
	}
	r.pickRunSeed()
	if r.merges() {
		r.watch(op, p)
	}
	c := call{op: op, p: p, q: q, n: n, m: m}
	if op >= hook.Go {
		return r.within(t, &c, frame)
	}
	if op == hook.Print && (proc.Test && n == 0 || m != 1) {
		if m == 2 {
			t.complaint = append(t.complaint[:0], *(*[]byte)(p)...)
		}
		return 1
	}
	if t.skips(&c) {
		return 0
	}
	if c.site = proc.sites.at(op, frame); c.site.class == ignored || c.isLibrarysCount() {
		return 0
	}
	r.complete(t, &c)
	if c.isShared() && r.sharesWithoutStep(t, &c) {
		return 0
	}
	if misuse := r.bubbleMisuse(t, &c); misuse != "" {
		r.stop(wire.Panicked, t, misuse)
		return 0
	}
	if c.op == hook.BubbleRun {
		c.q = unsafe.Pointer(r.startBubble(t, &c))
	}
	if c.meetsPassedGuard() {
		r.end(wire.Returned)
	}
	if c.site.class == quiet && r.passesQuietly(t, &c) {
		return t.answer
	}
	if r.passesInLibrary(t, &c) {
		return t.answer
	}
	if t.findSpin(&c, frame) {
		r.note(wire.Spun, c.site)
	}
	t.keepLastStack(&c)
	r.arrive(t, c)
	switchTo(proc.controller)
	return t.answer
}

// skips reports whether a call needs no step, wherever it comes from.
func (t *task) skips(c *call) bool {
	const firstPage = 4096
	switch c.op {
	case hook.TestLog:
		return t.runsTest
	case hook.TestEnd:
		return t.children == 0
	case hook.Birth, hook.End:
		return proc.Points&wire.Lives == 0 || proc.run.alone(t) || c.op == hook.End && t == proc.run.root
	}
	return c.op >= hook.Lock && c.op <= hook.MapWrite && uintptr(c.p) < firstPage // Go's own code is about to panic
}

// complete fills in a call from its arguments.
func (r *run) complete(t *task, c *call) {
	switch c.op {
	case hook.Send, hook.Receive:
		c.cases, c.polls = []channelCase{r.newCase(c.p, c.op == hook.Send, c.q)}, c.n == 0
		c.q = nil // as for a select
	case hook.Select:
		sends, receives := int(c.n>>32), int(uint32(c.n))
		c.cases, c.polls = make([]channelCase, sends+receives), c.m == 0
		for i := range c.cases {
			c.cases[i] = r.newCase(channelOfCase(c.p, i), i < sends, valueOfCase(c.p, i))
		}
		c.p = nil // it points into a stack, which may move
	case hook.Sleep:
		r.noteWait(t, c)
		c.n, c.m = uint64(r.deadline(t, int64(c.n))), c.n
	}
	r.resolve(c)
}

// resolve finds the object of a call.
func (r *run) resolve(c *call) {
	switch c.op {
	case hook.IO, hook.Start, hook.Send, hook.Receive, hook.Select, hook.Yield, hook.Sleep, hook.BubbleRun, hook.BubbleWait:
	case hook.Exit, hook.Print:
		c.object = r.stdout
	case hook.TestEnd:
		if c.object = r.stdout; c.p != nil {
			c.object = r.object(c.p)
		}
	case hook.ReadFile, hook.WriteFile:
		c.object = r.files
	case hook.SharedRead, hook.SharedWrite:
		c.object = r.secondOf(r.object(c.p)) // the first may be a lock at the same address
	case hook.CountGoroutines, hook.Birth, hook.End:
		c.object = r.census()
	case hook.StopTimer, hook.ResetTimer:
		if c.object = r.object(c.p); c.object.timer != nil && c.object.timer.channel != nil {
			c.object = c.object.timer.channel
		}
	default:
		c.object = r.object(c.p)
	}
}

// passesQuietly does an operation within the current step, if it need not wait.
func (r *run) passesQuietly(t *task, c *call) bool {
	if c.cases != nil && (len(c.cases) > 1 || !c.cases[0].readyAlone()) || c.cases == nil && !r.ready(t, c) {
		return false
	}
	if c.site.foreign {
		t.progress()
	}
	t.call = *c
	r.applyQuietly(t)
	return true
}

// within handles an operation that is no step.
func (r *run) within(t *task, c *call, frame unsafe.Pointer) uint64 {
	switch c.op {
	case hook.Return:
		r.remove(t)
		return 0
	case hook.Label:
		t.label = *(*string)(c.p)
		return 0
	case hook.Result:
		r.Message = r.text(*(*string)(c.p))
		return 0
	case hook.Round:
		r.Rounds++
		return 0
	case hook.Parallel:
		r.Parallel = true
		return 0
	case hook.Printed:
		*(*string)(c.p) = string(r.printed)
		return 0
	case hook.MapStore:
		r.storeKey(c.n)
		return 0
	case hook.MapSort:
		r.sortKeys(unsafe.Slice((*uint64)(c.p), c.n), c.m)
		return 0
	case hook.ReadWeak:
		r.readWeak(frame)
		return 0
	case hook.Serial:
		t.serials++
		return planned.Mix(t.place, t.serials)
	case hook.Fail:
		switch {
		case r.measured:
			r.stop(wire.Refused, t, "fails after it has measured the heap, to which ravel adds its own allocations")
		case r.finalizers.sawWeak:
			r.stop(wire.Refused, t, "fails after it has collected garbage and read a weak pointer, whose object ravel may keep alive")
		case !r.goesOnAfterFailure(t, *(*string)(c.p)):
			r.stop(wire.Failed, t, *(*string)(c.p))
		}
		return 0
	case hook.Panic:
		r.stop(wire.Panicked, t, *(*string)(c.p))
	case hook.Refuse:
		if c.n != 0 && !r.over { // the test is not there, so no line is to blame
			r.end(wire.Refused)
			r.Message = r.text(*(*string)(c.p))
		}
		r.stop(wire.Refused, t, *(*string)(c.p))
	case hook.Serve:
		r.serve(t, c)
		return 0
	}
	c.site = proc.sites.at(c.op, frame)
	if c.op == hook.MapOrder {
		r.rangeOverMap(c)
		return 1 + r.mapOrder(t, c)
	}
	t.progress()
	switch c.op {
	case hook.Go:
		r.spawn(t, c.p, c.q, c.site)
		noteHanded(c.q)
	case hook.NewTimer:
		r.newTimer(t, c)
		noteHanded(c.q)
	case hook.Now:
		return uint64(r.readClock(t, c.site))
	case hook.Seed:
		if r.clock.couldShow(c.n) {
			return 1
		}
	case hook.Reseed:
		if r.seedChange == 0 && !proc.booting {
			r.seedChange = r.drawWide(t, c) | 1
		}
		return r.seedChange
	case hook.Draw:
		if !c.site.vouched() {
			return r.draw(c.n)
		}
	case hook.Random:
		return r.drawWide(t, c)
	case hook.PoolGet, hook.PoolPut:
		r.usePool(t, c)
		return 1
	case hook.MapGrown:
		if r.skipsNewEntry(t, c) {
			return 1
		}
	case hook.MapListed:
		if r.visitsNewKeys(t, c) {
			return 1
		}
	case hook.Siblings:
		return r.shuffleContexts(t, c)
	case hook.Cores:
		return r.useCores(c)
	case hook.Observe:
		r.measured = r.measured || c.site.class == visible
	case hook.Unserved:
		r.note(wire.DialledNobody, c.site)
	case hook.Dirty:
		proc.dirty = true
	case hook.Finalizer:
		return r.useFinalizers(t, c)
	case hook.Collect:
		r.collect(t, c)
	}
	return 0
}

// stop ends the run from within a task, which goes no further.
func (r *run) stop(how wire.End, t *task, message string) {
	r.fail(how, t, message)
	t.call = call{}
	switchTo(proc.controller)
}

// serve ends booting, once the tasks that it has started are at rest.
func (r *run) serve(t *task, c *call) {
	entry := *(*func())(c.p)
	switch {
	case !proc.Test:
		proc.entry = func() {
			entry()
			callHook(uint8(hook.Exit), nil, nil, 0, 0)
		}
	case c.q != nil:
		proc.entry, proc.excuses = entry, *(*func(string) bool)(c.q)
	default:
		return // this is the main function of a test binary, which leads to the tests
	}
	r.remove(t)
	if r.bootEndsAtOnce() {
		r.end(wire.Returned)
	}
	switchTo(proc.controller)
}

const maxChoices = 16 // as model.MaxChoices

func (r *run) draw(values uint64) uint64 {
	if values > maxChoices {
		return 0
	}
	return 1 + uint64(r.pick(planned.Pick{Of: int64(values)}))
}

// drawWide makes a pick of a task's first wide draw. The rest follow from that.
func (r *run) drawWide(t *task, c *call) uint64 {
	if t.serials++; c.n != 0 {
		return r.hashSeed(t, c)
	}
	if c.site.vouched() {
		r.Trusted |= c.site.library.Set()
		return planned.Mix(t.place+r.runSeed, t.serials)
	}
	if t.random == 0 {
		t.random = planned.Mix(t.place, uint64(r.pick(planned.Pick{Of: 1 << 53, Wide: true}))) | 1
		r.note(wire.DrewWide, c.site)
	}
	t.random += 2
	return planned.Mix(t.random, 0)
}
