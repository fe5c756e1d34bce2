package page

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// programViews returns the full graph of a program, and then the views that merge its states.
func programViews(tab int, g *graph.Graph, colors Colors) (views []*view) {
	given, s := table.Of(g), g.Summary()
	tables := []*table.Table{given.Whole(), given.OutcomesView(), given.TasksView()}
	if given.Kind() == table.VarsView {
		tables = append(tables, given)
	}
	var full *excerpt
	for _, t := range tables {
		x := newExcerpt(t)
		v := newView(t, x, colors)
		if t.View == nil {
			full = x
			v.addRuns(t, x)
		} else {
			v.addNodes(t, x, full, colors)
		}
		v.Tab, v.Title, v.Complete, v.Isolated = tab, Plain(s.Program), s.Complete, t.Isolated
		v.setFigures(t)
		v.Figures += words.Schedules(s.Schedules, s.Cyclic)
		if !s.Exhaustive {
			v.Figures += ", " + text.Count(s.Seeds, "seed")
		}
		if !s.Complete {
			v.Notes = append(v.Notes, incompleteNote(given.Whole(), s))
		}
		v.Notes = append(v.Notes, words.ViewCaveats(t)...)
		v.addOutcomes(t, x, s, colors)
		views = append(views, v)
	}
	return views
}

// incompleteNote says what a graph lacks. After a failure no limit of the user's decides that, so it names none.
func incompleteNote(full *table.Table, s graph.Summary) string {
	if full.Mark != nil && s.Exhaustive {
		return "The check found this failure, so it drew only a part of the graph: " + text.Count(s.Unexplored, "choice") + " unexplored."
	}
	return Plain(strings.Join(append([]string{s.Coverage()}, s.Gaps()...), "; "))
}

// addOutcomes lists the results of the full graph, with the states of this view that have each.
func (v *view) addOutcomes(t *table.Table, x *excerpt, s graph.Summary, colors Colors) {
	full := t.Whole()
	results, states := full.Results(), endStates(t, x)
	for i, r := range results {
		o := outcome{Text: Plain(words.ResultLine(r)), Color: colors.Results.Of(r), States: append([]int{}, states[r]...)}
		// A figure is for an outcome, so it does not fit one that breaks a property only sometimes.
		alone := (i == 0 || results[i-1].Outcome != r.Outcome) && (i == len(results)-1 || results[i+1].Outcome != r.Outcome)
		if n, found := slices.BinarySearchFunc(full.Outcomes, r.Outcome, table.CompareOutcomes); found && alone {
			o.Share = share(s.Outcomes[n], s)
		}
		v.Outcomes = append(v.Outcomes, o)
	}
}

func endStates(t *table.Table, x *excerpt) map[table.Result][]int {
	states := map[table.Result][]int{}
	for i, s := range x.states {
		for _, end := range t.Ends(s) {
			states[end.Result] = append(states[end.Result], i)
		}
	}
	return states
}

// share gives an outcome's probability if that is known, or else how often it was seen.
func share(o graph.Outcome, s graph.Summary) string {
	switch {
	case o.Probability != nil:
		return text.Percent(*o.Probability)
	case s.Exhaustive:
		return ""
	}
	return humanize.Comma(int64(o.Runs)) + " of " + text.Count(s.Seeds, "run")
}

// addRuns adds the kept runs and the failing run to a full view. The scripts carry them over to the others.
func (v *view) addRuns(t *table.Table, x *excerpt) {
	var early []string
	for _, p := range x.Paths {
		turns, state := make([]uint32, len(p.Edges)), uint32(0)
		for i, e := range p.Edges {
			turns[i], state = e-x.First[state], x.Edges[e].To
		}
		kept := path{Turns: turns}
		if !t.Exhaustive {
			kept.Seed = strconv.FormatUint(p.Seed, 10)
		}
		if !t.Exhaustive && t.IsEarly(p.Seed) {
			early = append(early, kept.Seed)
		}
		v.Paths = append(v.Paths, kept)
	}
	if len(early) > 0 {
		v.Seeds = early[0] + "–" + early[len(early)-1]
	}
	if t.Mark != nil {
		v.Mark = &mark{x.Mark.Edges, t.Mark.Loop, Plain(t.Mark.Note), t.Mark.LastChance, Plain(words.LastChance(t.Mark)), insteadEdge(t, x)}
	}
}

// insteadEdge returns the excerpt's edge that the failing run could have taken at its last chance, or -1.
func insteadEdge(t *table.Table, x *excerpt) int {
	if t.Mark.LastChance == 0 {
		return -1
	}
	from := x.Source(x.Mark.Edges[t.Mark.LastChance-1])
	for e := x.First[from]; e < x.First[from+1]; e++ {
		if model.CompareChoices(t.Steps[x.Edges[e].Step].Choice, t.Mark.Instead.Choice) == 0 {
			return int(e)
		}
	}
	return -1
}

// maxMerged is the most steps that are listed for an edge of a view.
const maxMerged = 8

// addNodes says what the states and edges of a view stand for.
func (v *view) addNodes(t *table.Table, x, full *excerpt, colors Colors) {
	v.Name, v.Merged = Plain(t.View.Name), []merged{}
	for _, s := range full.states {
		node, kept := slices.BinarySearch(x.states, t.View.NodeOf[s])
		if !kept {
			node = -1
		}
		v.NodeOf = append(v.NodeOf, node)
	}
	for i, s := range x.states {
		node := t.View.Nodes[s]
		v.Members = append(v.Members, node.States)
		if t.Kind() == table.OutcomesView {
			lines := []line{{Text: words.Prospect(node)}}
			for _, r := range node.Ahead {
				lines = append(lines, resultLines(r, words.Result(r), colors)...)
			}
			if node.Unknown > 0 {
				lines = append(lines, line{Text: words.Unknown(node), Color: palette.Open, Remark: true})
			}
			v.Lines[i] = lines
		}
	}
	for _, e := range x.edges {
		all := t.View.Merged[e]
		m := merged{Odds: words.EdgeOdds(t, e), More: max(len(all)-maxMerged, 0)}
		for _, one := range all[:len(all)-m.More] {
			m.Steps = append(m.Steps, mergedStep{v.stepNumber(t.Full, one.Edge, colors), Plain(one.Text), words.Odds(t, one)})
		}
		v.Merged = append(v.Merged, m)
	}
}
