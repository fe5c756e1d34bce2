package search

import (
	"slices"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A labeller gives one worker the catalog's numbers for steps, and puts only a
// new one into words.
type labeller struct {
	catalog *table.Catalog
	detail  detail
	keys    hash.Index
	numbers []uint32
	recent  [recentLabels]label // by the low bits of their keys, to spare most steps the index
}

// A detail says how a labeller tells steps apart, and how much it keeps of each.
type detail uint8

const (
	byWords detail = iota // steps that read alike are one
	byKey                 // steps differ by their keys, so a check goes the same way with words and without
	outlineByKey
)

func (s *Space) detail() detail {
	switch {
	case s.Info.Slots && s.Outlines:
		return outlineByKey
	case s.Info.Slots && s.Judge != nil:
		return byKey
	}
	return byWords
}

// Word returns the last step of a schedule with its words, which the outline from a graph lacks.
func (s *Space) Word(before []model.Choice, step model.Step) model.Step {
	if events := s.Recall(&Counterexample{Choices: append(slices.Clip(before), step.Choice)}); len(events) == len(before)+2 {
		return events[len(before)+1].Step
	}
	return step
}

const recentLabels = 1 << 11

type label struct {
	key    uint64
	number uint32
	set    bool
}

// last returns the number of the step that a machine has just taken.
func (l *labeller) last(m model.Machine) uint32 {
	key := m.Key()
	recent := &l.recent[key%recentLabels]
	if recent.key != key || !recent.set {
		i, added := l.keys.Add(key)
		if added {
			l.numbers = append(l.numbers, l.add(m, key))
		}
		*recent = label{key, l.numbers[i], true}
	}
	return recent.number
}

func (l *labeller) add(m model.Machine, key uint64) uint32 {
	switch l.detail {
	case outlineByKey:
		return l.catalog.AddKeyed(key, m.(model.SlotMachine).Outline())
	case byKey:
		return l.catalog.AddKeyed(key, m.Describe())
	}
	return l.catalog.AddStep(m.Describe())
}
