package explore

import (
	"cmp"
	"slices"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// lookBack tidies a counterexample, and works out how likely it is and how it could have been avoided.
func (s *search) lookBack(r *Report, t *table.Table) {
	if r.found.kind == unreachable {
		return
	}
	judged := t != nil && t.Holds != nil && !r.reduced
	if judged {
		r.found = s.tidy(r.found)
	}
	if t != nil {
		r.found.mark(t)
	}
	// Whether an Eventually property is broken depends on the path, and not on the state.
	if judged && (r.found.kind != liveness || r.found.violation == endless()) {
		h := newHindsight(s, t, r.found.violation)
		r.turning = h.turningPoint()
		if summary := table.As[graph.Graph](t).Summary(); summary.Complete && !summary.Cyclic {
			r.odds = &odds{Probability: table.Round(h.chance[h.region[0]]), Exact: true}
			return
		}
	}
	r.odds = s.sampleOdds(r.found)
}

// A prospect says whether a run can still go well.
type prospect uint8

const (
	doomed prospect = iota
	unknown
	hopeful
)

// hindsight knows the future of each state of a checked graph.
type hindsight struct {
	*table.Table
	region   []uint32 // strongly connected, with runs stopping at a violation
	prospect []prospect
	chance   []float64 // of the violation; right only if the graph has no cycle
}

func newHindsight(s *search, t *table.Table, ours violation) *hindsight {
	untaken := t.Untaken()
	broke := func(state uint32) violation {
		var end model.Outcome
		if e := t.States[state].End; e != 0 {
			end = t.Outcomes[e-1]
		} else if len(t.Out(state)) == 0 {
			return violation{} // it was never expanded
		}
		return s.judge.state(t.Holds[state], &end)
	}
	bad := make([]bool, len(t.States))
	order := make([]uint32, len(t.States))
	for state := range order {
		order[state], bad[state] = uint32(state), broke(uint32(state)).found()
	}
	region, count := t.Components(func(from uint32, _ table.Edge) bool { return !bad[from] })
	slices.SortFunc(order, func(a, b uint32) int { return cmp.Compare(region[a], region[b]) })

	h := &hindsight{t, region, make([]prospect, count), make([]float64, count)}
	leaves := false
	for i, state := range order {
		here := region[state]
		switch {
		case bad[state] && broke(state) == ours:
			h.chance[here] = 1
		case bad[state]:
		case t.States[state].End != 0:
			h.prospect[here] = hopeful
		default:
			if untaken[state] > 0 {
				h.prospect[here] = max(h.prospect[here], unknown)
			}
			leaves = h.inherit(state) || leaves || untaken[state] > 0
		}
		if i+1 == len(order) || region[order[i+1]] != here {
			if !leaves && !bad[state] && !s.info.MustEnd {
				h.prospect[here] = hopeful // it runs for ever, and breaks nothing
			}
			leaves = false
		}
	}
	return h
}

// inherit takes in the regions that a state leads to, and reports whether any is another.
func (h *hindsight) inherit(state uint32) (leaves bool) {
	here := h.region[state]
	for _, e := range h.Out(state) {
		if there := h.region[e.To]; there != here {
			h.chance[here] += h.chance[there] / float64(h.States[state].Moves) * h.Steps[e.Step].Chance()
			h.prospect[here], leaves = max(h.prospect[here], h.prospect[there]), true
		}
	}
	return leaves
}

// A turning is the last step at which a failure could be avoided. At step 0, it never could.
type turning struct {
	step    int
	instead model.Step
}

// turningPoint returns nil unless the graph shows the answer for certain.
func (h *hindsight) turningPoint() *turning {
	of := func(state uint32) prospect { return h.prospect[h.region[state]] }
	if of(0) == doomed {
		return &turning{}
	}
	if h.Mark == nil {
		return nil
	}
	at := uint32(0)
	for i, edge := range h.Mark.Edges {
		next := h.Edges[edge].To
		if of(next) != doomed {
			at = next
			continue
		}
		var found *turning
		for _, e := range h.Out(at) {
			// Another pick by the same actor tells more than a step that puts the choice off.
			step := h.Steps[e.Step]
			if e.To != at && of(e.To) == hopeful && (found == nil || step.Actor == h.Steps[h.Edges[edge].Step].Actor) {
				found = &turning{i + 1, step}
			}
		}
		return found
	}
	return nil
}
