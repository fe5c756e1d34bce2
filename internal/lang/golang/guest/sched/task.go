package sched

import (
	"slices"
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// A task is a goroutine.
type task struct {
	g                unsafe.Pointer // nil for a timer's function that has yet to start
	id               int32
	index            int     // among the live tasks, when the last state was hashed
	path             []int32 // its place in the spawn tree
	place            uint64  // a hash of that
	children         int32
	function, origin *site
	label            string // the name of the next goroutine that it starts
	complaint        []byte // what it last wrote to standard error
	bubble           *bubble
	self             object // stands for the task in footprints

	started  bool
	daemon   bool
	runsTest bool
	early    bool // it was started while booting

	call   call
	answer uint64
	took   int32 // the case by which it last moved
	wait   int32 // its place in the run's Waits
	last   int32 // the last step in which it moved
	steps  uint64
	epoch  int32 // the clock's epoch when the task came to its call
	since  int32 // its place in the queue under FIFO order, or 0 if it has no option
	offers int   // how often it has had the option to deviate in this step

	admitted bool // it may read-lock, though a writer has asked; see admitReaders

	cond     *object // the Cond that it waits on
	ticket   uint32
	notified int32 // the step that has signalled it

	random       uint64 // the state of its wide draws
	serials      uint64
	pooled       uint64 // how many items it has put into pools
	foreignLocks int    // how many locks it holds within the standard library
	loop
	libraryTask
}

// A call is an operation that a task is about to do.
type call struct {
	op     hook.Op
	p, q   unsafe.Pointer
	n, m   uint64
	site   *site
	object *object
	cases  []channelCase
	polls  bool

	trusted bool // it is part of a stretch
	enters  bool // it has to be the first of its stretch
}

// A waiter is one case of a task's call.
type waiter struct {
	task *task
	kase int32
}

// spareTasks are those that earlier runs have made. Allocating is slow, as the race detector hears of all new memory.
type spareTasks struct {
	all  []*task
	used int // by this run
}

func (s *spareTasks) take() *task {
	const most = 1000
	if proc.booting || s.used == most { // those of booting outlive their run
		return new(task)
	}
	if s.used == len(s.all) {
		s.all = append(s.all, new(task))
	}
	s.used++
	return s.all[s.used-1]
}

func (r *run) newTask(parent *task, child int32) *task {
	t := proc.spareTasks.take()
	*t = task{function: proc.sites.unknown(), origin: proc.sites.unknown(), last: r.step, path: t.path[:0], loop: loop{laps: t.laps[:0]}}
	r.place(t, parent, child)
	return t
}

// place adds a task to the run.
func (r *run) place(t, parent *task, child int32) {
	record := wire.Task{Child: child, Born: r.step}
	t.id, t.path, t.place = int32(len(r.Tasks)), append(t.path[:0], child), planned.Child(0, int(child))
	if parent != nil {
		t.path, t.place = append(append(t.path[:0], parent.path...), child), planned.Child(parent.place, int(child))
		record.Parent, t.daemon, t.bubble = parent.id, parent.early, parent.bubble
	}
	if t.bubble != nil {
		t.bubble.live++
	}
	r.Tasks = append(r.Tasks, record)
	at, _ := slices.BinarySearchFunc(r.live, t, func(a, b *task) int { return slices.Compare(a.path, b.path) })
	r.live = slices.Insert(r.live, at, t)
}

// unusedTopPlace returns a place for a task that no task of the run has started.
func (r *run) unusedTopPlace() int32 { return int32(len(proc.early.tasks) + 2 + len(r.Tasks)) }

// name records what a task runs, and where it was started.
func (r *run) name(t *task, function, origin *site) {
	t.function, t.origin = function, origin
	t.daemon = t.daemon || function.excused()
	record := &r.Tasks[t.id]
	record.Function, record.Site, record.Daemon = function.id, origin.id, t.daemon
}

// adopt adds a task that was left waiting by booting.
func (r *run) adopt(t *task, number int32) {
	t.early, t.daemon, t.last, t.since, t.self, t.loop, t.notified = true, true, 0, 0, object{}, loop{}, 0
	r.place(t, nil, number)
	r.name(t, t.function, t.origin)
	c := t.call
	for i := range c.cases {
		if channel := c.cases[i].channel; channel != nil {
			c.cases[i].channel = r.object(c.cases[i].p)
		}
	}
	r.resolve(&c)
	if c.op == hook.WriteLock {
		c.object.asker = t
	}
	r.arrive(t, c)
	if !varied() {
		t.epoch-- // it has come to rest
	}
}

// spawn adds the task of a go statement.
func (r *run) spawn(parent *task, g, function unsafe.Pointer, at *site) {
	parent.children++
	t := r.newTask(parent, parent.children)
	t.g = g
	r.name(t, proc.sites.ofFunction(function), at)
	t.runsTest = parent.label != ""
	r.Tasks[t.id].Label, parent.label = r.text(parent.label), ""
	r.arrive(t, call{op: hook.Start, site: t.function})
}

// remove takes a task that has ended out of the run.
func (r *run) remove(t *task) {
	at := slices.Index(r.live, t)
	r.live = slices.Delete(r.live, at, at+1)
	r.Tasks[t.id].Ended = r.step
	r.finalizers.checked = false
	r.fold(0)
	if b := t.bubble; b != nil {
		b.live, b.ends = b.live-1, append(b.ends, r.step)
	}
	if t == r.root && proc.Test {
		r.standstill.returned = true
	}
}

// arrive records that a task waits to make a call.
func (r *run) arrive(t *task, c call) {
	t.call, t.epoch, t.wait = c, r.clock.epoch, int32(len(r.Waits))
	r.fold(uint64(c.op)<<32 | uint64(c.site.user.line))
	from := len(r.Wants)
	r.addWants(&c, true)
	for i := range t.spin {
		r.addWants(&t.spin[i].call, false)
	}
	for _, want := range r.Wants[from:] {
		r.spare[want.Object].wanted = true
	}
	r.Waits = append(r.Waits, planned.Wait{Task: t.id, Since: r.step, Wants: since(r.Wants, from)})
	record := wire.Call{Op: c.op, Site: c.site.id, Amount: int64(c.n), Cases: int32(len(c.cases)), Spins: t.spin != nil}
	if c.op == hook.Sleep {
		record.Amount = int64(c.m)
	}
	if c.op == hook.IO {
		record.Size = int32(min(c.io().Size, 1<<30))
	}
	if c.object != nil {
		record.Object = c.object.id
	}
	for i, k := range c.cases {
		if k.channel == nil {
			record.Nil |= 1 << i
		}
		if k.send {
			record.Sends++
		}
	}
	r.followLibrary(t, &record)
	r.Calls = append(r.Calls, record)
}
