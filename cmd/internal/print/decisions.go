package print

import (
	"slices"
	"strings"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// Decisions lists the edges of an outcomes view, and prints nothing for any other graph.
func (c *Console) Decisions(g *graph.Graph) {
	const maxSteps = 5
	if g == nil || table.Of(g).Kind() != table.OutcomesView {
		return
	}
	t := table.Of(g)
	c.Say("")
	for _, caveat := range words.ViewCaveats(t) {
		c.Say("%s", caveat)
	}
	if t.View.Nodes[0].Unknown > 0 {
		c.Say("the graph is incomplete, so what looks decided may not be")
	}
	if len(t.Edges) == 0 {
		c.Say("no step that was found changes which outcomes can be reached")
	}
	for from, edge := range t.EachEdge {
		if edge == maxListed {
			c.Say("and %s, which -o FILE.json lists", text.Count(len(t.Edges)-maxListed, "other transition"))
			break
		}
		if edge == t.First[from] {
			c.Say("from states that can reach %s", resultsAhead(t, from))
		}
		c.Say("  to %s", strings.TrimSuffix(resultsAhead(t, t.Edges[edge].To)+": "+words.EdgeOdds(t, edge), ": "))
		merged := t.View.Merged[edge]
		for _, m := range merged[:min(len(merged), maxSteps)] {
			step := t.Full.Step(m.Edge)
			c.Say("    %s%s", text.Clip(m.Text, longestValue), inBrackets(words.Line(step.Where), words.Odds(t, m)))
		}
		if rest := merged[min(len(merged), maxSteps):]; len(rest) > 0 {
			c.Say("    or %s%s", text.Count(len(rest), "other step"), inBrackets(words.Odds(t, rest...)))
		}
	}
}

func resultsAhead(t *table.Table, node uint32) string {
	const most = 4
	ahead := t.View.Nodes[node].Ahead
	var names []string
	for _, r := range ahead[:min(len(ahead), most)] {
		phrases := words.Result(r)
		names = append(names, text.ClipMiddle(phrases[0]+inBrackets(phrases[1:]...), longestValue/2))
	}
	switch {
	case len(ahead) == 0:
		return "no known end"
	case len(ahead) > most:
		names = append(names, text.Count(len(ahead)-most, "other"))
	}
	return strings.Join(names, " or ")
}

// inBrackets returns " (a, b)" for the phrases that are not empty, or nothing.
func inBrackets(phrases ...string) string {
	phrases = slices.DeleteFunc(phrases, func(p string) bool { return p == "" })
	if len(phrases) == 0 {
		return ""
	}
	return " (" + strings.Join(phrases, ", ") + ")"
}
