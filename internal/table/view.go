package table

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/array"
	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// The kinds of view.
const (
	FullView     = "full"
	TasksView    = "tasks"
	OutcomesView = "outcomes"
	VarsView     = "vars"
)

// A View says what the states and edges of a table stand for in its full graph. Its
// states are called nodes. It has one edge for each pair of nodes that a step joins.
//
// A path through a view may be no run, as it can enter a node at one state and leave
// it from another.
type View struct {
	Kind   string
	Name   string   // as --view spells it: "vars:a,b"
	NodeOf []uint32 // for each state of the full graph; nil in an overlay
	Nodes  []Node
	Merged [][]MergedStep // for each edge, the most taken first; nil in an overlay

	Exact     bool       // in the outcomes view: each MergedStep has its Chance
	MarkSteps []MarkStep // for each edge of the view's Mark
}

// A MarkStep says which step the failing run takes on an edge of a view.
type MarkStep struct {
	Index  int // in the full graph's Mark.Edges
	Merged int // in the edge's merged steps
}

// A Node is the states of the full graph that a view cannot tell apart.
type Node struct {
	States  int
	Untaken uint64
	Ends    []End
	Doomed  int // how many of the states can reach only bad results

	Ahead   []Result // in the outcomes view: what each of the states can still reach, the bad first
	Unknown int      // and how many of them may reach more, as the search did not see all that follows
	Loops   bool     // and whether a run can go round a cycle among them
}

// A MergedStep is the transitions between two nodes that are worded alike.
type MergedStep struct {
	Text   string  // who did what, with any change to a variable that this does not mention
	Edge   uint32  // the first of them in the full graph
	Runs   uint64  // how many times sampled runs took one
	Chance float64 // that a random run takes one
}

// Whole returns the full graph of a view, or else the table itself.
func (t *Table) Whole() *Table { return cmp.Or(t.Full, t) }

// Kind returns the table's kind of view.
func (t *Table) Kind() string {
	if t.View == nil {
		return FullView
	}
	return t.View.Kind
}

// StatusWord spells a task's status. The tasks view cannot tell runnable from blocked.
func (t *Table) StatusWord(status model.Status) string {
	if t.View != nil && status != model.Done {
		return "live"
	}
	return string(status)
}

// ParseView reads the name of a view. Its error completes "the view must be ...".
func ParseView(name string) (kind string, variables []string, err error) {
	kind, list, hasList := strings.Cut(name, ":")
	kind, variables = strings.ToLower(strings.TrimSpace(kind)), splitNames(list)
	if kind == VarsView && len(variables) > 0 || !hasList && slices.Contains([]string{FullView, TasksView, OutcomesView}, kind) {
		return kind, variables, nil
	}
	return "", nil, errors.New("full, outcomes, tasks or vars:NAME,NAME")
}

// InView returns the named view of the table's full graph.
func (t *Table) InView(name string) (*Table, error) {
	kind, variables, err := ParseView(name)
	switch {
	case err != nil:
		return nil, errors.New("the view must be " + err.Error())
	case kind == TasksView:
		return t.TasksView(), nil
	case kind == OutcomesView:
		return t.OutcomesView(), nil
	case kind == VarsView:
		return t.Whole().varsView(variables)
	}
	return t.Whole(), nil
}

// A grouping says how to make a view of a full graph.
type grouping struct {
	kind, name string
	ids        []uint64                               // for each state, the id of its node
	setup      model.Step                             // gives the contents of the first node
	contents   func(step *model.Step, to uint64)      // leaves in a step the changes that the view shows
	follows    func(state uint32) bool                // if set, the edges from other states are left out
	chance     func(from uint32, edge uint32) float64 // if set, the chance that a run takes an edge
}

// merge returns a view. Its edges have the words of the first step that joins their nodes.
func (t *Table) merge(g grouping, futures *futures) *Table {
	b := NewBuilder(t.Origin, g.setup, State{ID: g.ids[0]})
	var pairs, worded hash.Index
	var pairSteps []uint32
	var merged [][]MergedStep
	var positions []int // by number in worded, the position in its pair's list
	wordedStep, wording := t.wording()
	t.eachStateBreadthFirst(func(s uint32) { // the builder must know an edge's source
		for e := t.First[s]; e < t.First[s+1]; e++ {
			from, to := g.ids[s], g.ids[t.Edges[e].To]
			if from == to || g.follows != nil && !g.follows(s) {
				continue
			}
			pair, added := pairs.Add(hash.Join(from, to))
			if added {
				step := t.Steps[t.Edges[e].Step]
				g.contents(&step, to)
				step.Where = t.Step(e).Where
				pairSteps, merged = append(pairSteps, b.AddStep(step)), append(merged, nil)
			}
			if added || t.Runs != nil {
				b.AddEdge(from, pairSteps[pair], State{ID: to}, t.RunsOf(e))
			}
			n, added := worded.Add(hash.Join(hash.Join(uint64(pair), 1), wording(e)))
			if added {
				positions = append(positions, len(merged[pair]))
				merged[pair] = append(merged[pair], MergedStep{Text: textWithChanges(wordedStep(e)), Edge: e})
			}
			step := &merged[pair][positions[n]]
			if step.Runs += t.RunsOf(e); g.chance != nil {
				step.Chance += g.chance(s, e)
			}
		}
	})
	view := b.Table()
	view.Full, view.View = t, &View{Kind: g.kind, Name: g.name, Exact: g.chance != nil}
	view.eachPair(func(key uint64) {
		pair, _ := pairs.Find(key)
		slices.SortStableFunc(merged[pair], func(a, b MergedStep) int {
			return cmp.Or(cmp.Compare(Round(b.Chance), Round(a.Chance)), cmp.Compare(b.Runs, a.Runs))
		})
		view.View.Merged = append(view.View.Merged, merged[pair])
	})
	view.fillNodes(g.ids, futures)
	view.projectMark()
	return view
}

// wording returns the step that words an edge, and a hash of those words. The details count
// only if every edge has them, or they would split steps that are the same.
func (t *Table) wording() (step func(edge uint32) *model.Step, key func(edge uint32) uint64) {
	keyOf := func(step *model.Step) uint64 { return hash.String(textWithChanges(step) + "\n" + step.Where) }
	if t.Details != nil && len(t.Details.Steps) == len(t.Edges) {
		return t.Step, func(edge uint32) uint64 { return keyOf(t.Step(edge)) }
	}
	keys := make([]uint64, len(t.Steps))
	for i := range t.Steps {
		keys[i] = keyOf(&t.Steps[i])
	}
	return func(edge uint32) *model.Step { return &t.Steps[t.Edges[edge].Step] }, func(edge uint32) uint64 { return keys[t.Edges[edge].Step] }
}

// textWithChanges returns "deposit returns [balance = 1]".
func textWithChanges(step *model.Step) string {
	var changes []string
	for _, v := range step.Vars {
		if !strings.Contains(" "+step.Text, " "+v.Name) {
			changes = append(changes, v.Name+" = "+v.Value)
		}
	}
	if changes == nil {
		return StepText(step)
	}
	return StepText(step) + " [" + strings.Join(changes, ", ") + "]"
}

func (t *Table) fillNodes(ids []uint64, f *futures) {
	v := t.View
	v.NodeOf, v.Nodes = array.Make[uint32](len(ids)), array.Make[Node](len(t.States))
	var numbers hash.Index
	for _, node := range t.States {
		numbers.Add(node.ID)
	}
	for s, untaken := range f.untaken {
		v.NodeOf[s], _ = numbers.Find(ids[s])
		node := &v.Nodes[v.NodeOf[s]]
		node.States, node.Untaken, node.Ends = node.States+1, node.Untaken+uint64(untaken), append(node.Ends, t.Full.Ends(uint32(s))...)
		if f.doomed(uint32(s)) {
			node.Doomed++
		}
	}
	t.setViewEnds()
}

// projectMark marks the edges of a view that the failing run takes.
func (t *Table) projectMark() {
	full, at := t.Full.Mark, uint32(0)
	if full == nil {
		return
	}
	t.Mark = &Mark{Note: full.Note}
	_, wording := t.Full.wording()
	for i, e := range full.Edges {
		to := t.View.NodeOf[t.Full.Edges[e].To]
		if k := slices.IndexFunc(t.Out(at), func(e Edge) bool { return e.To == to }); k >= 0 {
			edge := t.First[at] + uint32(k)
			merged := slices.IndexFunc(t.View.Merged[edge], func(m MergedStep) bool { return wording(m.Edge) == wording(e) })
			t.Mark.Edges, t.View.MarkSteps, at = append(t.Mark.Edges, edge), append(t.View.MarkSteps, MarkStep{i, merged}), to
			if i >= len(full.Edges)-full.Loop {
				t.Mark.Loop++
			}
		}
	}
}
