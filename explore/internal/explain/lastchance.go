package explain

import (
	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// An outlook says whether a run can still go well.
type outlook uint8

const (
	mustFail outlook = iota
	unknown
	canEndWell
)

// futures hold, for each region of a checked graph, how runs can go on from there.
type futures struct {
	table   *table.Table
	region  []uint32 // strongly connected, with runs stopping at a violation
	outlook []outlook
	chance  []float64 // of the violation; right only if the graph has no cycle
}

// InGraph returns what a judged graph of all moves shows of a failure. Either result may be nil.
func (c Failure) InGraph(t *table.Table) (*LastChance, *Odds) {
	f := c.newFutures(t)
	last := f.lastChance()
	if last != nil && last.Step > 0 && last.Instead.Text == "" {
		last.Instead = c.Space.Word(c.Found.Choices[:last.Step-1], last.Instead)
	}
	if figures := t.Figures(); !figures.Complete || figures.Cyclic {
		return last, nil
	}
	return last, &Odds{Probability: table.Round(f.chance[f.region[0]]), Exact: true}
}

func (c Failure) newFutures(t *table.Table) *futures {
	ours, untaken := c.Found.Violation, t.Untaken()
	broke := func(state uint32) search.Violation {
		if c.Trapped[t.States[state].ID] {
			return ours
		}
		var end model.Outcome
		if e := t.States[state].End; e != 0 {
			end = t.Outcomes[e-1]
		} else if len(t.Out(state)) == 0 {
			return search.Violation{} // it was never expanded
		}
		return c.Space.Judge.State(t.Holds[state], &end)
	}
	bad := make([]bool, len(t.States))
	for state := range bad {
		bad[state] = broke(uint32(state)).Found()
	}
	region, count := t.Components(func(from uint32, _ table.Edge) bool { return !bad[from] })
	order := table.SortedBy(region, count)

	f := &futures{t, region, make([]outlook, count), make([]float64, count)}
	leaves := false
	for i, state := range order {
		here := region[state]
		switch {
		case bad[state] && broke(state) == ours:
			f.chance[here] = 1
		case bad[state]:
		case t.States[state].End != 0:
			f.outlook[here] = canEndWell
		default:
			if untaken[state] > 0 {
				f.outlook[here] = max(f.outlook[here], unknown)
			}
			leaves = f.inherit(state) || leaves || untaken[state] > 0
		}
		if i+1 == len(order) || region[order[i+1]] != here {
			if !leaves && !bad[state] && !c.Space.Info.MustEnd {
				f.outlook[here] = canEndWell // it runs for ever, and breaks nothing
			}
			leaves = false
		}
	}
	return f
}

// inherit takes in the regions that a state leads to, and reports whether any is another.
func (f *futures) inherit(state uint32) (leaves bool) {
	here := f.region[state]
	for _, e := range f.table.Out(state) {
		if there := f.region[e.To]; there != here {
			f.chance[here] += f.chance[there] / float64(f.table.States[state].Moves) * f.table.Steps[e.Step].Chance()
			f.outlook[here], leaves = max(f.outlook[here], f.outlook[there]), true
		}
	}
	return leaves
}

// A LastChance is the last step at which a failure could be avoided. At step 0, it never could.
type LastChance struct {
	Step    int
	Instead model.Step // a step that could have ended well
}

// lastChance returns nil unless the graph shows the answer for certain. It also notes
// the answer in the table's Mark, for pictures.
func (f *futures) lastChance() *LastChance {
	of := func(state uint32) outlook { return f.outlook[f.region[state]] }
	if of(0) == mustFail {
		return &LastChance{}
	}
	if f.table.Mark == nil {
		return nil
	}
	at := uint32(0)
	for i, edge := range f.table.Mark.Edges {
		next := f.table.Edges[edge].To
		if of(next) != mustFail {
			at = next
			continue
		}
		var found *LastChance
		for _, e := range f.table.Out(at) {
			// Another pick by the same actor tells more than a step that puts the choice off.
			step := f.table.Steps[e.Step]
			if e.To != at && of(e.To) == canEndWell && (found == nil || step.Actor == f.table.Steps[f.table.Edges[edge].Step].Actor) {
				found = &LastChance{i + 1, step}
			}
		}
		if found != nil {
			f.table.Mark.LastChance, f.table.Mark.Instead = found.Step, found.Instead
		}
		return found
	}
	return nil
}
