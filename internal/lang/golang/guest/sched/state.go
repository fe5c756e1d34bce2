package sched

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/memory"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// This file hashes a state. Package memory reads the program's part, and all that the scheduler keeps and that decides
// what can happen next is added here. A new field of a run, task, object or timer belongs here if it does.
//
// Left out on purpose are the counts by which long runs are judged (see spin.go, clock.go and ending.go). They
// differ in each round of a loop, and so would keep it from closing. Only what they say at present is hashed.

// A hasher is what a process keeps for hashing, so that its lists are used again.
type hasher struct {
	memory.Reader
	symmetric bool
	starters  []*timer // the armed timers that start functions
	timers    []unsafe.Pointer
	pools     []unsafe.Pointer
	named     []namedObject
}

type namedObject struct {
	id   int32
	spot memory.Spot
	name uint64
}

// hashState fills in the hash and the names of the state that a step has led to. It leaves them zero if
// memory cannot be read.
func (r *run) hashState(step *planned.Step) {
	if !r.readable() {
		return
	}
	h := &proc.hasher
	// The order in which a stretch or a queue takes tasks follows from their places.
	h.symmetric = r.plan.Merge == planned.Symmetric && r.Trusted == 0 && !proc.FIFO
	h.Begin(len(r.live), memory.Detail{MapLayouts: proc.Points&wire.MapLayouts != 0, Times: proc.Points&wire.Times != 0})
	for i, t := range r.live {
		t.index = i
	}
	r.hashShared(h)
	for _, t := range r.live {
		r.hashTask(h, t)
	}
	readable := h.ReadHeap()
	r.Hashed += int32(h.Work())
	if h.UsesTime() {
		r.needs(wire.Times)
	}
	if !readable {
		r.unread.tooLarge = h.TooLarge()
		return
	}
	r.noteObjects(h)
	r.relateTasks(h)
	h.AddRaces(h.timers)
	hash, order := h.Hash(h.symmetric)
	step.Memory = max(hash, 1)
	r.listNames(h, step, order)
}

func (r *run) listNames(h *hasher, step *planned.Step, order []int) {
	from := len(r.Names)
	for i, index := range order {
		r.Names = append(r.Names, planned.Name{ID: r.live[index].id, Twin: h.symmetric && i > 0 && h.Twins(order[i-1], index)})
	}
	step.TaskNames, from = since(r.Names, from), len(r.Names)
	for i := range h.named {
		h.named[i].name = h.Name(h.named[i].spot)
	}
	slices.SortFunc(h.named, func(a, b namedObject) int { return cmp.Compare(a.name, b.name) })
	for _, o := range h.named {
		r.Names = append(r.Names, planned.Name{ID: o.id})
	}
	step.ObjectNames = since(r.Names, from)
}

// hashShared adds what belongs to no task.
func (r *run) hashShared(h *hasher) {
	h.OpenShared()
	h.AddFlags(h.symmetric, r.over, r.Exited, r.standstill.returned, r.clock.hurried, r.offered, r.deviated, r.seeded)
	h.Add(r.unread.history)
	h.Add(r.cores<<8 | uint64(proc.Points))
	h.Add(r.seedChange)
	h.Add(r.runSeed)
	h.AddText(unsafe.String(unsafe.SliceData(r.printed), len(r.printed)))
	h.AddText(r.String(r.Message))
	if r.over {
		h.Add(uint64(r.End)<<32 | uint64(uint32(r.Status)))
	}
	if proc.Points&wire.Times != 0 {
		h.Add(uint64(r.clock.now))
		h.Add(uint64(r.clock.readings))
	}
	var drawn uint64
	for series, count := range r.counts {
		drawn += planned.Mix(series, count)
	}
	h.Add(drawn)
	for _, b := range r.bubbles {
		if b.live > 0 {
			h.Add(uint64(b.id))
		}
	}
	r.hashStall(h)
	r.hashStarters(h)
	r.hashPools(h)
	r.hashFinalizers(h)
	h.Close()
}

func (r *run) hashStall(h *hasher) {
	s := &r.stall
	if proc.MaxStall == 0 {
		return
	}
	h.AddFlags(s.began != 0, s.over, s.failed, s.guardFired, s.recurs)
	h.Add(uint64(s.length))
	h.AddText(r.String(s.message))
	if s.over {
		return
	}
	var sum uint64
	for at, rounds := range s.rounds {
		sum += planned.Mix(at.identity, uint64(rounds))
	}
	for at := range s.fired {
		sum += planned.Mix(at.identity, 0)
	}
	h.Add(sum)
}

// hashStarters adds the functions that timers are to start. Nothing else need lead to them.
func (r *run) hashStarters(h *hasher) {
	h.starters, h.timers = h.starters[:0], h.timers[:0]
	for _, m := range r.timers {
		if m.armed && m.channel == nil {
			h.starters = append(h.starters, m)
		}
	}
	slices.SortStableFunc(h.starters, func(a, b *timer) int {
		return cmp.Or(cmp.Compare(a.when, b.when), cmp.Compare(a.site.identity, b.site.identity))
	})
	for _, m := range h.starters {
		h.timers = append(h.timers, m.p)
		h.AddPointer(m.p)
		h.AddFlags(m.owner.early)
		if !h.symmetric {
			h.Add(planned.Child(m.owner.place, int(m.child)))
		}
	}
}

// hashPools adds the items of the pools. Which task has put an item is added by relateTasks.
func (r *run) hashPools(h *hasher) {
	h.pools = h.pools[:0]
	for p, pool := range r.pools {
		if len(pool.items) > 0 {
			h.pools = append(h.pools, p)
		}
	}
	slices.SortFunc(h.pools, func(a, b unsafe.Pointer) int {
		first, second := &r.pools[a].items[0], &r.pools[b].items[0]
		return cmp.Or(cmp.Compare(first.place, second.place), cmp.Compare(first.serial, second.serial))
	})
	for _, p := range h.pools {
		h.AddPointer(p)
		for i := range r.pools[p].items {
			item := &r.pools[p].items[i]
			words := (*[2]unsafe.Pointer)(unsafe.Pointer(&item.value))
			h.AddPointer(words[0])
			h.AddPointer(words[1])
			h.AddFlags(item.aged)
			if !h.symmetric {
				h.Add(item.place)
			}
		}
	}
}

func (r *run) hashTask(h *hasher, t *task) {
	h.OpenTask(t.index)
	c := &t.call
	spins := r.spinState(t)
	h.AddFlags(
		t == r.root, t.started, t.daemon, t.runsTest, t.early, t.children == 0, t.admitted, t.foreignLocks > 0,
		t.idle, t.handling, t.answering, t.origin.library != 0, c.polls, c.trusted, c.enters,
		r.keepsClockWaiting(t), !r.stall.over && r.movedInStall(t), t.bubble != nil && t.bubble.main == t,
	)
	h.Add(uint64(c.op)<<16 | uint64(spins)<<8 | uint64(t.startedBy()))
	if spins == spinsPastReadyCase {
		h.Add(uint64(t.spin[0].kase))
	}
	r.hashRareParts(h, t)
	switch {
	case t.g == nil:
		h.StartsFrom(c.p)
	case t.started:
		h.BeginGoroutine(t.g)
	default:
		h.AddNewGoroutine(t.g)
	}
	r.hashCall(h, t)
	if t.g != nil && t.started {
		h.EndGoroutine()
	}
	h.Close()
}

// hashRareParts adds what most tasks do not have.
func (r *run) hashRareParts(h *hasher, t *task) {
	if !h.symmetric {
		h.Add(t.place)
		h.Add(uint64(t.children)<<32 + t.serials)
		h.Add(t.origin.identity)
	}
	h.Add(t.random)
	h.Add(t.caller)
	if t.caller != 0 || t.startedBy() != 0 {
		h.Add(planned.Mix(t.firstSite.identityOrZero(), t.toldAt.identityOrZero()))
	}
	if t.label != "" || len(t.complaint) > 0 {
		h.AddText(t.label)
		h.AddText(unsafe.String(unsafe.SliceData(t.complaint), len(t.complaint)))
	}
	if t.cond != nil {
		h.AddPointer(t.cond.p)
		h.Add(uint64(t.ticket))
	}
	if t.bubble != nil {
		h.Add(uint64(t.bubble.id))
	}
	if t.bubble != nil && proc.Points&wire.Times != 0 {
		h.Add(uint64(t.bubble.now))
	}
	if t.since != 0 {
		h.Add(countFunc(r.live, func(other *task) bool { return other.since != 0 && other.since < t.since }))
	}
}

func (s *site) identityOrZero() uint64 {
	if s == nil {
		return 0
	}
	return s.identity
}

func countFunc[T any](list []T, counts func(T) bool) (count uint64) {
	for _, item := range list {
		if counts(item) {
			count++
		}
	}
	return count
}

func (r *run) hashCall(h *hasher, t *task) {
	c := &t.call
	if c.cases != nil || c.op == hook.ReadLock {
		h.AddFlags(r.settled(t))
	}
	switch {
	case c.cases != nil:
		for _, k := range c.cases {
			r.hashCase(h, t, k)
		}
	case c.op == hook.Sleep:
		h.Add(uint64(max(r.timeLeft(int64(c.n), t.bubble), 0)))
		h.Add(c.m)
		h.AddFlags(r.setBeforeStall(guards(c.site, int64(c.m)), r.Waits[t.wait].Since))
	case c.op == hook.Fire:
		h.AddPointer(c.p)
		h.Add(uint64(max(r.timeLeft(int64(c.n), t.bubble), 0)))
	case c.op == hook.BubbleRun:
		h.Add(uint64((*bubble)(c.q).id))
	default:
		h.AddPointer(c.p)
		h.AddPointer(c.q)
		h.AddInteger(c.n)
		h.Add(c.m)
	}
}

// hashCase adds a case, with its place in the queues of its channel.
func (r *run) hashCase(h *hasher, t *task, k channelCase) {
	h.AddFlags(k.send)
	h.AddCase(k.p, k.send, k.value)
	if k.channel != nil && r.clock.epoch > proc.early.clock.epoch {
		ahead := func(w waiter) bool { return w.task.epoch < t.epoch }
		h.Add(countFunc(r.waiting(k.channel, true), ahead) + countFunc(r.waiting(k.channel, false), ahead))
	}
}

func (r *run) timeLeft(deadline int64, b *bubble) int64 {
	if deadline == never {
		return never
	}
	return deadline - r.now(b)
}

// setBeforeStall reports whether a wait is a guard of which a stall has used up a part.
func (r *run) setBeforeStall(guard bool, set int32) bool { return guard && set < r.stall.latest }
