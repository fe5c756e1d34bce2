package draw

import (
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/graph/draw/internal/svg"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// failedStatus is a status of pictures only, where a task that has failed must not look like one that has returned.
const failedStatus model.Status = "failed"

func shownStatus(task *model.Task) model.Status {
	if task.Failed {
		return failedStatus
	}
	return task.Status
}

// taskSymbol shows a task's status by its shape, and which task it is by its colour.
// The empty status is that of a task not yet born.
func taskSymbol(at svg.Point, status model.Status, colour string) svg.Markup {
	switch status {
	case failedStatus:
		return svg.Of(`<path d="M%vl7.4 7.4m0-7.4l-7.4 7.4" stroke="%v" stroke-width="1.9" stroke-linecap="round"/>`, at.Plus(-3.7, -3.7), colour)
	case model.Runnable:
		return svg.Of(`<circle cx="%v" cy="%v" r="5.6" fill="%v"/>`, at.X, at.Y, colour)
	case model.Blocked:
		return svg.Of(`<circle cx="%v" cy="%v" r="4.6" fill="#fff" stroke="%v" stroke-width="1.8"/>`, at.X, at.Y, colour)
	case model.Done:
		return svg.Of(`<path d="M%vl2.8 3 5-7" fill="none" stroke="%v" stroke-width="1.9" stroke-linecap="round" stroke-linejoin="round"/>`,
			at.Plus(-3.9, 0.6), colour)
	}
	return svg.Of(`<circle cx="%v" cy="%v" r="1.3" fill="%v"/>`, at.X, at.Y, faint)
}

// markLine highlights part of the failing run. It goes behind the edges.
func markLine(path svg.Markup, loop bool, zoom float64) svg.Markup {
	style := svg.Of(`stroke-opacity=".3" stroke-linecap="round"`)
	if loop {
		style = svg.Of(`stroke-opacity=".55" stroke-dasharray="4 2.5"`)
	}
	return svg.Of(`<path class="mark" d="%v" fill="none" stroke="%v" stroke-width="%v" stroke-linejoin="round" %v/>`+"\n", path, palette.Mark, 11*zoom, style)
}

// decidingLine outlines a step after which only bad ends remain. It goes behind the edge.
func decidingLine(path svg.Markup, zoom float64) svg.Markup {
	return svg.Of(`<g class="deciding" fill="none"><path d="%v" stroke="%v" stroke-width="%v"/><path d="%[1]v" stroke="%[4]v" stroke-width="%[5]v"/></g>`+"\n",
		path, palette.Deciding, 9*zoom, palette.Doomed, 6.5*zoom)
}

func (st *style) endDot(at svg.Point, radius float64, r table.Result, tip string) svg.Markup {
	return svg.Of(`<rect %v rx="1.5" fill="%v" stroke="#fff"><title>%v</title></rect>`+"\n",
		svg.Box{Point: at}.Grown(radius).Attributes(), st.ends.Of(r), clipLines([]string{tip}))
}

const badgeSize = 12.0

// badgeBox returns the size of a badge.
func badgeBox(words string) svg.Box {
	return svg.Box{Width: svg.BoldWidth(words, badgeSize) + 16, Height: 20}
}

// badge sets white words on a colour.
func badge(at svg.Point, words, colour string) svg.Markup {
	box := badgeBox(words)
	box.Point = at
	return svg.Of(`<rect %v rx="5" fill="%v"/><text x="%v" y="%v" text-anchor="middle" font-size="%v" font-weight="bold" fill="#fff" %v>%v</text>`,
		box.Attributes(), colour, at.X, at.Y+4.2, badgeSize, svg.Fit(svg.BoldWidth(words, badgeSize)), words)
}

// unexploredStub is a short dashed line that stands for choices that were never taken.
func unexploredStub(from svg.Point) svg.Markup {
	return svg.Of(`<path d="M%vl9 7" stroke="%v" stroke-width="2" stroke-dasharray="2.5 2"/>`, from, palette.Open)
}
