package sched

import (
	"runtime"
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// proc is what outlives a run.
var proc process

type process struct {
	wire.Setup
	controller unsafe.Pointer
	sites      siteTable
	run        run

	booting bool              // packages are being initialised, or TestMain has yet to run the tests
	entry   func()            // what each run starts with
	excuses func(string) bool // says which functions may leak
	early   early             // what was left from booting
	hasher  hasher
	dirty   bool
	known   knownStates

	resumes   uint64 // how often a task has been given its turn
	collectAt uint64 // the size of the heap from which garbage is collected between runs
	in, out   []byte

	inspection inspection
	spareTasks spareTasks
}

// early is what each run inherits from booting.
type early struct {
	keyOrder
	pools   map[unsafe.Pointer][]pooled
	tasks   []*task
	timers  []timer
	clock   clock
	output  string
	notes   []wire.Note
	cores   uint64
	foreign bool // see [unread]

	finalizers []finalizer
}

const (
	bootSteps  = 1_000_000
	flushBytes = 32 << 10
	spareHeap  = 2 << 20
	maxHeap    = 256 << 20 // how much a process may grow before it is replaced
)

// control is the controller's function. The main goroutine is waiting for its turn.
//
//go:linkname control
func control(main unsafe.Pointer) {
	p := &proc
	p.controller = self()
	p.receive(&p.Setup)
	p.awaitDebugger()
	p.boot(main)
	baseline, _ := status()
	for request := new(wire.Request); ; p.flush() {
		p.receive(request)
		p.known.update(request)
		for range 1 + request.Ahead {
			p.run.play(&request.Plan)
			p.cleanUp(baseline)
			if p.answer(); p.run.End != wire.Returned {
				break
			}
			request.Seed++
		}
	}
}

// boot runs the program until it is ready to be explored. If it ends instead, that
// is the answer to any request.
func (p *process) boot(main unsafe.Pointer) {
	r := &p.run
	p.booting = true
	r.reset(bootPlan())
	r.clock.now, r.Booting = p.Start, true
	startClock(p.Start)
	p.startFiles()
	first := r.newTask(nil, 1)
	first.g, first.started = main, true
	r.arrive(first, call{op: hook.Start, site: p.sites.unknown()})
	r.begin()
	r.loop()
	if p.entry == nil || r.End != wire.Returned {
		r.explainBoot(first)
		r.truncate(r.start)
		p.receive(new(wire.Request))
		p.dirty = true
		p.answer()
	}
	p.early = early{tasks: append([]*task(nil), r.live...), clock: r.clock, output: string(r.printed)}
	p.early.notes, p.early.cores, p.early.keyOrder = r.inheritedNotes(), r.cores, r.keyOrder
	for _, t := range r.timers {
		p.early.timers = append(p.early.timers, *t)
	}
	raceAcquire(p.controller)
	pools, items := r.keepPools()
	p.early.pools = pools
	p.early.foreign, p.early.finalizers = r.unread.foreign, r.inheritedFinalizers()
	p.hasher.Snapshot.Take(p.Regions, items)
	if p.Debugger == 0 && !p.Inspected {
		p.hasher.Snapshot.Guard()
	}
	freezeFiles()
	p.booting, p.dirty = false, false
}

// explainBoot says why a program has not come to its tests or main function, and where its first task is.
func (r *run) explainBoot(first *task) {
	var reason string
	switch {
	case r.End == wire.Panicked || r.End == wire.Raced:
		return
	case r.End == wire.Refused:
		reason = r.String(r.Message)
	case r.Exited && r.Status == 0 && proc.Test:
		r.End, r.Message = wire.Returned, r.text("the package exits without running its tests")
		return
	case r.Exited:
		reason = "exits"
		if complaint := r.String(r.Message); complaint != "" {
			reason += " with the message " + complaint
		}
	default:
		if reason = "blocks"; r.End == wire.Cut {
			reason = "takes too many steps"
		}
		if proc.entry == nil && first.g != nil {
			r.Traceback = proc.sites.traceback(first.g)
		}
	}
	r.End, r.Message = wire.Refused, r.text("does not get as far as its tests or main function: it "+reason)
}

// cleanUp puts the process back as it was after booting, or marks it as dirty.
func (p *process) cleanUp(baseline uint64) {
	r := &p.run
	for _, t := range r.live {
		p.dirty = p.dirty || t.foreignLocks > 0
	}
	if p.dirty {
		return
	}
	r.killing = true
	p.hasher.Races.Reset()
	for _, t := range r.live {
		if t.g != nil && !t.early {
			kill(t.g, t.started)
		}
	}
	raceAcquire(p.controller)
	if len(p.early.tasks) == 0 { // the controller starts all other tasks, or their ancestors
		raceNextEra()
	}
	p.hasher.Snapshot.Restore(raceCount() > r.races)
	p.dirty = !resetFiles()
	// Collecting between runs keeps the collector from interrupting a task.
	if heap, _ := status(); heap > p.collectAt {
		if p.collectAt != 0 {
			runtime.GC()
			p.hasher.Snapshot.Restore(false) // the collector has opened guards, as it keeps marks beside small objects
		}
		heap, _ = status()
		p.collectAt, p.dirty = 2*heap+spareHeap, p.dirty || heap > baseline+maxHeap
	}
}

func (p *process) answer() {
	r := &p.run
	r.MustRestart = p.dirty
	p.sites.export(r)
	if r.plan.Brief && r.End == wire.Returned && p.Test && !r.Booting {
		r.abridge()
	}
	p.endPauses()
	if p.out = wire.Append(p.out, &r.Run); len(p.out) > flushBytes || r.MustRestart {
		p.flush()
	}
	if r.MustRestart {
		quit()
	}
}

// abridge leaves only the last state in the record. See [planned.Plan.Brief].
func (r *run) abridge() {
	last, notes := planned.Step{State: r.Steps[len(r.Steps)-1].State}, r.Notes
	r.Omitted = int32(len(r.Steps) - 1)
	r.truncate(mark{})
	r.Steps, r.Notes = append(r.Steps, last), notes
}

func (p *process) flush() {
	move(wire.AnswerFile, p.out, true)
	p.out = p.out[:0]
}

func (p *process) receive(m wire.Message) {
	header := make([]byte, wire.HeaderSize)
	move(wire.RequestFile, header, false)
	p.in = append(p.in[:0], make([]byte, wire.Size(header))...)
	move(wire.RequestFile, p.in, false)
	wire.Read(p.in, m)
}

// move reads or writes all of b. The process ends if ravel has gone.
func move(fd int32, b []byte, writing bool) {
	for len(b) > 0 {
		n := transfer(fd, b, writing)
		if n <= 0 {
			quit()
		}
		b = b[n:]
	}
}

// watch refuses a program once a task has had one turn for some seconds. It gets to
// run when the runtime preempts that task, or the task blocks in the operating system.
//
//go:linkname watch
func watch() {
	const second = 1e9
	var turn uint64
	var since int64
	for p, r := &proc, &proc.run; ; {
		now := realSleep(second / 2)
		if r.current == nil || p.resumes != turn || p.Debugger != 0 {
			turn, since = p.resumes, now
		} else if now-since > 4*second {
			r.over = false
			r.fail(wire.Refused, r.current, "has run for seconds without a channel operation, lock or other step")
			r.truncate(r.start)
			p.dirty = true
			p.answer()
		}
	}
}
