package table

import (
	"errors"
	"slices"

	"github.com/ravel/ravel/internal/model"
)

// Validate checks all that the analyses and pictures take for granted, for a
// table that was read from a file.
func (t *Table) Validate() error {
	// Each rule may rely on those before it.
	for _, rule := range []struct {
		holds  func() bool
		broken string
	}{
		{t.validRanges, "the transitions do not fit the states"},
		{t.validIndexes, "it names a state, step or outcome that it does not hold"},
		{t.allReachable, "a state cannot be reached from the start"},
		{t.distinctIDs, "two states have one hash"},
		{t.validSteps, "a step makes no sense"},
		{t.validOutcomes, "the outcomes are unknown or out of order"},
		{t.validLimit, "it names an unknown limit"},
		{t.validSeeds, "the seeds do not fit the search"},
		{t.validCounts, "the counts of runs do not fit the graph"},
		{t.validPaths, "the run of a seed does not follow the graph"},
		{t.validTree, "the probabilities do not fit the outcomes"},
	} {
		if !rule.holds() {
			return errors.New(rule.broken)
		}
	}
	return nil
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

// rising reports whether each item is less than the next.
func rising[T any](items []T, less func(a, b T) bool) bool {
	for i := 1; i < len(items); i++ {
		if !less(items[i-1], items[i]) {
			return false
		}
	}
	return true
}

func within[T any](i uint32, items []T) bool { return uint64(i) < uint64(len(items)) }

func isProbability(p float64) bool { return 0 <= p && p <= 1 }

func (t *Table) validRanges() bool {
	n := len(t.States)
	return n > 0 && len(t.First) == n+1 && t.First[0] == 0 && int(t.First[n]) == len(t.Edges) && slices.IsSorted(t.First)
}

func (t *Table) validIndexes() bool {
	return all(t.Edges, func(e Edge) bool { return within(e.To, t.States) && within(e.Step, t.Steps) }) &&
		all(t.States, func(s State) bool { return s.End == 0 || within(s.End-1, t.Outcomes) })
}

func (t *Table) allReachable() bool { return !slices.Contains(t.Distances()[1:], 0) }

// distinctIDs sorts, as ids that were chosen to collide would make a hash table slow.
func (t *Table) distinctIDs() bool {
	ids := make([]uint64, len(t.States))
	for s, state := range t.States {
		ids[s] = state.ID
	}
	slices.Sort(ids)
	return len(slices.Compact(ids)) == len(t.States)
}

func (t *Table) validSteps() bool { return validStep(t.Setup) && all(t.Steps, validStep) }

func validStep(step model.Step) bool {
	kinds := []model.ActorKind{model.SetupActor, model.TaskActor, model.RuleActor, model.ClockActor}
	statuses := []model.Status{model.Runnable, model.Blocked, model.Done}
	return slices.Contains(kinds, step.Kind) &&
		all(step.Tasks, func(task model.Task) bool { return slices.Contains(statuses, task.Status) }) &&
		all(step.Picks, func(p model.Pick) bool { return 0 <= p.Value && p.Value < p.Of && isProbability(p.Fault) })
}

func (t *Table) validOutcomes() bool {
	return all(t.Outcomes, func(o model.Outcome) bool { return slices.Contains(outcomeKinds, o.Kind) }) &&
		rising(t.Outcomes, func(a, b model.Outcome) bool { return CompareOutcomes(a, b) < 0 })
}

func (o *Origin) validLimit() bool {
	return slices.Contains([]Limit{"", MaxSteps, MaxStates, MaxMemory, Timeout, Interrupt}, o.Limit)
}

func (o *Origin) validSeeds() bool {
	if o.Exhaustive {
		return o.Plan.Count == 0 && len(o.Seeds) == 0
	}
	planned := func(s Seeds) bool {
		return s.Count > 0 && o.Plan.First <= s.First && s.First <= s.last() && s.last() <= o.Plan.last()
	}
	return o.Shards > 0 && planned(o.Plan) && all(o.Seeds, planned) &&
		rising(o.Seeds, func(a, b Seeds) bool { return a.last() < b.First && a.last()+1 < b.First })
}

func (t *Table) validCounts() bool {
	if t.Exhaustive {
		return len(t.Runs) == 0 && len(t.Ended) == 0
	}
	return len(t.Runs) == len(t.Edges) && len(t.Ended) == len(t.Outcomes)
}

func (t *Table) validPaths() bool {
	return rising(t.Paths, func(p, q Path) bool { return p.Seed < q.Seed }) && all(t.Paths, func(p Path) bool {
		at := uint32(0)
		for _, e := range p.Edges {
			if e < t.First[at] || e >= t.First[at+1] {
				return false
			}
			at = t.Edges[e].To
		}
		wasRun := t.Exhaustive || len(commonSeeds(t.Seeds, []Seeds{{p.Seed, 1}})) > 0
		return wasRun && len(p.Edges) <= PathSteps && (t.IsEarly(p.Seed) || !t.Isolated)
	})
}

func (t *Table) validTree() bool {
	return t.Tree == nil || len(t.Tree.Probabilities) == len(t.Outcomes) &&
		all(t.Tree.Probabilities, func(p float64) bool { return isProbability(Round(p)) })
}
