package draw

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/graph/draw/internal/svg"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// A bar counts the states of one or more neighbouring depths.
type bar struct {
	states      int
	highlighted int // those with choices unexplored, or that all programs of an overlay share
	doomed      int
	ends        map[string]table.Result // one of each kind
}

const maxBars = 60

// profile draws how many states lie at each depth.
func (s *diagram) profile(layers []int, keys *legend, room svg.Point) panel {
	depth := slices.Max(layers)
	each := depth/maxBars + 1
	bars, widest := s.bars(layers, each), 0
	for _, b := range bars {
		widest = max(widest, b.states)
	}
	const beside = 130.0 // room for a bar's count and ends
	pitch, width := min(room.Y/float64(len(bars)), 44), room.X-axisWidth
	scale := (width - beside) / float64(widest)
	p := depthAxis(width, (len(bars)-1)*each, pitch/float64(each))
	p.bounds = p.bounds.Grown(pitch / 4)
	highlight, meaning := palette.Open, "with choices unexplored"
	if s.membership != nil {
		highlight, meaning = sharedColour, s.membership.words(s.membership.all)
	}
	for i, b := range bars {
		box := svg.Box{Point: svg.Point{Y: float64(i) * pitch}, Width: max(float64(b.states)*scale, 1.5), Height: min(pitch*0.8, 20)}
		tip := []string{fmt.Sprintf("depth %d: %s", i, text.Count(b.states, s.noun()))}
		if each > 1 {
			tip[0] = fmt.Sprintf("depths %d to %d: %s", i*each, min((i+1)*each-1, depth), text.Count(b.states, s.noun()))
		}
		shapes := svg.Of(`<rect %v rx="2" fill="%v"/>`, box.Attributes(), plain)
		if b.doomed > 0 {
			part := box
			part.Width = max(float64(b.doomed)*scale, 1.5)
			part.X = (box.Width - part.Width) / 2
			shapes.Add(`<rect %v fill="%v" stroke="%v" stroke-width=".6"/>`, part.Attributes(), palette.Doomed, palette.Deciding)
			tip = append(tip, humanize.Comma(int64(b.doomed))+" where "+doomedWords)
		}
		if b.highlighted > 0 {
			part := box
			part.Width = max(float64(b.highlighted)*scale, 1.5)
			shapes.Add(`<rect %v fill="%v"/>`, part.Attributes(), highlight)
			tip = append(tip, humanize.Comma(int64(b.highlighted))+" "+meaning)
			keys.add(stateRow, lineIcon(highlight, 10), meaning)
		}
		p.body.Add(`<g class="bar"><title>%v</title>%v<text x="%v" y="%v" font-size="11.5" fill="%v">%v</text></g>`+"\n",
			tip, shapes, box.Width/2+12, box.Y+4, muted, humanize.Comma(int64(b.states)))
		x := -box.Width/2 - 16
		for _, r := range slices.SortedFunc(maps.Values(b.ends), table.CompareResults) {
			p.body.Add("%v", s.endDot(svg.Point{X: x, Y: box.Y}, 5, r, words.ResultLine(r)))
			x -= 13
		}
	}
	p.body.Add("%v", s.failingRun(func(state uint32) svg.Point { return svg.Point{Y: float64(layers[state]/each) * pitch} }))
	meaning = "how many lie at each depth"
	if each > 1 {
		meaning = fmt.Sprintf("how many lie in each %d depths", each)
	}
	keys.add(stateRow, lineIcon(plain, 10), meaning)
	keys.addOutcomes(s)
	return p
}

func (s *diagram) bars(layers []int, each int) []bar {
	bars := make([]bar, slices.Max(layers)/each+1)
	for i := range bars {
		bars[i].ends = map[string]table.Result{}
	}
	for state, layer := range layers {
		b := &bars[layer/each]
		b.states++
		if s.untaken[state] > 0 || s.membership != nil && s.membership.stateIn[state] == s.membership.all {
			b.highlighted++
		}
		if s.doomed[state] {
			b.doomed++
		}
		for _, end := range s.Ends(uint32(state)) {
			b.ends[fmt.Sprint(end.Outcome.Kind, end.Bad())] = end.Result
		}
	}
	return bars
}
