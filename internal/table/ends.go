package table

import (
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/model"
)

// mergedEnds holds, for each node of a view, the outcomes of the states that it merges.
type mergedEnds map[uint32][]model.Outcome

// fill sets the view's Outcomes and each State.End.
func (m mergedEnds) fill(view *Table) {
	ends := make(map[uint32]model.Outcome, len(m))
	for node, outcomes := range m {
		slices.SortFunc(outcomes, CompareOutcomes)
		m[node] = slices.Compact(outcomes)
		ends[node] = joinOutcomes(m[node])
	}
	view.SetEnds(ends)
	view.ends = m
}

// maxJoined is how many outcomes joinOutcomes spells out.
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
