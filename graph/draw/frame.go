package draw

import (
	"math"
	"slices"
	"strings"

	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/graph/draw/internal/svg"
)

// The frame around the panels, in pixels.
const (
	screenWidth  = 1600.0
	bodyHeight   = 800.0 // the height of a screen, less a title and a legend
	minWidth     = 760.0
	margin       = 24.0
	statusLine   = 18.0
	titleSize    = 24.0
	statusSize   = 13.5
	panelsPerRow = 4
	readable     = 0.6 // the least scale at which labels can be read
)

// compose sets the panels in rows, above the legend.
func compose(panels []panel, keys *legend) svg.Markup {
	var body svg.Markup
	var titles []string
	width, top := minWidth, margin
	for row := range slices.Chunk(panels, panelsPerRow) {
		left, head, height, scale := margin, 0.0, 0.0, scaleOf(row)
		for _, p := range row {
			if p.hard = p.hard || p.scale(scale) < readable; p.hard {
				p.status = append(p.status, p.advice(p.shrinks))
			}
			head, height = max(head, 34+statusLine*float64(len(p.subtitles()))), max(height, p.bounds.Height*p.scale(scale))
		}
		for i, p := range row {
			if i > 0 {
				body.Add(`<path d="M%v %vv%v" stroke="%v"/>`+"\n", left-margin, top, head+height, pale)
			}
			room := max(p.width(scale), minWidth/float64(len(row))-2*margin)
			body.Add(`<g transform="translate(%v %v)">%v</g>`+"\n", left, top, p.framed(room, head, p.scale(scale)))
			left += room + 2*margin
			titles = append(titles, p.title)
		}
		width, top = max(width, left-margin), top+head+height+margin*0.6
	}
	key, height := keys.draw(width-2*margin, panels[0].View != nil)
	// With a size of its own, rather than the window's, a picture grows when a browser zooms.
	return svg.Of(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %v %v" width="%[1]v" height="%[2]v" style="margin:auto" role="img" aria-label="%v" font-family="%v" fill="%v">
<rect width="%[1]v" height="%[2]v" fill="#fff"/>
%[6]v<g transform="translate(%v %v)">%v</g>
</svg>
`, math.Ceil(width), math.Ceil(top+height+margin/2), "The state graph of "+strings.Join(titles, ", "), svg.Font, textColour, body, margin, top, key)
}

// scaleOf returns the scale at which a row of panels fits the width of a screen, and
// also its height if the labels stay legible. Titles and the legend are not scaled.
func scaleOf(row []panel) float64 {
	const legible, zoomable = 0.8, 0.2
	percent := 100.0
	for ; percent > 100*zoomable; percent-- {
		scale, width, height := percent/100, 0.0, 0.0
		for _, p := range row {
			width, height = width+p.width(scale)+2*margin, max(height, p.bounds.Height*p.scale(scale))
		}
		// Long titles can make a row too wide at any scale, and then shrinking is no use.
		narrow := width <= screenWidth || !slices.ContainsFunc(row, func(p panel) bool { return p.width(scale) > p.width(0) })
		if narrow && (height <= bodyHeight || scale <= legible) {
			break
		}
	}
	return percent / 100
}

// scale returns the panel's scale, given its row's.
func (p panel) scale(row float64) float64 {
	if p.shrinks {
		return row
	}
	return 1
}

func (p panel) width(scale float64) float64 {
	width := max(p.bounds.Width*p.scale(scale), svg.BoldWidth(p.title, titleSize))
	for _, line := range p.subtitles() {
		width = max(width, svg.Width(line, statusSize))
	}
	return width
}

// framed returns the panel under its title, centred in the given width.
func (p panel) framed(width, head, scale float64) svg.Markup {
	m := svg.Of(`<text y="18" font-size="%v" font-weight="bold" %v>%v</text>`, titleSize, svg.Fit(svg.BoldWidth(p.title, titleSize)), p.title)
	for i, line := range p.subtitles() {
		colour := muted
		if i >= len(p.status) {
			colour = palette.Mark
		}
		m.Add(`<text y="%v" font-size="%v" fill="%v" %v>%v</text>`,
			40+statusLine*float64(i), statusSize, colour, svg.Fit(svg.Width(line, statusSize)), line)
	}
	corner := p.bounds.Corner()
	m.Add("\n"+`<g transform="translate(%v %v) scale(%v)">`+"\n%v</g>",
		(width-p.bounds.Width*scale)/2-corner.X*scale, head-corner.Y*scale, float32(scale), p.body)
	return m
}
