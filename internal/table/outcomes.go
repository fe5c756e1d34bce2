package table

import (
	"cmp"
	"slices"

	"github.com/ravel/ravel/internal/model"
)

// SetEnds fills in Outcomes, sorted by [CompareOutcomes], and State.End.
func (t *Table) SetEnds(ends map[uint32]model.Outcome) {
	t.Outcomes = nil
	for _, outcome := range ends {
		t.Outcomes = append(t.Outcomes, outcome)
	}
	slices.SortFunc(t.Outcomes, CompareOutcomes)
	t.Outcomes = slices.Clone(slices.Compact(t.Outcomes))
	for s, outcome := range ends {
		i, _ := slices.BinarySearchFunc(t.Outcomes, outcome, CompareOutcomes)
		t.States[s].End = uint32(i + 1)
	}
}

var outcomeKinds = []model.OutcomeKind{model.Returned, model.Failed, model.Deadlock, model.Limit}

// CompareOutcomes orders outcomes by kind, and then by value.
func CompareOutcomes(a, b model.Outcome) int {
	return cmp.Or(cmp.Compare(slices.Index(outcomeKinds, a.Kind), slices.Index(outcomeKinds, b.Kind)), cmp.Compare(a.Value, b.Value))
}
