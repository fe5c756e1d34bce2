package sched

import (
	"slices"
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// A run is one schedule, and its record.
type run struct {
	wire.Run
	chooser
	variation
	keyOrder
	clock   clock
	stall   stall
	stretch stretch
	unread  unread

	live    []*task // in the order of their places
	root    *task
	current *task // the task that has its turn
	options []option
	objects map[unsafe.Pointer]*object
	spare   []*object // objects that were made for earlier runs, and are used again
	used    int       // how many of those this run has taken
	timers  []*timer
	pools   map[unsafe.Pointer]*pool
	files   *object
	stdout  *object
	printed []byte

	goroutines *object // see census

	overtaken []option // the options of the tasks, if a stall is on offer too
	bubbles   []*bubble

	step     int32    // the number of the step being taken
	hashes   []uint64 // for each step, a hash of its history
	hash     uint64   // a hash of what the step being taken has done
	after    int      // where its part of After starts
	barrier  int32    // the last step that waited for all else
	uses     []use    // the accesses of the step being taken
	sleepers []sleeper
	listings int32 // how often the waiters of channels were listed

	setsDeadline bool // the step being taken has set a timer or begun a sleep

	races      int // how many races the detector had seen before this run
	cores      uint64
	seedChange uint64 // one for all generators that are seeded with the time, so that equal seeds stay equal
	finalizers finalizers
	measured   bool // the program has read the figures of the heap
	metLate    bool // two tasks have met although neither could block; see meeting.go
	over       bool
	killing    bool

	start      mark // the length of the record at the end of the set-up
	standstill standstill
}

// maxOptions bounds the record of a run with very many tasks.
const maxOptions = 4 << 20

func (r *run) reset(plan *planned.Plan) {
	r.truncate(mark{})
	r.Traceback, r.Sites, r.Text, r.Ending = r.Traceback[:0], r.Sites[:0], r.Text[:0], wire.Ending{}
	r.Stacks, r.Names, r.Omitted = r.Stacks[:0], r.Names[:0], 0
	if r.objects == nil {
		r.objects = map[unsafe.Pointer]*object{}
	}
	clear(r.objects)
	proc.spareTasks.used = 0
	*r = run{
		Run: r.Run, objects: r.objects, spare: r.spare, live: r.live[:0], options: r.options[:0], hashes: r.hashes[:0], uses: r.uses,
		races: raceCount(), cores: uint64(proc.Processors),
	}
	seedMaps(proc.Seed)
	proc.hasher.Races.Reset()
	r.chooser.start(plan)
	setWiping(r.merges())
	r.files, r.stdout = r.newObject(nil), r.newObject(nil)
	r.Tasks = append(r.Tasks, wire.Task{}) // the clock
	r.Effects = append(r.Effects, wire.Effect{})
}

// play runs a plan from where booting ended.
func (r *run) play(plan *planned.Plan) {
	r.reset(plan)
	r.clock, r.Output = proc.early.clock, r.text(proc.early.output)
	r.clock.epoch++
	r.cores, r.finalizers.all = proc.early.cores, slices.Clone(proc.early.finalizers)
	r.root = r.newTask(nil, 1)
	r.root.g, r.root.runsTest = newGoroutine(proc.entry, nil), true
	r.arrive(r.root, call{op: hook.Start, site: proc.sites.unknown()})
	for i, t := range proc.early.tasks {
		r.adopt(t, int32(i+2))
	}
	for _, t := range proc.early.timers {
		t.early = true
		r.addTimer(&t)
	}
	r.Notes = append(r.Notes, proc.early.notes...)
	if len(proc.early.tasks) > 0 && !varied() {
		r.note(wire.StartedEarly, proc.early.tasks[0].origin)
	}
	r.begin()
	r.loop()
}

// begin records the set-up as step 0.
func (r *run) begin() {
	r.hashes = append(r.hashes, 0)
	r.Steps = append(r.Steps, planned.Step{State: 1})
	r.start = r.mark()
}

// loop takes steps until the run is over.
func (r *run) loop() {
	for r.pause(); !r.over; r.pause() {
		r.listOptions()
		r.noteState()
		if len(r.options) == 0 {
			r.conclude()
			r.retrySpins()
			break
		}
		if r.isKnown() {
			r.end(wire.Asleep)
			break
		}
		if r.atLimit() {
			break
		}
		if chosen := r.choose(); chosen < 0 {
			r.end(wire.Asleep)
		} else {
			r.take(chosen)
			if r.over {
				r.listOptions() // to tell who was waiting
				r.noteState()
			}
		}
	}
	r.Work = r.step
	r.cutBack()
	r.recordBusyTasks()
	r.noteGarbage()
	r.concludeMeetings()
	r.concludeStall()
	r.recordBootOutput()
	r.stopAtFailure()
}

func (r *run) end(how wire.End) {
	if !r.over {
		r.over, r.End = true, how
	}
}

// fail ends the run because of what a task is doing.
func (r *run) fail(how wire.End, t *task, message string) {
	if !r.over {
		r.end(how)
		r.Message, r.Traceback = r.text(message), proc.sites.traceback(t.g)
	}
}

func (r *run) text(s string) planned.Span {
	r.Text = append(r.Text, s...)
	return since(r.Text, len(r.Text)-len(s))
}

// since returns the span of what was appended to a list from an index on.
func since[T any](list []T, from int) planned.Span {
	return planned.Span{From: int32(from), To: int32(len(list))}
}

// note records something for the verdict to mention, once in a step.
func (r *run) note(kind wire.NoteKind, at *site) {
	for i := len(r.Notes) - 1; i >= 0 && r.Notes[i].Step == r.step; i-- {
		if r.Notes[i].Kind == kind {
			return
		}
	}
	r.Notes = append(r.Notes, wire.Note{Site: at.id, Step: r.step, Kind: kind})
}

// take takes a step.
func (r *run) take(chosen int) {
	o := r.options[chosen]
	r.step++
	r.Effects = append(r.Effects, wire.Effect{})
	before := r.mark()
	step := planned.Step{Taken: int32(chosen), Barrier: o.task == nil || o.task.call.op == hook.BubbleWait}
	previous := r.Steps[r.step-1].State
	r.hash, r.setsDeadline = 0, false
	r.after = before.after
	if r.comesAfter(r.barrier); step.Barrier {
		r.barrier, r.hash = r.step, previous
	}
	if step.Barrier && !o.stalls() {
		r.clock.epoch++
		r.endStall()
	}
	switch {
	case o.stalls():
		r.moveInStall()
	case o.task == nil:
		r.moveClock()
	default:
		step.Task, step.Final, step.Yields = o.task.id, o.task.call.op == hook.Exit, o.task.call.op == hook.Yield
		r.moveOn(o)
	}
	r.wakeSleepers()
	if raceCount() > r.races {
		r.over = r.over && (r.End != wire.Failed || r.stall.began == 0) // a stall may excuse the failure, but not the race
		r.end(wire.Raced)
	}
	if _, callback := status(); callback && !r.over {
		r.end(wire.Refused)
		r.Message = r.text("is called back from C")
	}
	r.recordOutput()
	var history uint64
	for _, earlier := range r.After[before.after:] {
		history += r.hashes[earlier]
	}
	r.hashes = append(r.hashes, planned.Mix(r.hash, history))
	if step.State = previous + r.hashes[r.step]; proc.FIFO {
		step.State = planned.Mix(step.State, previous) // the order of the queue is part of the state
	}
	step.Narrowed = slices.ContainsFunc(r.Notes[before.notes:], leavesOutChance)
	step.Aborts = r.over && !step.Final && r.stall.began != 0
	step.Now, step.SetsDeadline = r.clock.now-proc.early.clock.now+r.clock.inBubbles, r.setsDeadline
	step.After, step.Accesses, step.Picks = since(r.After, before.after), since(r.Accesses, before.accesses), since(r.Picks, before.picks)
	r.Steps = append(r.Steps, step)
}

// fold makes something part of the history of the step being taken.
func (r *run) fold(x uint64) { r.hash = planned.Mix(r.hash, x) }

// comesAfter records that the step being taken depends on an earlier one.
func (r *run) comesAfter(earlier int32) {
	if earlier == 0 || earlier == r.step {
		return
	}
	const nearby = 8 // where repeats are; one that is missed does no harm
	for _, known := range r.After[max(r.after, len(r.After)-nearby):] {
		if known == earlier {
			return
		}
	}
	r.After = append(r.After, earlier)
}

// move lets the task of an option do its operation, with those that it wakes.
func (r *run) move(o option) {
	t := o.task
	r.uses = r.usesOf(o, r.uses[:0])
	if t.early || o.partner != nil && o.partner.early {
		proc.dirty = true
	}
	for _, u := range r.uses {
		r.access(u)
	}
	r.checkMeeting(o)
	r.noteLap(o)
	woken := r.wokenBy(t)
	first, second := waiter{t, o.kase}, waiter{o.partner, o.partnerCase}
	switch {
	case o.partner == nil:
		r.resume(first)
	case t.call.cases[o.kase].channel.buffered():
		r.resume(first)
		r.resume(second)
	default:
		r.prepare(second)
		r.turn(second.task, blockUntilMet)
		r.resume(first)
		r.turn(second.task, switchTo)
	}
	for _, w := range woken {
		if _, _, closed := channelState(w.task.call.cases[w.kase].channel.p); closed {
			proc.dirty = proc.dirty || w.task.early
			r.resume(w)
		}
	}
}

func (r *run) resume(w waiter) {
	if r.prepare(w); w.task.call.op != hook.Exit {
		r.turn(w.task, switchTo)
	}
}

// prepare ends a task's wait, and does the scheduler's part of its operation.
func (r *run) prepare(w waiter) {
	t := w.task
	r.fold(t.place + uint64(w.kase))
	r.comesAfter(t.last)
	r.Waits[t.wait].Until = r.step
	t.last, t.self.touched, t.since, t.offers = r.step, r.step, 0, 0
	t.took = w.kase
	t.steps++
	t.busy++
	if t == r.root {
		r.restartStandstill()
	}
	r.apply(t, w.kase)
}

// turn lets a task run until it stops again.
func (r *run) turn(t *task, wake func(unsafe.Pointer)) {
	proc.resumes++
	r.current, t.started = t, true
	enterBubble(t.bubble.identity())
	wake(t.g)
	r.current = nil
}
