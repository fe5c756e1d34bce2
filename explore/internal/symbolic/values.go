package symbolic

import (
	"slices"

	"github.com/ravel/ravel/internal/model"
)

// A state has the number of a value for each slot. Slots beyond its end are empty.
type state []uint32

// empty is the number of the value of a slot whose task or Var has not been made.
const empty = 0

func (s state) at(slot int32) uint32 {
	if int(slot) >= len(s) {
		return empty
	}
	return s[slot]
}

func (s state) with(slot int32, value uint32) state {
	s = append(s, make(state, max(int(slot)+1-len(s), 0))...)
	s[slot] = value
	return s
}

// A domain holds the values that one slot is known to take.
type domain struct {
	values  []*value
	numbers map[uint64]uint32 // by Content.ID
	waiters []int32           // the slots that have a value that is blocked on this one's task
	varies  bool              // a move writes a value other than the initial one
}

type value struct {
	content model.Content
	word    uint32
	woken   uint32    // if it awaits tasks: the value that follows when one of them ends
	depth   int       // the length of the chain of steps that first led to it
	steps   *decision // if it is runnable: its moves
}

func (p *program) domain(slot int32) *domain {
	for int(slot) >= len(p.domains) {
		p.domains = append(p.domains, &domain{values: []*value{empty: {}}, numbers: map[uint64]uint32{}})
	}
	return p.domains[slot]
}

func (p *program) value(slot int32, number uint32) *value { return p.domain(slot).values[number] }

// intern returns the slot of a word, and the number of its value there.
func (p *program) intern(word uint32, depth int) write {
	content := p.machine.Content(word)
	d := p.domain(content.Slot)
	number, known := d.numbers[content.ID]
	if known {
		d.values[number].depth = min(d.values[number].depth, depth)
		return write{content.Slot, number}
	}
	p.budget.checkDepth(depth)
	v := &value{content: content, word: word, depth: depth}
	number = uint32(len(d.values))
	d.values, d.numbers[content.ID] = append(d.values, v), number
	if content.Runnable {
		v.steps = new(decision)
	}
	for _, task := range content.Awaits {
		if awaited := p.domain(task); !slices.Contains(awaited.waiters, content.Slot) {
			awaited.waiters = append(awaited.waiters, content.Slot)
		}
		v.woken = p.intern(content.Woken, depth).value
	}
	return write{content.Slot, number}
}

// answer returns what a read learns of a value.
func (p *program) answer(kind model.AccessKind, slot int32, value uint32) uint32 {
	switch {
	case kind == model.ReadsValue:
		return value
	case kind == model.ReadsExists && value != empty, kind == model.ReadsDone && p.value(slot, value).content.Done:
		return 1
	}
	return 0
}
