package draw

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// DOT writes a graph of any size in Graphviz's language. Several graphs become a
// cluster each, and one more for their overlay. States of a very large graph are
// numbered, rather than described.
func DOT(w io.Writer, graphs ...*graph.Graph) error {
	diagrams, err := withOverlay(graphs)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	fmt.Fprint(out, "digraph ravel {\n\tgraph [fontname=Helvetica labelloc=t]\n")
	fmt.Fprint(out, "\tnode [fontname=Helvetica fontsize=11 shape=box style=rounded]\n\tedge [fontname=Helvetica fontsize=10]\n")
	if len(diagrams) == 1 {
		diagrams[0].writeDOT(out, "s")
	} else {
		for i, s := range diagrams {
			fmt.Fprintf(out, "subgraph cluster_%d {\n", i)
			s.writeDOT(out, fmt.Sprintf("g%ds", i))
			fmt.Fprint(out, "}\n")
		}
	}
	fmt.Fprint(out, "}\n")
	return out.Flush()
}

// maxDescribed bounds the memory for describing states: states times tasks and variables.
const maxDescribed = 2_000_000

// captions returns the lines that describe each state in a text format.
func (s *diagram) captions() func(state uint32) []string {
	keys := map[string]bool{}
	for _, step := range append([]model.Step{s.Setup}, s.Steps...) {
		for _, v := range step.Vars {
			keys[v.Key] = true
		}
	}
	if len(s.States) > maxShapeStates || len(s.States)*(len(s.tasks())+len(keys)) > maxDescribed {
		return func(state uint32) []string { return append(s.stateLines(state, table.Contents{}), fmt.Sprint(state)) }
	}
	allContents := s.AllContents()
	return func(state uint32) []string { return s.stateLines(state, allContents[state]) }
}

// border returns the colour of a state's border, or "" for an ordinary state.
func (s *diagram) border(state uint32) string {
	ends := s.Ends(state)
	switch {
	case s.membership != nil:
		return s.membership.colour(s.membership.stateIn[state])
	case len(ends) > 0 && (s.View == nil || ends[0].States == s.View.Nodes[state].States):
		return s.ends.Of(ends[0].Result)
	case s.untaken[state] > 0:
		return palette.Open
	}
	return ""
}

// stroke returns the colour and width of an edge in a text format.
func (s *diagram) stroke(edge uint32) (colour string, width float64, loop bool) {
	if m, marked := s.marked[edge]; marked {
		return palette.Mark, 5, m.loop
	}
	if s.decides(edge) {
		return palette.Deciding, 4, false
	}
	return s.edgeColour(edge), s.weight(edge), false
}

// viewLabel returns the label of an edge of a view in a text format.
func (s *diagram) viewLabel(edge uint32) []string {
	if s.Kind() != table.OutcomesView {
		return s.edgeLabel(edge)
	}
	lines := s.mergedLines(edge)
	if m, marked := s.marked[edge]; marked {
		lines = append([]string{fmt.Sprintf("step %d of the failing run: %s", m.step, table.StepText(s.shownStep(edge)))}, lines...)
	}
	return clipLines(lines)
}

func (s *diagram) heading() []string { return append([]string{s.title}, s.subtitles()...) }

func (s *diagram) writeDOT(out *bufio.Writer, prefix string) {
	fmt.Fprintf(out, "\tlabel=%s\n", quoteDOT(s.heading()...))
	caption := s.captions()
	for state := range uint32(len(s.States)) {
		fmt.Fprintf(out, "\t%s%d [label=%s", prefix, state, quoteDOT(caption(state)...))
		if colour := s.border(state); colour != "" {
			fmt.Fprintf(out, " color=%q penwidth=2", colour)
		}
		if s.doomed[state] {
			fmt.Fprintf(out, ` style="rounded,filled" fillcolor=%q`, palette.Doomed)
		}
		fmt.Fprint(out, "]\n")
	}
	labels := make([]string, len(s.Steps))
	for i, step := range s.Steps {
		labels[i] = quoteDOT(text.Clip(table.StepText(&step), maxTipWidth))
	}
	for from, edge := range s.EachEdge {
		e := s.Edges[edge]
		colour, width, loop := s.stroke(edge)
		label := labels[e.Step]
		if s.View != nil {
			label = quoteDOT(s.viewLabel(edge)...)
		}
		fmt.Fprintf(out, "\t%s%d -> %s%d [label=%s color=\"%s\" fontcolor=\"%[6]s\" penwidth=%.1f", prefix, from, prefix, e.To, label, colour, width)
		if loop {
			fmt.Fprint(out, " style=dashed")
		}
		fmt.Fprint(out, "]\n")
	}
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// maxDOTString is a little under the bytes that dot reads in one string.
const maxDOTString = 16_000

// quoteDOT returns lines as one label. A blank one would show the node's name.
func quoteDOT(lines ...string) string {
	label := ""
	for i, line := range lines {
		if line = dotEscapes.Replace(text.Plain(line)); i > 0 {
			line = `\n` + line
		}
		if len(label)+len(line) > maxDOTString {
			return `"` + label + `…"`
		}
		label += line
	}
	return `"` + cmp.Or(label, " ") + `"`
}
