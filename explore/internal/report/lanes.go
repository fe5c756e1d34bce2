package report

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

const (
	gutter = "  "

	widestLane   = 16  // unless its task's name needs more
	roomyCell    = 40  // lanes are wider than their names only while the last one has this much
	tightestCell = 26  // with less for the last lane, the layout gives something up
	longestCell  = 600 // what a step did, and what it changed, are each cut to this
	screenful    = 50  // after more steps, a heading is too far away to help
)

// lanes give each task a column. A row has only one actor, so its words start in
// that column and run on over those to the right.
type lanes struct {
	of      map[string]int // the index of each task's lane
	names   []string
	earlier earlierValues
	margins []string // for each lane, the vertical lines of the lanes to its left
	headed  bool     // the lanes have headings; if not, each step names its task
	folder  string   // the folder that all source lines are in, and are shown without
	digits  int
	room    int  // the columns between the numbers of the steps and the source lines
	used    int  // how many of those columns the longest row takes
	inline  bool // there is no room for a column of source lines
}

func newLanes(steps []model.Event, earlier earlierValues, width int) *lanes {
	lastNumber := strconv.Itoa(steps[len(steps)-1].Number)
	g := &lanes{of: map[string]int{}, earlier: earlier, folder: sharedFolder(steps), digits: max(len("step"), len(lastNumber))}
	source := 0
	// A node keeps its lanes across a crash. These hold lanes by the names of their last tasks.
	done, free := map[string]int{}, map[string]int{}
	for _, e := range steps {
		if _, known := g.of[e.Actor]; !known && e.Kind == model.TaskActor {
			lane, restarted := free[e.Name]
			delete(done, e.Name)
			delete(free, e.Name)
			if !restarted {
				lane, g.names = len(g.names), append(g.names, text.Plain(e.Name))
			}
			g.of[e.Actor] = lane
		}
		for _, task := range e.Tasks {
			switch lane, known := g.of[task.Place]; {
			case known && task.Killed:
				free[task.Name] = lane
			case known && task.Status == model.Done:
				done[task.Name] = lane
			case task.Born && e.Kind == model.RuleActor: // as at a restart
				maps.Copy(free, done)
			}
		}
		if e.Where != "" {
			source = max(source, len(gutter)+text.Width(g.source(e)))
		}
	}
	g.room = max(width-g.digits-len(gutter), tightestCell)
	g.inline = g.room-source < tightestCell
	if !g.inline {
		g.room -= source
	}
	g.headed = len(g.names) > 0 && len(steps) <= screenful && g.spreadUnderNames()
	if !g.headed && !g.spread(func(string) int { return len(gutter) }, roomyCell) {
		g.margins = make([]string, len(g.names))
	}
	for _, e := range slices.DeleteFunc(slices.Clone(steps), onlyLeadsUp) {
		for _, row := range g.rows(e) {
			g.used = max(g.used, text.Width(row))
		}
	}
	return g
}

// sharedFolder returns the start of every step's source line, up to a separator.
func sharedFolder(steps []model.Event) string {
	var folder string
	if i := slices.IndexFunc(steps, func(e model.Event) bool { return e.Where != "" }); i >= 0 {
		folder, _ = filepath.Split(steps[i].Where)
	}
	for _, e := range steps {
		for e.Where != "" && !strings.HasPrefix(e.Where, folder) {
			folder, _ = filepath.Split(folder[:len(folder)-1])
		}
	}
	return folder
}

func (g *lanes) source(e model.Event) string {
	return text.Plain(strings.TrimPrefix(e.Where, g.folder))
}

// spreadUnderNames makes each lane as wide as its name, or wider if there is room to spare.
func (g *lanes) spreadUnderNames() bool {
	atLeast := func(least int) func(string) int {
		return func(name string) int { return max(text.Width(name)+len(gutter), least) }
	}
	last := text.Width(g.names[len(g.names)-1])
	for least := widestLane; least > 0; least-- {
		if g.spread(atLeast(least), max(roomyCell, last)) {
			return true
		}
	}
	return g.spread(atLeast(0), max(tightestCell, last))
}

// spread sets the widths of the lanes, and reports whether that leaves the last one enough.
func (g *lanes) spread(widthOf func(name string) int, enough int) bool {
	g.margins = nil
	margin := ""
	for _, name := range g.names {
		if g.room-text.Width(margin) < enough {
			return false
		}
		g.margins = append(g.margins, margin)
		margin += text.Pad("│", widthOf(name))
	}
	return true
}

func (g *lanes) writeHeading(b *strings.Builder) {
	if !g.headed {
		return
	}
	heading := ""
	for lane, name := range g.names {
		heading = text.Pad(heading, text.Width(g.margins[lane])) + name
	}
	fmt.Fprintf(b, "%*s%s%s\n", g.digits, "step", gutter, heading)
}

func (g *lanes) writeStep(b *strings.Builder, e model.Event) {
	for i, row := range g.rows(e) {
		number := ""
		if i == 0 {
			number = strconv.Itoa(e.Number)
			if e.Where != "" && !g.inline {
				row = text.Pad(row, g.used) + gutter + g.source(e)
			}
		}
		fmt.Fprintf(b, "%*s%s%s\n", g.digits, number, gutter, row)
	}
}

// rows words a step. One that no task takes, such as a rule's or the clock's, lies across the lanes.
func (g *lanes) rows(e model.Event) []string {
	var first, rest string
	if e.Kind == model.TaskActor {
		first = g.margins[g.of[e.Actor]]
		rest = first
	} else if len(g.names) > 0 {
		first, rest = "── ", "   "
	}
	words := e.Text
	if !g.headed || e.Kind != model.TaskActor {
		words = e.Name + ": " + words
	}
	room := g.room - text.Width(first)
	phrases := append(text.Clauses(text.Clip(words, longestCell)), g.earlier.otherChanges(e, room)...)
	if g.inline && e.Where != "" {
		phrases = append(phrases, "("+g.source(e)+")")
	}
	rows := text.Fill(phrases, room)
	for i := range rows {
		rows[i], first = first+rows[i], rest
	}
	return rows
}
