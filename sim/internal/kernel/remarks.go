package kernel

import (
	"cmp"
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
	duty
)

// Hint adds advice to a clean verdict, if the search takes this step.
func (e *Engine) Hint(text string) { e.remark(hint, text) }

// WithdrawHint keeps a hint out of the verdict, whichever steps give it.
func (e *Engine) WithdrawHint(text string) { e.remark(withdrawnHint, text) }

// Relies says that a proof rests on an assumption, if the search takes this step.
func (e *Engine) Relies(text string) { e.remark(assumption, text) }

// Serves names what a rule has chosen to do. A fair run must then be fair to each such choice, and not just to the rule.
func (e *Engine) Serves(choice string) { e.remark(duty, choice) }

// remark must be called within Abstract, which keeps it out of the history and so out of the ids of states.
func (e *Engine) remark(kind remarkKind, text string) {
	if e.checking {
		e.writingCaller("a remark").call(&op{kind: opRemark, number: kind, noun: text})
	}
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
		case o.kind == opDeclare && m.program.chooses && o.extra.declaration.assumption != "":
			add(&step.Assumes, o.noun)
		case o.kind == opRemark && o.number == duty:
			step.Duty = o.noun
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
		step.Caveat = cmp.Or(step.Caveat, m.program.caveat)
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
