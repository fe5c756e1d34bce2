package table

import (
	"maps"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/model"
)

// jointEnds gathers the outcomes that fall together in each state of a view, and
// how many runs had each.
type jointEnds map[uint32]map[model.Outcome]uint64

func (j jointEnds) add(state uint32, outcome model.Outcome, runs uint64) {
	if j[state] == nil {
		j[state] = map[model.Outcome]uint64{}
	}
	j[state][outcome] += runs
}

// fill sets the view's Outcomes, Ended and each State.End.
func (j jointEnds) fill(view *Table) {
	ends := make(map[uint32]model.Outcome, len(j))
	for state, outcomes := range j {
		ends[state] = joinOutcomes(slices.SortedFunc(maps.Keys(outcomes), CompareOutcomes))
	}
	view.SetEnds(ends)
	view.ends = j
	if view.Exhaustive {
		return
	}
	view.Ended = make([]uint64, len(view.Outcomes))
	for state, outcomes := range j {
		for _, runs := range outcomes {
			view.Ended[view.States[state].End-1] += runs
		}
	}
}

// maxJoined is how many outcomes a joint one spells out.
const maxJoined = 4

// joinOutcomes words sorted outcomes as one. A failure or deadlock goes first and
// gives the kind, so that it is never drawn as a return.
func joinOutcomes(outcomes []model.Outcome) model.Outcome {
	if bad := slices.IndexFunc(outcomes, func(o model.Outcome) bool { return o.Kind != model.Returned }); bad > 0 {
		outcomes = slices.Concat(outcomes[bad:], outcomes[:bad])
	}
	joint := outcomes[0]
	for i, o := range outcomes[1:] {
		if i+1 == maxJoined {
			joint.Value += " or …"
			break
		}
		if o.Kind != joint.Kind {
			o.Value = string(o.Kind) + " " + o.Value
		}
		joint.Value = strings.TrimSpace(joint.Value + " or " + o.Value)
	}
	return joint
}

// stopped returns, for each end of a sampled table, how many more runs came to it than left it.
func (t *Table) stopped() map[uint32]uint64 {
	stopped := map[uint32]uint64{0: t.SeedCount()}
	if t.Runs == nil {
		return stopped
	}
	for s := range uint32(len(t.States)) {
		for e := t.First[s]; e < t.First[s+1]; e++ {
			if t.States[s].End != 0 {
				stopped[s] -= t.Runs[e]
			}
			if to := t.Edges[e].To; t.States[to].End != 0 {
				stopped[to] += t.Runs[e]
			}
		}
	}
	return stopped
}
