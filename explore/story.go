package explore

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// A story is the set-up and the steps of a run, which it can lay out as text.
type story []model.Event

func (s story) steps() []model.Event {
	if len(s) == 0 {
		return []model.Event{}
	}
	return s[1:]
}

// A layout says how to write a story.
type layout struct {
	width int
	loop  int // how many of the last steps repeat for ever
	most  int // if not 0, steps beyond this many are left out of the middle
}

// Columns are between these widths. If they cannot be, the steps are listed instead.
const (
	narrowestColumn = 16
	widestColumn    = 44
	gutter          = "  "
)

func (s story) write(b *strings.Builder, l layout) {
	if len(s) > 0 && len(s[0].Vars) > 0 {
		start := "at the start: " + strings.Join(changes(s[0].Step), ", ")
		fmt.Fprintf(b, "%s\n\n", text.Clip(start, l.width))
	}
	steps := s.steps()
	if len(steps) == 0 {
		return
	}
	g := newGrid(steps, l.width)
	g.writeHeader(b)
	for i := 0; i < len(steps); i++ {
		if skipped := len(steps) - l.most; l.most > 0 && skipped > 0 && i == l.most/4 {
			fmt.Fprintf(b, "   …  %s left out; --json has them all\n", text.Count(skipped, "step"))
			i += skipped
		}
		if l.loop > 0 && i == len(steps)-l.loop {
			b.WriteString("      ── from here, these steps repeat for ever ──\n")
		}
		g.writeStep(b, steps[i])
	}
}

// A grid has a column for each task, or else one for all.
type grid struct {
	columns map[string]int // by lane; nil if the steps are listed
	names   []string
	widths  []int
	digits  int
}

// lane tells the columns apart. Rules share one, as do timers.
func lane(e model.Event) (key, name string) {
	switch e.Kind {
	case model.RuleActor:
		return "rules", "(no task)"
	case model.ClockActor:
		return "clock", "clock"
	}
	return e.Actor, e.Name
}

func newGrid(steps []model.Event, width int) *grid {
	g := &grid{columns: map[string]int{}, digits: max(4, len(strconv.Itoa(len(steps))))}
	lines := 0
	for _, e := range steps {
		key, name := lane(e)
		if _, known := g.columns[key]; !known {
			g.columns[key] = len(g.names)
			g.names, g.widths = append(g.names, name), append(g.widths, text.Width(text.Plain(name)))
		}
		c := g.columns[key]
		g.widths[c] = min(max(g.widths[c], text.Width(cell(e, false))), widestColumn)
		lines = max(lines, text.Width(text.Plain(e.Where)))
	}
	room := width - g.digits - len(gutter) - lines
	if len(g.names) == 1 && steps[0].Kind == model.RuleActor || !fit(g.widths, room) {
		longest := 0
		for _, e := range steps {
			longest = max(longest, text.Width(cell(e, true)))
		}
		g.columns, g.names, g.widths = nil, []string{""}, []int{min(longest, max(room-len(gutter), narrowestColumn))}
	}
	return g
}

// fit narrows the widest columns until all fit, and reports whether they do.
func fit(widths []int, room int) bool {
	total := 0
	for _, w := range widths {
		total += min(w, narrowestColumn) + len(gutter)
	}
	if total > room {
		return false
	}
	for _, w := range widths {
		total += max(w-narrowestColumn, 0)
	}
	for ; total > room; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return true
}

// cell words a step. Only a column of its own says who took it.
func cell(e model.Event, listed bool) string {
	words := e.Text
	if listed || e.Kind == model.RuleActor {
		words = e.Name + ": " + words
	}
	unsaid := slices.DeleteFunc(changes(e.Step), func(change string) bool { return strings.Contains(e.Text, "sets "+change) })
	if len(unsaid) > 0 {
		words += " [" + strings.Join(unsaid, ", ") + "]"
	}
	return text.Clip(words, 600)
}

func changes(step model.Step) []string {
	var list []string
	for _, v := range step.Vars {
		list = append(list, v.Name+" = "+v.Value)
	}
	return list
}

func (g *grid) writeHeader(b *strings.Builder) {
	if g.columns == nil {
		return
	}
	names := make([]string, len(g.names))
	for c, name := range g.names {
		names[c] = text.Clip(name, g.widths[c])
	}
	g.writeRow(b, "step", names, "")
}

func (g *grid) writeStep(b *strings.Builder, e model.Event) {
	key, _ := lane(e)
	c := g.columns[key]
	number, where := strconv.Itoa(e.Number), text.Plain(e.Where)
	for _, line := range text.Wrap(cell(e, g.columns == nil), g.widths[c]) {
		cells := make([]string, len(g.widths))
		cells[c] = line
		g.writeRow(b, number, cells, where)
		number, where = "", ""
	}
}

func (g *grid) writeRow(b *strings.Builder, number string, cells []string, where string) {
	row := fmt.Sprintf("%*s", g.digits, number)
	for c, words := range cells {
		row += gutter + words + strings.Repeat(" ", max(g.widths[c]-text.Width(words), 0))
	}
	b.WriteString(strings.TrimRight(row+gutter+where, " ") + "\n")
}

// blocked returns the tasks that wait at the end.
func (s story) blocked() []model.Task {
	waiting := map[string]model.Task{}
	for _, e := range s {
		for _, task := range e.Tasks {
			if waiting[task.Place] = task; task.Status != model.Blocked {
				delete(waiting, task.Place)
			}
		}
	}
	return slices.SortedFunc(maps.Values(waiting), func(a, b model.Task) int { return model.ComparePlaces(a.Place, b.Place) })
}

func (s story) writeWaits(b *strings.Builder) {
	const most = 20
	tasks := s.blocked()
	if len(tasks) > 0 {
		b.WriteString("\nWho waits for what:\n")
	}
	for _, task := range tasks[:min(len(tasks), most)] {
		line := task.Name + " " + task.Detail
		if task.Daemon {
			line += ", as a daemon may"
		}
		if task.Where != "" {
			line += " (" + task.Where + ")"
		}
		fmt.Fprintf(b, "  %s\n", text.Plain(line))
	}
	if len(tasks) > most {
		fmt.Fprintf(b, "  and %d more\n", len(tasks)-most)
	}
}

func (s story) writeTraceback(b *strings.Builder) {
	if len(s) > 0 && len(s[len(s)-1].Traceback) > 0 {
		b.WriteString("\n")
		for _, line := range s[len(s)-1].Traceback {
			b.WriteString(text.Plain(line) + "\n")
		}
	}
}
