package kernel

import (
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/sim/internal/value"
)

// A Ref is a task or Var, with the name that people see.
type Ref struct {
	Place *Place
	Name  string
}

// Compare orders tasks as the spawn tree does.
func Compare(a, b Ref) int { return comparePlaces(a.Place, b.Place) }

// FIFO reports whether tasks run in the order in which they are woken.
func (e *Engine) FIFO() bool { return e.fifo }

// AnyTimers reports whether any pending timer may fire at any step.
func (e *Engine) AnyTimers() bool { return e.anyTimers }

// Capture returns an immutable copy of x, which must be a value that a Var can hold.
func (e *Engine) Capture(x any) *value.Value { return e.caller("Capture").capture(x) }

// NoValue is the result of a task that has none.
type NoValue struct{}

func (th *thread) capture(x any) *value.Value {
	if x == (NoValue{}) {
		return nil
	}
	v, held, err := th.engine.identities.Of(x)
	if err != nil {
		th.abort("passes on %v", err)
	}
	if th.machine == nil {
		th.errors = append(th.errors, held...)
	}
	return v
}

// withResult turns a function that returns a Go value into the body of an actor.
func (e *Engine) withResult(f func() any) func() *value.Value {
	return func() *value.Value {
		result := f()
		return e.caller("return").capture(result)
	}
}

func withoutResult(f func()) func() *value.Value {
	return func() *value.Value {
		f()
		return nil
	}
}

// target returns the place of a ref that user code has supplied.
func (th *thread) target(r Ref, call string) *Place {
	if r.Place == nil {
		th.abort("calls %s on a zero value, which names nothing", call)
	}
	return r.Place
}

// nextChild returns the place after the thread's last child of a kind. It may be in use already.
func (th *thread) nextChild(kind placeKind) *Place {
	if last := th.lastChild[kind]; last != nil {
		return last.nextSibling()
	}
	return th.actor.place.firstChild(kind)
}

func (th *thread) allocate(kind placeKind) *Place {
	th.lastChild[kind] = th.call(th.scratchOp(opAllocate, th.nextChild(kind), "")).place
	return th.lastChild[kind]
}

// Spawn makes a runnable task.
func (e *Engine) Spawn(name string, daemon bool, body func() any) Ref {
	th := e.writingCaller("Spawn")
	child := actor{kind: taskActor, daemon: daemon, place: th.allocate(taskPlace), name: name}
	e.noteMade(child.place, name)
	o := th.scratchOp(opSpawn, nil, "")
	o.child = newStart(child, th.history, e.withResult(body))
	th.call(o)
	return Ref{child.place, name}
}

// Current returns the running task, or the zero Ref if other code is running.
func (e *Engine) Current() Ref {
	if a := e.caller("CurrentTask").actor; a.kind == taskActor {
		return Ref{a.place, a.name}
	}
	return Ref{}
}

// CallerEndsStep reports whether a call on an object must end the step. That is so in
// a task, except within Abstract, where the call is a part of a larger one that has ended it.
func (e *Engine) CallerEndsStep() bool {
	th := e.caller("the simulator")
	return th.actor.kind == taskActor && !th.inAbstract() && !th.atomic
}

// NewVar makes a Var.
func (e *Engine) NewVar(name string, x any) Ref {
	th := e.writingCaller("NewVar")
	place := th.allocate(varPlace)
	e.noteMade(place, name)
	th.call(&op{kind: opWrite, target: place, noun: name, value: th.capture(x)})
	return Ref{place, name}
}

// Read returns a copy of a Var's value.
func (e *Engine) Read(v Ref) any {
	th := e.caller("Var.Get")
	if read := th.readForQuery(v.Place); read != nil {
		return read.Get()
	}
	return th.call(th.scratchOp(opRead, v.Place, th.unlessAbstract(v.Name))).value.Get()
}

// Write stores a copy of x in a Var.
func (e *Engine) Write(v Ref, x any) {
	th := e.writingCaller("Var.Set")
	th.call(&op{kind: opWrite, target: v.Place, verb: th.unlessAbstract("sets"), noun: v.Name, value: th.capture(x)})
}

// Result returns what a task returned, and false if it was cancelled or killed.
// The caller has seen that the task is done.
func (e *Engine) Result(task Ref) (result any, returned bool) {
	th := e.caller("Await")
	a := th.call(th.scratchOp(opResult, task.Place, ""))
	if a.value != nil {
		result = a.value.Get()
	}
	return result, a.key != 0
}

// Done reports whether a task is done.
func (e *Engine) Done(task Ref) bool { return e.caller("Done").callOnTask(opPoll, "Done", task) }

// Suspended reports whether Wake would wake a task.
func (e *Engine) Suspended(task Ref) bool {
	return e.caller("Suspended").callOnTask(opSuspended, "Suspended", task)
}

// Wake makes a suspended task runnable, and reports whether it was suspended.
func (e *Engine) Wake(task Ref) bool {
	return e.writingCaller("MakeRunnable").callOnTask(opWake, "MakeRunnable", task)
}

// Cancel asks a task to stop.
func (e *Engine) Cancel(task Ref) { e.writingCaller("Cancel").callOnTask(opCancel, "Cancel", task) }

// Kill ends a task and all below it in the spawn tree at once.
func (e *Engine) Kill(task Ref) {
	th := e.writingCaller("Kill")
	task.Name = th.unlessAbstract(task.Name)
	if killedSelf := th.callOnTask(opKill, "Kill", task); killedSelf {
		th.end(&op{kind: opKilled})
	}
}

func (th *thread) callOnTask(kind opKind, call string, task Ref) bool {
	return th.call(th.scratchOp(kind, th.target(task, call), task.Name)).key != 0
}

// Pick makes a choice. It shows in the step's text unless verb is empty.
func (e *Engine) Pick(call, verb string, question model.Pick) int64 {
	th := e.writingCaller(call)
	switch {
	case question.Of < 1:
		th.abort("calls %s with %d values to choose from", call, question.Of)
	case question.Of == 1:
		return 0
	}
	o := &op{kind: opPick, number: question.Of, verb: th.unlessAbstract(verb), extra: &opExtra{pick: question}}
	if question.Wide {
		o.noun = callSite().short()
	}
	return int64(th.call(o).key)
}

// Now returns the time.
func (e *Engine) Now() int64 { return int64(e.caller("Now").call(&op{kind: opNow}).key) }

// After sets a timer that runs an action. Actions with one deadline run in the order of the calls.
func (e *Engine) After(ticks int64, action func()) { e.after(ticks, nil, action) }

// AfterUnordered is After, except that under AnyTimers the action waits for no other.
// The key, which is not nil, must say all that the action does: a reduced search may go by that alone.
func (e *Engine) AfterUnordered(ticks int64, key any, action func()) { e.after(ticks, key, action) }

func (e *Engine) after(ticks int64, key any, action func()) {
	th := e.writingCaller("CallAfter")
	a := *th.actor
	if a.kind != actionActor {
		a = actor{kind: actionActor, place: a.place.firstChild(actionPlace), name: a.String()}
	}
	start := newStart(a, th.history, withoutResult(action))
	start.unordered = key != nil
	if start.unordered && e.checking {
		does := th.capture(key)
		start.extra = &opExtra{actionKey: does.Hash}
		if e.members != nil {
			start.term = e.valueTerm(does)
		}
	}
	th.call(&op{kind: opAfter, number: max(ticks, 0), child: start})
}

// Note adds a phrase to the step's text. If labelled is not empty, people see that in its place.
func (e *Engine) Note(text, labelled string) {
	o := &op{kind: opNote, verb: text}
	if labelled != "" {
		o.extra = &opExtra{labelled: labelled}
	}
	e.writingCaller("Note").call(o)
}

// Fail ends the run. It does not return.
func (e *Engine) Fail(message string) { e.caller("Failf").end(&op{kind: opFail, noun: message}) }

// Misuse reports that the running actor breaks a rule of the simulator, in words
// that follow its name. It does not return.
func (e *Engine) Misuse(message string) { e.caller("the simulator").abort("%s", message) }

// CheckCaller panics, naming the call, if it comes from a goroutine that the scheduler does not run.
func (e *Engine) CheckCaller(call string) { e.caller(call) }
