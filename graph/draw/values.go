package draw

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/graph/draw/internal/svg"
	"github.com/ravel/ravel/internal/text"
)

// values gives a distinct code and colour to each value that is shown in a cell.
type values struct {
	tasks    map[string]string // the colour of each task, by name
	order    []string
	styles   map[string]cellStyle
	coloured int             // how many have a colour of their own
	taken    map[string]bool // codes
}

type cellStyle struct{ code, fill, colour string }

// add styles a value. An initial value is pale, so that changes stand out.
// One that ends in a task's name, such as "held by alice", has that task's colour.
func (v *values) add(value string, initial bool) {
	if _, known := v.styles[value]; known {
		return
	}
	l := cellStyle{v.codeFor(value), palette.Nth(len(v.tasks) + v.coloured), "#fff"}
	if colour, named := v.tasks[value[strings.LastIndex(value, " ")+1:]]; named {
		l.fill = colour
	} else if initial {
		l.fill, l.colour = pale, muted
	} else {
		v.coloured++
	}
	v.order, v.styles[value], v.taken[l.code] = append(v.order, value), l, true
}

// codeFor returns a short number as it is, or the start of a value's last word,
// which tells "held by alice" from "held by bob". If that is taken, it numbers the value.
func (v *values) codeFor(value string) string {
	if _, err := strconv.Atoi(value); err == nil && len(value) <= 2 {
		return value
	}
	if words := strings.FieldsFunc(value, func(r rune) bool { return !unicode.IsLetter(r) }); len(words) > 0 {
		letters := []rune(words[len(words)-1])
		for n := 1; n <= min(len(letters), 2); n++ {
			if code := string(letters[:n]); !v.taken[code] {
				return code
			}
		}
	}
	return "#" + strconv.Itoa(len(v.order))
}

func (v *values) cell(at svg.Point, value string) svg.Markup {
	l := v.styles[value]
	return svg.Of(`<rect %v rx="2" fill="%v"/><text x="%v" y="%v" text-anchor="middle" font-size="%v" fill="%v">%v</text>`,
		svg.Box{Point: at}.Grown(slot/2-0.6).Attributes(), l.fill, at.X, at.Y+3.3, min(10.5, 12/svg.Width(l.code, 1)), l.colour, l.code)
}

func (v *values) explain(l *legend) {
	l.addSome(valueRow, len(v.order), func(i int) (svg.Markup, string) {
		return v.cell(svg.Point{}, v.order[i]), text.Clip(v.order[i], maxLabel)
	})
}
