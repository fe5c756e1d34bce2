// Package dpor plans the runs of a search with dynamic partial-order reduction. It
// runs nothing itself: [Search.Next] hands out branches, and [Search.Add] takes in
// what [Analyser.Analyse] has found in their runs.
//
// The method is that of source sets with sleep sets (Abdulla and others, "Optimal
// dynamic partial order reduction", POPL 2014), extended to operations that block.
// In each state the search first tries one option, e. A run from that state that is
// not covered by those that start with e has a first step that conflicts with e. The
// operation of that step shows up in a run that starts with e, as a wait that e did
// not cause, even if it is never taken there. So it is enough to try, for each such
// wait, one option that leads towards it. Options that were planned earlier in a state
// are asleep in the later ones, so no run is made twice.
//
// Nothing here needs a branch to be finished before its sibling starts, so branches
// can run side by side. Only the branches that are still to run keep states alive.
package dpor

import (
	"slices"

	"github.com/ravel/ravel/internal/planned"
)

// A Search is the branches that are still to be run.
type Search struct {
	pending []*Branch
}

// A Branch is a step from a known state. The first branch has none.
type Branch struct {
	from  *state
	nth   int     // its place among the state's planned options
	picks []int64 // all of them once it has run; until then, those that are prescribed
	// lastPick, unless it is 0, is still to be added to picks. Pending branches share the picks before
	// their last, as a copy for each would need memory in the square of their number.
	lastPick int64
}

type state struct {
	id      uint64
	via     *Branch
	depth   int
	planned []int32 // the options to try, in the order in which they were planned
}

// New returns a search that has yet to make its first run.
func New() *Search { return &Search{pending: []*Branch{{}}} }

// Done reports whether no branch is left.
func (s *Search) Done() bool { return len(s.pending) == 0 }

// Next removes and returns up to n branches, the latest first.
func (s *Search) Next(n int) []*Branch {
	rest := max(len(s.pending)-n, 0)
	next := slices.Clone(s.pending[rest:])
	clear(s.pending[rest:])
	s.pending = s.pending[:rest]
	for _, b := range next {
		if b.lastPick != 0 {
			b.picks, b.lastPick = append(slices.Clip(b.picks), b.lastPick), 0
		}
	}
	return next
}

func (b *Branch) depth() int {
	if b.from == nil {
		return 0
	}
	return b.from.depth + 1
}

// Plan returns the plan of a branch. It must not be called during [Search.Add].
func (b *Branch) Plan(maxSteps int) *planned.Plan {
	plan := &planned.Plan{Prefix: make([]planned.Choice, b.depth()), MaxSteps: maxSteps}
	if b.from != nil {
		plan.From = b.from.id
	}
	for ; b.from != nil; b = b.from.via {
		plan.Prefix[b.from.depth] = planned.Choice{Option: b.from.planned[b.nth], Picks: b.picks, Asleep: b.from.planned[:b.nth]}
	}
	return plan
}

// Add takes in the analysis of a branch's run, and returns how many states were new.
func (s *Search) Add(a *Analysis) int {
	path := make([]*state, a.branch.depth(), a.branch.depth()+len(a.steps))
	for b := a.branch; b.from != nil; b = b.from.via {
		path[b.from.depth] = b.from
	}
	first := len(s.pending)
	via := a.branch
	for i, step := range a.steps {
		if i > 0 {
			path = append(path, &state{id: a.steps[i-1].state, via: via, depth: len(path), planned: []int32{step.option}})
			via = &Branch{from: path[len(path)-1]}
		}
		s.addPicks(via, step.picks)
	}
	for _, d := range a.demands {
		at := path[d.depth]
		if !slices.ContainsFunc(a.options[d.from:d.to], func(o int32) bool { return slices.Contains(at.planned, o) }) {
			s.pending = append(s.pending, &Branch{from: at, nth: len(at.planned)})
			at.planned = append(at.planned, a.options[d.from])
		}
	}
	slices.SortStableFunc(s.pending[first:], func(a, b *Branch) int { return a.depth() - b.depth() })
	return len(a.steps)
}

// addPicks plans the other values of the picks that a branch did not prescribe.
func (s *Search) addPicks(b *Branch, picks []planned.Pick) {
	for _, p := range picks[min(len(b.picks), len(picks)):] {
		for value := int64(1); value < p.Of && !p.Wide; value++ {
			s.pending = append(s.pending, &Branch{from: b.from, nth: b.nth, picks: b.picks, lastPick: value})
		}
		b.picks = append(b.picks, p.Value)
	}
}
