package sched

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/memory"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// Go would run the program's finalizers and cleanups outside any schedule, so the scheduler keeps them. Some libraries stop
// their goroutines from one, and those do not leak. So once a test has returned and left goroutines behind, and they
// are at rest, the finalizers of what has become garbage start as tasks. That is a step of the clock.
//
// Go also collects garbage as a program allocates, and at least every two minutes. So the same happens during a test
// that would otherwise be stuck, or that lets time pass in a busy loop.

// finalizers are those that a run has set, and has yet to start.
type finalizers struct {
	all     []finalizer // in the order of their owners, which is the same in equivalent schedules
	checked bool        // the test has returned, and no task has ended since the last search for garbage

	ranAhead bool // some have started in steps that are dropped from the record; see cutBack

	collected bool // the program has called runtime.GC
	sawWeak   bool // and has read a weak pointer since
}

type finalizer struct {
	object  unsafe.Pointer
	record  unsafe.Pointer // the runtime's, whose first word is the function
	cleanup uint64         // its number, or 0 if it is from SetFinalizer
	owner   uint64         // the place of the task that set it
	site    *site
	early   bool // it was set while booting
}

//go:linkname finalize runtime.ravelFinalize
func finalize(record, object unsafe.Pointer)

// collect handles [hook.Collect].
func (r *run) collect(t *task, c *call) {
	if len(r.finalizers.all) > 0 && !proc.booting {
		r.stop(wire.Refused, t, "collects garbage to make a finalizer run")
	}
	r.finalizers.collected = true
	r.agePools(t, c.site)
}

// readWeak handles [hook.ReadWeak]. The scheduler keeps a pointer to each lock and channel that it has seen,
// so a collection does not clear all the weak pointers that it would in a real run.
func (r *run) readWeak(frame unsafe.Pointer) {
	if f := &r.finalizers; f.collected && hasPrefix(proc.sites.at(hook.ReadWeak, frame).callee, "weak.") {
		f.sawWeak = true
	}
}

// useFinalizers handles [hook.Finalizer]. The standard library's own finalizers are left to Go.
func (r *run) useFinalizers(t *task, c *call) uint64 {
	f := &r.finalizers
	switch {
	case c.site.class != visible:
		return 0
	case c.q == nil:
		f.all = slices.DeleteFunc(f.all, func(old finalizer) bool { return old.cleanup == c.n && (c.n != 0 || old.object == c.p) })
		return 0
	}
	r.note(wire.SetFinalizer, c.site)
	added := finalizer{object: c.p, record: c.q, owner: t.place, site: c.site, early: proc.booting}
	if c.n != 0 {
		t.serials++
		added.cleanup = planned.Mix(t.place, t.serials) | 1
	}
	at := len(f.all)
	for at > 0 && f.all[at-1].owner > t.place {
		at--
	}
	f.all = slices.Insert(f.all, at, added)
	return max(added.cleanup, 1)
}

// inheritedFinalizers returns those that the user's module has set while booting, with which each run starts.
func (r *run) inheritedFinalizers() []finalizer {
	return slices.DeleteFunc(slices.Clone(r.finalizers.all), func(f finalizer) bool { return !f.site.user.own() })
}

// dueFinalizers returns those that are to start, while all tasks are at rest.
func (r *run) dueFinalizers() []finalizer {
	if len(r.finalizers.all) == 0 || proc.booting || !r.collects() {
		return nil
	}
	return r.finalizersOfGarbage()
}

// collects reports whether to look for garbage. To do so at each tick would cost a walk over the heap.
func (r *run) collects() bool {
	s, next := &r.standstill, r.nextDeadline(nil)
	switch {
	case s.returned:
		return !r.finalizers.checked || !r.isInGrace(next)
	case s.beyond:
		return next == never || bits.OnesCount(uint(s.moves)) == 1
	}
	return next == never || r.clock.keptWaiting != nil || slices.ContainsFunc(r.live, func(t *task) bool { return t.spin != nil })
}

// noteGarbage tells the search if a run that was cut, and may be in a loop, could have got on by a finalizer.
func (r *run) noteGarbage() {
	f := &r.finalizers
	if r.End == wire.Cut && r.merges() && (f.ranAhead || len(f.all) > 0 && len(r.finalizersOfGarbage()) > 0) {
		r.Steps[len(r.Steps)-1].Narrowed = true
	}
}

func (r *run) finalizersOfGarbage() (due []finalizer) {
	f, m := &r.finalizers, r.markReachable()
	for _, one := range f.all {
		finalizedFirst := func(other finalizer) bool { return other.cleanup == 0 && other.object == one.object }
		if !m.Marked(one.object) && (one.cleanup == 0 || !slices.ContainsFunc(f.all, finalizedFirst)) {
			due = append(due, one)
		}
	}
	return due
}

// markReachable follows Go's rules: what an object with a finalizer leads to is kept until that has run.
func (r *run) markReachable() *memory.Marker {
	m := new(memory.Marker)
	m.MarkVariables(&proc.hasher.Snapshot)
	for _, t := range r.live {
		if t.started {
			m.MarkGoroutine(t.g)
		}
	}
	for _, timer := range r.timers {
		if timer.armed {
			m.Mark(timer.p)
		}
	}
	for _, f := range r.finalizers.all {
		m.Mark(f.record)
		if f.cleanup == 0 {
			m.MarkFrom(f.object)
		}
	}
	return m
}

// startFinalizers reports whether any were due.
func (r *run) startFinalizers() bool {
	due := r.dueFinalizers()
	r.finalizers.checked = r.standstill.returned
	if len(due) == 0 {
		return false
	}
	r.finalizers.all = slices.DeleteFunc(r.finalizers.all, func(f finalizer) bool { return slices.Contains(due, f) })
	r.finalizers.ranAhead = r.standstill.beyond
	for _, t := range r.live { // to the race detector, a finalizer comes after all that has happened
		if t.started {
			raceRelease(t.g)
		}
	}
	for _, f := range due {
		proc.dirty = proc.dirty || f.early // garbage is not restored
		t := r.newTask(nil, r.unusedTopPlace())
		t.g = newGoroutine(func() { finalize(f.record, f.object) }, nil)
		raceAcquire(t.g)
		r.name(t, proc.sites.ofFunction(*(*unsafe.Pointer)(f.record)), f.site)
		r.arrive(t, call{op: hook.Start, site: t.function})
	}
	r.note(wire.RanFinalizers, due[0].site)
	return true
}

func (r *run) hashFinalizers(h *hasher) {
	for _, f := range r.finalizers.all {
		h.AddPointer(f.object)
		h.AddPointer(f.record)
		h.Add(f.cleanup)
		h.AddFlags(r.finalizers.checked)
	}
}
