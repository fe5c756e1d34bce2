package draw

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/internal/text"
)

// What Mermaid shows without special settings.
const (
	maxMermaidEdges = 500
	maxMermaidText  = 50_000
)

// Mermaid writes a small graph as a Mermaid flowchart. Several graphs become a
// subgraph each, and one more for their overlay. It writes nothing and returns
// an error if Mermaid would refuse the result: beyond 500 transitions or 50,000
// characters.
func Mermaid(w io.Writer, graphs ...*graph.Graph) error {
	diagrams, err := withOverlay(graphs)
	if err != nil {
		return err
	}
	const advice = "draw it as SVG, or take a view such as --view outcomes"
	edges := 0
	for _, s := range diagrams {
		edges += len(s.Edges)
	}
	if edges > maxMermaidEdges {
		return fmt.Errorf("%s are too many for Mermaid, which shows at most %d; %s", text.Count(edges, "transition"), maxMermaidEdges, advice)
	}
	out := bytes.NewBufferString("flowchart TD\n")
	edges = 0
	for i, s := range diagrams {
		s.writeMermaid(out, fmt.Sprintf("g%d", i), edges)
		edges += len(s.Edges)
	}
	if out.Len() > maxMermaidText {
		return fmt.Errorf("%s are too many for Mermaid, which reads at most %s; %s",
			text.Count(out.Len(), "character"), text.Count(maxMermaidText, "character"), advice)
	}
	_, err = out.WriteTo(w)
	return err
}

// writeMermaid needs the number of edges before its own, as styles name edges by number.
func (s *diagram) writeMermaid(out *bytes.Buffer, id string, before int) {
	heading := s.heading()
	if s.Mark != nil && s.Whole().Mark.LastChance > 0 {
		heading = heading[:len(heading)-1] // Mermaid keeps a title on one line, and shrinks the chart to fit it
	}
	fmt.Fprintf(out, "subgraph %s[%s]\n  direction TB\n", id, quoteMermaid(strings.Join(heading, " · ")))
	caption := s.captions()
	for state := range uint32(len(s.States)) {
		fmt.Fprintf(out, "  %ss%d(%s)\n", id, state, quoteMermaid(caption(state)...))
		if colour := s.border(state); colour != "" {
			fmt.Fprintf(out, "  style %ss%d stroke:%s,stroke-width:3px\n", id, state, colour)
		}
		if s.doomed[state] {
			fmt.Fprintf(out, "  style %ss%d fill:%s,color:%s\n", id, state, palette.Doomed, textColour)
		}
	}
	for from, edge := range s.EachEdge {
		e, arrow := s.Edges[edge], "-->"
		colour, width, loop := s.stroke(edge)
		label := stepLabel(s.Step(edge))
		if s.View != nil {
			label = s.viewLabel(edge)
		}
		if loop {
			arrow = "-.->"
		}
		fmt.Fprintf(out, "  %ss%d %s|%s| %ss%d\n", id, from, arrow, quoteMermaid(label...), id, e.To)
		fmt.Fprintf(out, "  linkStyle %d stroke:%s,stroke-width:%.1fpx\n", before+int(edge), colour, width)
	}
	fmt.Fprintf(out, "end\nstyle %s fill:none,stroke:none\n", id)
}

// quoteMermaid returns lines as one label. Mermaid reads HTML, Markdown, maths
// and icons in labels, and gives meanings to spaces and signs beyond ASCII too, so all
// but the plainest characters become entities.
func quoteMermaid(lines ...string) string {
	var b strings.Builder
	for i, line := range lines {
		if i > 0 {
			b.WriteString("<br>")
		}
		for _, r := range text.Plain(line) {
			if unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || strings.ContainsRune(" (),=·…", r) {
				b.WriteRune(r)
			} else {
				fmt.Fprintf(&b, "#%d;", r)
			}
		}
	}
	if b.Len() == 0 {
		return `" "`
	}
	// Even within quotes, Mermaid takes "direction TB" for a statement.
	return `"` + strings.ReplaceAll(b.String(), "direction ", "direction#32;") + `"`
}
