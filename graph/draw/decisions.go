package draw

import (
	"slices"
	"strconv"

	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/graph/draw/internal/svg"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// The picture of the outcomes view is meant for a slide, so its text is large.
const (
	slideSize  = 17.0
	slideSmall = 13.5
	slideInset = 14.0
	slideWrap  = 44 // columns
)

// A slideText is a line of a box in the picture of the outcomes view.
type slideText struct {
	words, colour string
	size          float64
	bold          bool
	fill, dot     string // if set, the colour of a badge behind it, or of a dot before it
	aside         string // in small print at the right
}

func (t slideText) textWidth() float64 {
	if t.bold {
		return svg.BoldWidth(t.words, t.size)
	}
	return svg.Width(t.words, t.size)
}

func (t slideText) extent() svg.Point {
	size := svg.Point{X: t.textWidth(), Y: t.size + 6}
	switch {
	case t.fill != "":
		return size.Plus(20, 9)
	case t.dot != "" && t.aside != "":
		return size.Plus(18+16+svg.Width(t.aside, slideSmall), 0)
	case t.dot != "":
		return size.Plus(18, 0)
	}
	return size
}

// draw centres the line in a row. One with a dot starts at the left.
func (t slideText) draw(row svg.Box) (m svg.Markup) {
	x, baseline, weight := row.X-t.textWidth()/2, row.Y+t.size*0.35, "normal"
	if t.bold {
		weight = "bold"
	}
	if t.fill != "" {
		m.Add(`<rect %v rx="6" fill="%v"/>`, svg.Box{Point: row.Point, Width: t.extent().X, Height: row.Height - 4}.Attributes(), t.fill)
	}
	if t.dot != "" {
		x = row.Corner().X + 18
		m.Add(`<circle cx="%v" cy="%v" r="5" fill="%v"/>`, x-13, row.Y, t.dot)
	}
	m.Add(`<text x="%v" y="%v" font-size="%v" font-weight="%v" fill="%v" %v>%v</text>`, x, baseline, t.size, weight, t.colour, svg.Fit(t.textWidth()), t.words)
	if t.aside != "" {
		m.Add(`<text x="%v" y="%v" text-anchor="end" font-size="%v" fill="%v" %v>%v</text>`,
			row.X+row.Width/2, baseline, slideSmall, muted, svg.Fit(svg.Width(t.aside, slideSmall)), t.aside)
	}
	return m
}

func slideBox(lines []slideText) (box svg.Box) {
	for _, line := range lines {
		box.Width, box.Height = max(box.Width, line.extent().X), box.Height+line.extent().Y
	}
	return svg.Box{Width: box.Width + 2*slideInset, Height: box.Height + slideInset}
}

func drawSlideBox(box svg.Box, lines []slideText) (m svg.Markup) {
	top := box.Corner().Y + slideInset/2
	for _, line := range lines {
		height := line.extent().Y
		m.Add("%v", line.draw(svg.Box{Point: svg.Point{X: box.X, Y: top + height/2}, Width: box.Width - 2*slideInset, Height: height}))
		top += height
	}
	return m
}

// nodeText says what the states of a node can still reach.
func (s *diagram) nodeText(state uint32) []slideText {
	const most = 6
	node := s.View.Nodes[state]
	heading := words.Prospect(node)
	if state == 0 {
		heading = "start: " + heading
	}
	lines := []slideText{{words: heading, colour: textColour, size: slideSize, bold: true}}
	remark := func(phrase, colour string) {
		for _, line := range text.Wrap(text.ClipMiddle(phrase, 2*slideWrap), slideWrap) {
			lines = append(lines, slideText{words: line, colour: colour, size: slideSmall})
		}
	}
	for _, r := range node.Ahead[:min(len(node.Ahead), most)] {
		phrases := wrapFirst(words.Result(r), slideWrap)
		lines = append(lines, slideText{words: phrases[0], colour: "#fff", size: slideSize, bold: true, fill: s.ends.Of(r)})
		for _, phrase := range phrases[1:] {
			remark(phrase, s.ends.Of(r))
		}
	}
	if len(node.Ahead) > most {
		remark("and "+text.Count(len(node.Ahead)-most, "other"), textColour)
	}
	if node.Unknown > 0 {
		remark(words.Unknown(node), "#b45309")
	}
	if loop, loops := s.loopNode(); loops && loop == state {
		remark(loopWords, palette.Mark)
	}
	remark(words.Members(node), muted)
	return lines
}

// edgeText lists the steps of an edge, of which that of the failing run comes first.
func (s *diagram) edgeText(edge uint32, most int) (lines []slideText) {
	if odds := words.EdgeOdds(s.Table, edge); odds != "" {
		lines = append(lines, slideText{words: odds, colour: textColour, size: slideSize, bold: true})
	}
	merged, failing := slices.Clone(s.View.Merged[edge]), -1
	m, marked := s.marked[edge]
	if marked {
		failing = m.merged
	}
	if failing > 0 {
		merged = slices.Concat(merged[failing:failing+1], merged[:failing], merged[failing+1:])
	}
	if len(merged) == most+1 {
		most++ // the last step takes no more room than saying that it is left out
	}
	for i, one := range merged[:min(len(merged), most)] {
		step := s.Full.Step(one.Edge)
		sentence, colour := text.ClipMiddle(one.Text, maxTipWidth), textColour
		if i == 0 && failing >= 0 {
			sentence, colour = strconv.Itoa(m.step)+". "+sentence, palette.Mark
		}
		aside, dot := text.ClipMiddle(words.Line(step.Where), slideWrap), s.colours.Of(step.Actor)
		if len(merged) > 1 {
			aside = joinPhrases(aside, words.Odds(s.Table, one))
		}
		for _, line := range text.Fill(text.Clauses(sentence), slideWrap+12) {
			lines = append(lines, slideText{words: line, colour: colour, size: slideSize - 1, dot: dot, aside: aside})
			dot, aside = "none", ""
		}
	}
	if rest := merged[min(len(merged), most):]; len(rest) > 0 {
		lines = append(lines, slideText{
			words: "or " + text.Count(len(rest), "other step"), colour: muted, size: slideSize - 1, dot: "none", aside: words.Odds(s.Table, rest...),
		})
	}
	return lines
}

// decisions draws the outcomes view. Each edge passes through a box that lists its steps,
// which Graphviz places like a node, in a layer between those of the nodes.
func (s *diagram) decisions(layers []int, keys *legend) (panel, error) {
	most := max(min(16/max(len(s.Edges), 1), 5), 1)
	var texts [][]slideText
	var links []link
	for state := range uint32(len(s.States)) {
		texts = append(texts, s.nodeText(state))
	}
	for from, edge := range s.EachEdge {
		to, label := s.Edges[edge].To, uint32(len(texts))
		texts = append(texts, s.edgeText(edge, most))
		links = append(links, link{top: from, bottom: label, span: 1}, link{top: label, bottom: to, span: max(2*(layers[to]-layers[from])-1, 1)})
	}
	boxes := make([]svg.Box, len(texts))
	for i, lines := range texts {
		boxes[i] = slideBox(lines)
	}
	curves, err := runDot(boxes, links, svg.Point{X: 30, Y: 50})
	if err != nil {
		return panel{}, err
	}
	p := panel{bounds: boxes[0], shrinks: true}
	for edge := range uint32(len(s.Edges)) {
		p.body.Add("%v", s.decision(edge, curves[2*edge], curves[2*edge+1], boxes[links[2*edge].bottom], texts[links[2*edge].bottom]))
		for _, at := range curves[2*edge+1].Points(20) {
			p.bounds = p.bounds.Union(svg.Box{Point: at}.Grown(6))
		}
	}
	cards, failing := cards{diagram: s}, s.markedStates()
	for i, box := range boxes {
		if p.bounds = p.bounds.Union(box.Grown(6)); i < len(s.States) {
			p.body.Add(`<g class="state"><title>%v</title><rect %v rx="12" %v/>%v</g>`+"\n", s.stateLines(uint32(i), table.Contents{}),
				box.Attributes(), cards.outline(uint32(i), slices.Contains(failing, uint32(i))), drawSlideBox(box, texts[i]))
		}
	}
	switch {
	case len(s.Edges) == 0:
		keys.add(viewRow, nil, "no step that was found changes which outcomes can be reached")
	case s.View.Exact:
		keys.add(viewRow, nil, "each listed step rules out an outcome; the odds are exact, under random scheduling")
	default:
		keys.add(viewRow, nil, "each listed step rules out an outcome, as far as the graph shows")
	}
	return p, nil
}

// decision draws an edge of the outcomes view: a line into its box, the box, and an arrow out of it.
func (s *diagram) decision(edge uint32, in, out svg.Curve, box svg.Box, lines []slideText) (m svg.Markup) {
	colour := muted
	if s.decides(edge) {
		colour = palette.Deciding
	}
	path := svg.Of("%vL%v%v", in.Path(), in[len(in)-1].Toward(box.Point, 0.2), out.Path())
	if _, marked := s.marked[edge]; marked {
		m = markLine(path, false, 1.2)
	}
	m.Add(`<g class="edge"><title>%v</title><path d="%v" fill="none" stroke="%v" stroke-width="2.5"/><path d="%v" fill="%[3]v"/>`,
		s.edgeLines(edge), path, colour, out.Head(arrowhead+1, 11))
	m.Add(`<rect %v rx="4" fill="#f6f7f9"/>%v</g>`+"\n", box.Attributes(), drawSlideBox(box, lines))
	return m
}
