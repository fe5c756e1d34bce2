package kernel

import (
	"slices"

	"github.com/ravel/ravel/internal/model"
)

// A footprint is worked out from the step's record and the store's journal when it is
// asked for, so it costs nothing in a search that has no use for it. It needs the memo.

// Rules implements [model.Footprinter].
func (m *machine) Rules() int { return len(m.declared.rules) }

// GuardFootprint implements [model.Footprinter].
func (m *machine) GuardFootprint(dst []model.Access, rule int) []model.Access {
	return m.appendGuardReads(dst, m.declared.rules[rule])
}

func (m *machine) appendGuardReads(dst []model.Access, rule *declaration) []model.Access {
	at := m.memo.next(rule.query, answer{})
	for at.kind == opRead {
		dst = append(dst, model.Access{Kind: model.ReadsValue, Slot: at.slot})
		at = m.memo.next(at, readAnswer(m.store.beforeStep(at.slot)))
	}
	if at.kind == opNow {
		dst = append(dst, model.Access{Kind: model.UsesClock}) // which stands for the reads that follow, too
	}
	return dst
}

// Footprint implements [model.Footprinter].
func (m *machine) Footprint(dst []model.Access) []model.Access {
	f := footprint{machine: m, accesses: dst, start: len(dst)}
	switch by := m.last.actor; {
	case by == nil:
		f.add(model.UsesClock, 0)
	case by.kind == taskActor:
		f.add(model.ReadsValue, by.place.slot)
	case by.kind == ruleActor:
		f.accesses = m.appendGuardReads(f.accesses, m.last.rule)
	}
	for _, c := range m.last.calls {
		f.addCall(c)
	}
	for _, c := range m.store.journal {
		f.addChange(c)
	}
	return f.accesses
}

type footprint struct {
	machine  *machine
	accesses []model.Access
	start    int
}

func (f *footprint) add(kind model.AccessKind, slot int32) {
	f.accesses = append(f.accesses, model.Access{Kind: kind, Slot: slot})
}

func (f *footprint) has(kind model.AccessKind, slot int32) bool {
	return slices.ContainsFunc(f.accesses[f.start:], func(a model.Access) bool { return a.Kind == kind && a.Slot == slot })
}

func (f *footprint) addCall(c call) {
	switch o := c.op; o.kind {
	case opAllocate:
		for p := o.target; p != c.answer.place; p = p.nextSibling() {
			f.add(model.ReadsExists, p.slot)
		}
		f.add(model.ReadsExists, c.answer.place.slot)
	case opRead, opResult, opWake, opSuspended, opCancel:
		f.add(model.ReadsValue, o.target.slot)
	case opPoll:
		f.add(model.ReadsDone, o.target.slot)
	case opKill:
		f.addTree(o.target)
	case opPick:
		f.accesses = append(f.accesses, model.Access{Kind: model.Picks, Value: uint32(c.answer.key)})
	case opNow, opAfter:
		f.add(model.UsesClock, 0)
	case opAwait, opSuspend:
		for _, task := range o.awaited() {
			f.add(model.ReadsDone, task)
		}
	}
}

// addTree adds what Kill looks at: a task, its descendants, and the first free place below each.
func (f *footprint) addTree(task *Place) {
	f.add(model.ReadsValue, task.slot)
	if f.machine.store.at(task.slot).op == nil {
		return
	}
	for _, parent := range []*Place{task, task.firstChild(actionPlace)} {
		for child := parent.firstChild(taskPlace); ; child = child.nextSibling() {
			if f.addTree(child); f.machine.store.at(child.slot).op == nil {
				break
			}
		}
	}
}

func (f *footprint) addChange(c change) {
	if f.has(model.Writes, c.slot) || f.has(model.Wakes, c.slot) {
		return
	}
	now, wasBlocked := &f.machine.store.slots[c.slot], c.flags&blocked != 0
	if wasBlocked && c.op.number != Forever || now.flags&blocked != 0 && now.op.number != Forever {
		f.add(model.UsesClock, 0)
	}
	if wasBlocked && now.flags&timedOut == 0 && !f.has(model.ReadsValue, c.slot) {
		f.add(model.Wakes, c.slot)
		return
	}
	f.accesses = append(f.accesses, model.Access{Kind: model.Writes, Slot: c.slot, Value: now.word()})
	if c.slot != failureSlot && now.done() {
		f.add(model.Finishes, c.slot)
	}
}
