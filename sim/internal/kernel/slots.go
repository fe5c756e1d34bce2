package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/ravel/ravel/internal/model"
)

// This file implements [model.SlotMachine], for a program that runs memoised. No slot can
// hold the op with the id 0, which is the set-up's first call, so the word 0 is free to mean empty.

// Unsupported implements [model.SlotMachine].
func (m *machine) Unsupported() error {
	if m.program.chooses {
		return errors.New("its set-up makes a choice")
	}
	if reason := m.program.memo.beyondSlots.Load(); reason != nil {
		return *reason
	}
	return nil
}

// whyBeyondSlots returns an error for an op whose effect the slots do not cover, or whose picks cannot all be tried.
func whyBeyondSlots(o *op) error {
	switch {
	case o.kind == opAfter || (o.kind == opAwait || o.kind == opSuspend) && o.number != Forever:
		return fmt.Errorf("%v uses a timer", o.actor)
	case o.kind == opPick && o.extra.pick.Wide:
		return fmt.Errorf("%s draws among more than %d values", o.noun, model.MaxChoices)
	}
	return nil
}

// InitialWords implements [model.SlotMachine].
func (m *machine) InitialWords() ([]uint32, error) {
	snapshot, err := m.Start()
	if err != nil {
		return nil, err
	}
	words, _ := split(snapshot)
	return words, cmp.Or(m.Unsupported(), m.load(snapshot))
}

func (m *machine) slotOf(word uint32) slot {
	o, f := (*m.memo.ops.Load())[word>>flagBits], flags(word&(1<<flagBits-1))
	return slot{op: o, flags: f, idTerm: idTermOf(o, f)}
}

// Content implements [model.SlotMachine].
func (m *machine) Content(word uint32) model.Content {
	s := m.slotOf(word)
	c := model.Content{Slot: s.op.slot, ID: s.idTerm}
	switch {
	case c.Slot == failureSlot:
		c.Failure = s.op.noun
	case s.op.kind != opWrite:
		c.Runnable, c.Blocked, c.Done, c.Daemon = runnable(s.op, s.flags), s.flags&blocked != 0, s.done(), s.op.actor.daemon
	}
	if c.Blocked {
		c.Awaits, c.Woken = s.op.awaited(), word&^uint32(blocked)
		if lock := s.op.lock(); lock != nil {
			c.Lock = lock.slot
		}
	}
	return c
}

// Try implements [model.SlotMachine].
func (m *machine) Try(words []uint32, by model.Mover, look func()) (enabled bool, err error) {
	m.store.journal, m.last.calls = m.store.journal[:0], m.last.calls[:0]
	m.loadWords(words)
	if by.IsRule && !m.isTrue(m.declared.rules[by.Index]) {
		return false, m.err
	}
	m.picks.Restart(0)
	for more := true; more && m.err == nil; more = m.picks.Next() {
		if by.IsRule {
			m.stepRule(m.declared.rules[by.Index], &m.picks)
		} else {
			m.stepTask(by.Index, &m.picks)
		}
		if m.err = cmp.Or(m.err, m.Unsupported()); m.err == nil {
			look()
		}
		m.store.undo()
	}
	return true, m.err
}

// Property implements [model.SlotMachine].
func (m *machine) Property(i int) (model.Query, error) {
	return m.queryAt(m.memo.next(m.declared.properties[i].query, answer{}))
}

// firstTaskQuery is the ID of the query that stands in for a result function where there is none.
const firstTaskQuery = math.MaxUint32

// Result implements [model.SlotMachine].
func (m *machine) Result() (model.Query, error) {
	if m.declared.result == nil {
		return model.Query{ID: firstTaskQuery, Slot: m.program.tree.firstChild(taskPlace).slot}, nil
	}
	return m.queryAt(m.memo.next(m.declared.result.query, answer{}))
}

// Answer implements [model.SlotMachine].
func (m *machine) Answer(q model.Query, word uint32) (model.Query, error) {
	read := m.slotOf(word)
	switch {
	case q.ID != firstTaskQuery:
		return m.queryAt(m.memo.next((*m.memo.ops.Load())[q.ID], readAnswer(read)))
	case word == 0:
		return model.Query{Done: true}, nil
	}
	return model.Query{Done: true, Text: read.op.value.String()}, nil
}

func (m *machine) queryAt(o *op) (model.Query, error) {
	switch o.kind {
	case opRead:
		return model.Query{ID: o.id, Slot: o.slot}, nil
	case opReturn:
		return model.Query{ID: o.id, Done: true, True: o.value.IsTrue(), Text: o.value.String()}, nil
	case opNow:
		return model.Query{}, model.ErrClock
	}
	m.refuse(o)
	return model.Query{}, m.err
}

// Holders implements [model.SlotMachine].
func (m *machine) Holders(waiter, lock uint32) (slots []int32) {
	for _, holder := range holdersOf(m.slotOf(lock).op, m.slotOf(waiter).op) {
		slots = append(slots, holder.Place.slot)
	}
	return slots
}
