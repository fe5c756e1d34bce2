package kernel

import (
	"slices"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// Remarks are what a check needs to know of a step besides its text: the
// assumptions that it relies on, hints, and who holds the locks that tasks wait
// for. Other searches leave them out, so they change no digest or saved graph.

// What the kernel itself remarks on.
const (
	assumesKeys        = "the key of each Checkpoint holds all that its task remembers"
	assumesActionOrder = "CallAfter actions that are due at the same time run in the order in which they were scheduled"
	hintAnyTimers      = "exact timers decided the order of some steps; if the durations are not guaranteed, try --timers any"
)

// A remarkKind says what the text of an opRemark is.
type remarkKind = int64

const (
	assumption remarkKind = iota
	hint
	withdrawnHint
)

// Hint adds advice to a clean verdict, if the search takes this step.
func (e *Engine) Hint(text string) { e.remark(hint, text) }

// WithdrawHint keeps a hint out of the verdict, whichever steps give it.
func (e *Engine) WithdrawHint(text string) { e.remark(withdrawnHint, text) }

// Relies says that a proof rests on an assumption, if the search takes this step.
func (e *Engine) Relies(text string) { e.remark(assumption, text) }

// remark must be called within Abstract, which keeps it out of the history and so out of the ids of states.
func (e *Engine) remark(kind remarkKind, text string) {
	if e.checking {
		e.writingCaller("a remark").call(&op{kind: opRemark, number: kind, noun: text})
	}
}

// A Lock is the value of a lock's Var.
type Lock interface {
	// Holders returns the tasks that must act before the given task can have the lock.
	Holders(waiter Ref) []Ref
}

func (m *machine) addRemarks(step *model.Step) {
	add := func(list *[]string, text string) {
		if !slices.Contains(*list, text) {
			*list = append(*list, text)
		}
	}
	for _, c := range m.last.calls {
		switch o := c.op; {
		case o.kind == opLoop && m.program.memo != nil:
			add(&step.Assumes, assumesKeys)
		case o.kind == opRemark:
			add([]*[]string{assumption: &step.Assumes, hint: &step.Hints, withdrawnHint: &step.WithdrawnHints}[o.number], o.noun)
		}
	}
	if m.last.orderedActions {
		add(&step.Assumes, assumesActionOrder)
	}
	if m.last.orderedByTime {
		add(&step.Hints, hintAnyTimers)
	}
	if m.last.actor != nil && m.last.actor.kind == setupActor {
		step.Caveat = m.program.caveat
	}
}

// remarksKey covers the remarks that do not follow from the step's calls and changes.
func (m *machine) remarksKey() uint64 {
	key := boolAnswer(m.last.orderedActions).key<<1 | boolAnswer(m.last.orderedByTime).key
	for _, waiter := range m.waitersWithNewHolders() {
		key += hash.Join(m.store.slots[waiter].op.label, 0)
	}
	return key
}

// holders returns the places of the tasks that hold the lock for which a blocked task waits.
func (m *machine) holders(wait *op) (places []string) {
	if wait.extra == nil || wait.extra.lock == nil {
		return nil
	}
	lock := m.store.slots[wait.extra.lock.slot].op.value.Peek().(Lock)
	for _, holder := range lock.Holders(Ref{wait.actor.place, wait.actor.name}) {
		places = append(places, holder.Place.String())
	}
	return slices.Compact(places)
}

// A SharedLock is a Lock whose holders can change while one task stays blocked on it.
type SharedLock interface {
	// NextWriter returns that task, or the zero Ref.
	NextWriter() Ref
}

// waitersWithNewHolders returns the slots of the blocked tasks whose lock the step has changed.
func (m *machine) waitersWithNewHolders() (waiters []int32) {
	for _, c := range m.store.journal {
		written := m.store.slots[c.slot].op
		if written.kind != opWrite {
			continue
		}
		if lock, ok := written.value.Peek().(SharedLock); ok && lock.NextWriter().Place != nil {
			if waiter := lock.NextWriter().Place.slot; m.store.slots[waiter].flags&blocked != 0 && !slices.Contains(waiters, waiter) {
				waiters = append(waiters, waiter)
			}
		}
	}
	return waiters
}
