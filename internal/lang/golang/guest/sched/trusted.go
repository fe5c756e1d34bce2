package sched

import (
	"slices"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// A step that starts with an operation of a trusted library is a stretch. It goes on, in one
// order, through all the operations of trusted libraries that it makes possible, in any
// goroutine. These operations wait for a step of their own, since the user's code can tell when they happen:
//
//   - the first of each call from the user's code, and the first after a handler has returned;
//   - one that could go ahead before the stretch began, as after the user's cancellation, or a timeout;
//   - a select that has a choice between a cancellation or a timer and some other case;
//   - a cancellation that a running handler may see;
//   - the arrival of a part of an HTTP body, since one Read may get several parts.
//
// For the search, a stretch is one step that makes the accesses of all its operations. It
// also writes an object that stands for the memory of the libraries, so any two stretches conflict.
type stretch struct {
	active    bool
	sendsPart bool // it began as the user's code sent a part of a body
	uses      []use
	memory    *object
	boundary  *object // is touched by the user's steps that a stretch might conflict with
}

// longestStretch bounds the operations of a stretch, as a library may work for ever.
const longestStretch = 50_000

// trusts reports whether the operations of a library run in stretches. In half of the varied runs none do.
func (r *run) trusts(l wire.Library) bool {
	if l == 0 || proc.Included&l.Set() != 0 {
		return false
	}
	r.Trusted |= l.Set()
	return r.runSeed%2 == 0
}

// passesInLibrary marks a call that a trusted library makes. It reports whether the call was
// done on the spot, as one on a lock or an atomic is within a stretch.
func (r *run) passesInLibrary(t *task, c *call) bool {
	library := t.libraryOf(c)
	if library == 0 {
		t.caller = 0
		return false
	}
	c.trusted, c.enters = r.trusts(library), t.startsCall(c.site)
	if !c.trusted {
		return false
	}
	t.progress()
	c.enters = c.enters || !r.stretch.active || c.site.answers && !t.answering
	t.followRequest(c)
	simple := c.op >= hook.Lock && c.op <= hook.TryWriteLock || c.op >= hook.Once && c.op <= hook.MapWrite
	return simple && !c.enters && r.passesQuietly(t, c)
}

// followRequest keeps track of whether a server's task is between two handlers. A handler that has no
// step of its own must still stop before its answer, which would order it before later ones and hide their data races.
func (t *task) followRequest(c *call) {
	switch {
	case c.site.caller != 0, c.readsSocket():
		t.answering = false
	case c.enters:
		t.answering = true
	}
}

func (c *call) readsSocket() bool { return c.op == hook.IO && hook.IOKind(c.n) == hook.IORead }

// startsCall reports whether an operation is the first of a call from the user's code. In a
// loop each call has the same stack, and is known by its first operation.
func (t *task) startsCall(at *site) bool {
	if at.caller == t.caller && at != t.firstSite {
		return false
	}
	t.caller, t.firstSite, t.toldAt = at.caller, at, nil
	// A body that is read as soon as its message has arrived is part of the same exchange.
	return at.caller != 0 && !at.onBody
}

func (o option) trusted() bool {
	return o.task.call.trusted || o.partner != nil && o.partner.call.trusted
}

// sendsPart reports whether an option flushes a response, or writes to a pipe that is the body of a request.
func (o option) sendsPart() bool {
	c := &o.task.call
	if o.partner != nil && c.trusted != o.partner.call.trusted {
		return true
	}
	return c.enters && c.site.flushes
}

func (r *run) stretchObjects() *stretch {
	s := &r.stretch
	if s.memory == nil {
		s.memory, s.boundary = r.newObject(nil), r.newObject(nil)
	}
	return s
}

// stretchUses appends what must wake an option that is asleep, if it starts a stretch. What else
// the stretch would use is not known, so any step on a channel, context, socket or file wakes it.
func (r *run) stretchUses(o option, uses []use) []use {
	if !o.trusted() {
		return uses
	}
	s := r.stretchObjects()
	return append(uses, use{object: s.memory}, use{object: s.boundary})
}

// moveOn takes the step of a task.
func (r *run) moveOn(o option) {
	if o.trusted() {
		r.takeStretch(o)
		return
	}
	op := o.task.call.op
	if r.stretch.boundary != nil && op != hook.Start && (op < hook.Lock || op > hook.MapWrite) {
		r.stretch.boundary.touched = r.step
	}
	r.move(o)
}

func (r *run) takeStretch(first option) {
	s, before, wait := r.stretchObjects(), r.mark(), first.task.wait
	r.holdOthers(first)
	s.sendsPart = first.sendsPart()
	s.active, s.uses = true, append(s.uses[:0], use{object: s.memory, rivals: anyKind})
	last, hash := first.task, planned.Mix(r.hash, first.task.place+uint64(first.kase))
	if first.partner != nil {
		hash = planned.Mix(hash, first.partner.place+uint64(first.partnerCase))
	}
	r.moveTrusted(first)
	for range longestStretch {
		o, found := r.nextInStretch(last)
		if !found || r.over || raceCount() > r.races {
			break
		}
		r.moveInStretch(o)
		last = o.task
		r.Folded++
	}
	r.useWhatWasWanted(before.waits)
	s.active = false
	for _, u := range s.uses {
		r.access(u)
	}
	r.dropInnerWaits(before)
	r.extendWants(wait, first.kase)
	r.rehash(hash, before)
	r.Effects[r.step].NoOp = false
}

// holdOthers keeps the tasks that can move already out of a stretch. When a cancellation has woken
// several of a library's own goroutines, though, they all hear of it together.
func (r *run) holdOthers(first option) {
	woken := func(t *task) bool { return !t.call.enters && t.call.cases != nil }
	for _, o := range r.options {
		for _, t := range [2]*task{o.task, o.partner} {
			if t == nil || t == first.task || t == first.partner {
				continue
			}
			if !woken(first.task) || !woken(t) || t.call.site.caller != 0 {
				t.held = r.step
			}
		}
	}
}

// moveInStretch does an operation that does not count towards a busy loop.
func (r *run) moveInStretch(o option) {
	t := o.task
	r.useWanted(&r.Waits[t.wait])
	busy, polls := t.busy, t.polls
	if o.partner != nil {
		r.useWanted(&r.Waits[o.partner.wait])
		o.partner.busy--
	}
	r.moveTrusted(o)
	t.busy, t.polls = busy, polls
}

// nextInStretch stays with the task that moved last, unless it yields, and then goes round the others.
func (r *run) nextInStretch(last *task) (option, bool) {
	r.listWaiters()
	start := slices.Index(r.live, last)
	if start < 0 || last.call.op == hook.Yield {
		start++
	}
	for i := range r.live {
		t := r.live[(start+i)%len(r.live)]
		if !r.joinsStretch(t) {
			continue
		}
		r.options = r.options[:0]
		r.addOptions(t)
		if len(r.options) == 0 {
			continue
		}
		r.dropKnownCancellation(t)
		if o := r.options[0]; !r.isUsersChoice(t) && (o.partner == nil || r.joinsStretch(o.partner)) {
			return o, true
		}
	}
	return option{}, false
}

func (o option) takesCancelled() bool {
	return o.task.call.cases != nil && o.kase != planned.NoCase && o.task.call.cases[o.kase].channel.cancelled
}

// dropKnownCancellation makes a task that is back at a select, in which it has heard of a cancellation,
// take another case if it has one. net/http would otherwise hear of it any number of times.
func (r *run) dropKnownCancellation(t *task) {
	other := func(o option) bool { return !o.takesCancelled() }
	if t.toldAt == t.call.site && slices.ContainsFunc(r.options, other) {
		r.options = slices.DeleteFunc(r.options, option.takesCancelled)
	}
}

// moveTrusted does an operation of a stretch.
func (r *run) moveTrusted(o option) {
	if o.takesCancelled() {
		o.task.toldAt = o.task.call.site
	}
	r.move(o)
}

func (r *run) joinsStretch(t *task) bool { return t.call.trusted && !t.call.enters && t.held != r.step }

// isUsersChoice reports whether the user's code can tell when, or how, a task does its operation.
// The task's options are in r.options.
func (r *run) isUsersChoice(t *task) bool {
	c := &t.call
	if c.readsSocket() {
		return r.stretch.sendsPart
	}
	if c.op == hook.Cancel && !c.changesNothing() {
		return slices.ContainsFunc(r.live, func(other *task) bool { return other.handlesFor(t) })
	}
	if !slices.ContainsFunc(r.options, func(o option) bool { return o.kase != r.options[0].kase }) {
		return false
	}
	return slices.ContainsFunc(r.options, func(o option) bool {
		return o.takesCancelled() || o.kase != planned.NoCase && c.cases[o.kase].channel.timer != nil
	})
}

// handlesFor reports whether a task runs a handler on the connection that another watches.
// Servers start the one from the other.
func (t *task) handlesFor(watcher *task) bool {
	if t.call.site == nil || t.call.site.caller == 0 || t.origin.library == 0 {
		return false
	}
	return t.isParentOf(watcher) || watcher.isParentOf(t)
}

func (t *task) isParentOf(other *task) bool {
	return slices.Equal(t.path, other.path[:len(other.path)-1])
}

// use adds an access to those of the stretch, in which each object appears once.
func (s *stretch) use(u use) {
	u.delta = 0
	at := slices.IndexFunc(s.uses, func(known use) bool { return known.object == u.object })
	if at < 0 {
		s.uses = append(s.uses, u)
		return
	}
	known := &s.uses[at]
	known.rivals |= u.rivals
	if known.mode != u.mode {
		known.mode = planned.Write
	}
}

// useWanted makes the stretch read what an operation depends on. Had the user cancelled a context
// first, a select would have had another case to take.
func (r *run) useWanted(w *planned.Wait) {
	for _, want := range planned.In(r.Wants, w.Wants) {
		r.stretch.use(use{object: r.spare[want.Object], mode: planned.Read, rivals: sends | receives | closes | writes})
	}
}

// useWhatWasWanted does the same for the operations at which the stretch has come to a stop.
func (r *run) useWhatWasWanted(firstWait int) {
	for _, t := range r.live {
		if int(t.wait) >= firstWait && r.joinsStretch(t) {
			r.useWanted(&r.Waits[t.wait])
		}
	}
}

// dropInnerWaits takes the waits that began and ended within the stretch out of the record.
func (r *run) dropInnerWaits(before mark) {
	kept, wants := before.waits, before.wants
	for i := before.waits; i < len(r.Waits); i++ {
		w := r.Waits[i]
		if w.Until != 0 {
			continue
		}
		n := copy(r.Wants[wants:], planned.In(r.Wants, w.Wants))
		w.Wants = planned.Span{From: int32(wants), To: int32(wants + n)}
		r.Waits[kept], r.Calls[kept] = w, r.Calls[i]
		if at := slices.IndexFunc(r.live, func(t *task) bool { return t.id == w.Task }); at >= 0 {
			r.live[at].wait = int32(kept)
		}
		kept, wants = kept+1, wants+n
	}
	r.Waits, r.Calls, r.Wants = r.Waits[:kept], r.Calls[:kept], r.Wants[:wants]
}

// rehash names a stretch by its first operation, its picks and where it has left the tasks. The
// operations in between may differ in the first run of a process, in which a library fills its caches.
func (r *run) rehash(first uint64, before mark) {
	r.hash = first
	for _, p := range r.Picks[before.picks:] {
		r.fold(uint64(p.Value))
	}
	for _, t := range r.live {
		if int(t.wait) >= before.waits && t.call.site != nil { // a task that has failed has no call
			r.fold(t.place + uint64(t.call.op)<<32 + uint64(t.call.site.user.line))
		}
	}
}

// extendWants makes the wait that started a stretch depend on all that the stretch has used.
func (r *run) extendWants(wait, kase int32) {
	from := len(r.Wants)
	r.Wants = append(r.Wants, planned.In(r.Wants, r.Waits[wait].Wants)...)
	for _, u := range r.stretch.uses {
		want := planned.Want{Object: u.object.id, Case: kase, Kind: anyKind}
		if u.mode == planned.Read {
			want.Kind = reads | pollsToReceive | pollsToSend
		}
		r.Wants = append(r.Wants, want)
	}
	r.Waits[wait].Wants = since(r.Wants, from)
}
