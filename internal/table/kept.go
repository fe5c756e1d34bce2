package table

import "github.com/ravel/ravel/internal/model"

// A Path is one run, as indexes into Table.Edges.
type Path struct {
	Seed  uint64 // in an exhaustive search, the number of the run
	Edges []uint32
}

// The limits on the runs that a table keeps. See [PathFilter].
const (
	PathSeeds = 1000
	PathSteps = 1000
)

// IsEarly reports whether a seed is among the first [PathSeeds] of the plan.
func (o *Origin) IsEarly(seed uint64) bool { return seed-o.Plan.First < PathSeeds }

// A PathFilter decides which runs a table keeps: those of the early seeds, if they have at most PathSteps steps.
//
// In the graph of a program that is not isolated, a path need not be a run. So that graph also keeps the first
// such run of each of the first PathSeeds outcomes. A run that is first among all seeds is also first in its
// shard, so shards keep all that one search would.
type PathFilter struct {
	outcomes map[model.Outcome]bool // of the runs kept so far
}

// Keeps must be asked about runs in the order of their seeds. The outcome is zero if a run has none.
func (f *PathFilter) Keeps(o *Origin, seed uint64, steps int, end model.Outcome) bool {
	if steps > PathSteps {
		return false
	}
	if o.Isolated || end.Kind == "" || end.Kind == model.Limit {
		return o.IsEarly(seed)
	}
	end = model.Outcome{Kind: end.Kind, Value: end.Value}
	if f.outcomes[end] || len(f.outcomes) == PathSeeds {
		return o.IsEarly(seed)
	}
	if f.outcomes == nil {
		f.outcomes = map[model.Outcome]bool{}
	}
	f.outcomes[end] = true
	return true
}

// LastState returns the state in which a run ends.
func (t *Table) LastState(p Path) uint32 {
	if len(p.Edges) == 0 {
		return 0
	}
	return t.Edges[p.Edges[len(p.Edges)-1]].To
}
