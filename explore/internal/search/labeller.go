package search

import (
	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A labeller gives one worker the catalog's numbers for steps, and puts only a
// new one into words.
type labeller struct {
	catalog *table.Catalog
	keys    hash.Index
	numbers []uint32
	recent  [recentLabels]label // by the low bits of their keys, to spare most steps the index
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
			l.numbers = append(l.numbers, l.catalog.AddStep(m.Describe()))
		}
		*recent = label{key, l.numbers[i], true}
	}
	return recent.number
}
