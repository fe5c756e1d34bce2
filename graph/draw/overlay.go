package draw

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/graph/draw/internal/svg"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// membership says which programs have each part of an overlay. A set of programs has
// a bit for each.
type membership struct {
	names           []string
	tasks           []map[string]string // for each program, the name of the task at each place
	all             uint64
	ofViews         bool // the variants beside it are tasks views too
	stateIn, edgeIn []uint64
	sets            []uint64 // those that occur, largest first
}

func overlayOf(diagrams []*diagram) *diagram {
	sh := &membership{all: ^uint64(0) >> (64 - len(diagrams)), ofViews: diagrams[0].Full != nil}
	views := make([]*table.Table, len(diagrams))
	complete := true
	for i, s := range diagrams {
		views[i] = s.TasksView()
		sh.names = append(sh.names, s.name)
		sh.tasks = append(sh.tasks, map[string]string{})
		for _, task := range s.tasks() {
			sh.tasks[i][task.Place] = task.Name
		}
		complete = complete && s.complete
	}
	trust := "complete graphs"
	if !complete {
		trust = "incomplete, so they may share more"
	}
	var union *table.Table
	union, sh.stateIn, sh.edgeIn = table.Overlay(views...)
	occurs := map[uint64]bool{sh.all: true}
	for _, set := range slices.Concat(sh.stateIn, sh.edgeIn) {
		occurs[set] = true
	}
	delete(occurs, 0) // a root that only joins different starts
	sh.sets = slices.SortedFunc(maps.Keys(occurs), func(a, b uint64) int {
		return cmp.Or(cmp.Compare(bits.OnesCount64(b), bits.OnesCount64(a)), cmp.Compare(a, b))
	})
	return &diagram{
		Table: union, name: "the overlay", title: "overlay", status: []string{"shared: " + sh.size(sh.all), "tasks view, " + trust},
		style: diagrams[0].style, untaken: make([]uint32, len(union.States)), doomed: make([]bool, len(union.States)),
		membership: sh, failure: changes(diagrams), complete: complete,
	}
}

// changes names the outcomes that each program gains or loses against the first.
func changes(diagrams []*diagram) (lines []string) {
	const most = 6
	add := func(name string, has, lacks *diagram) {
		for _, o := range slices.Backward(has.Whole().Outcomes) { // the bad ones first
			if _, found := slices.BinarySearchFunc(lacks.Whole().Outcomes, o, table.CompareOutcomes); !found {
				change := words.Change(name, has != diagrams[0], lacks.complete)
				lines = append(lines, change+": "+text.ClipMiddle(words.Outcome(o.Kind, o.Value), maxOutcome))
			}
		}
	}
	for _, s := range diagrams[1:] {
		add(s.name, s, diagrams[0])
		add(s.name, diagrams[0], s)
	}
	if len(lines) > most {
		return append(lines[:most-1], "and "+text.Count(len(lines)-most+1, "other change"))
	}
	return lines
}

// taskName returns what some programs call the task at a place. If they disagree, it gives the place.
func (sh *membership) taskName(set uint64, place string) (name string) {
	for i, names := range sh.tasks {
		if set>>i&1 == 1 && name != "" && name != names[place] {
			return "task " + place
		} else if set>>i&1 == 1 {
			name = names[place]
		}
	}
	return name
}

// overlayStep words an edge of an overlay by the tasks that start and end on it.
func (s *diagram) overlayStep(edge uint32) string {
	var phrases []string
	for _, task := range s.Step(edge).Tasks {
		verb := " starts"
		if task.Status == model.Done {
			verb = " ends"
		}
		phrases = append(phrases, s.membership.taskName(s.membership.edgeIn[edge], task.Place)+verb)
	}
	return strings.Join(phrases, ", ")
}

// Colours for what all programs share. The band lies behind it.
const (
	sharedColour = textColour
	sharedBand   = "#fde68a"
)

func (sh *membership) colour(set uint64) string {
	switch set {
	case sh.all:
		return sharedColour
	case 0:
		return faint
	}
	// The first four colours are skipped, as the same picture uses them for tasks.
	return palette.Nth(4 + slices.Index(sh.sets, set))
}

func (sh *membership) size(set uint64) string {
	count := func(sets []uint64) (n int) {
		for _, s := range sets {
			if s == set {
				n++
			}
		}
		return n
	}
	return words.Size(count(sh.stateIn), words.Node(true), count(sh.edgeIn), true)
}

// words names a set: "in both", "only in fib2".
func (sh *membership) words(set uint64) string {
	switch {
	case set == 0:
		return "in none"
	case set == sh.all && len(sh.names) == 2:
		return "in both"
	case set == sh.all:
		return "in all"
	}
	var names []string
	for i, name := range sh.names {
		if set>>i&1 == 1 {
			names = append(names, name)
		}
	}
	return text.Clip("only in "+strings.Join(names, " and "), maxTitle)
}

func (sh *membership) explain(l *legend) {
	l.addSome(overlayRow, len(sh.sets), func(i int) (svg.Markup, string) {
		set := sh.sets[i]
		icon := lineIcon(sh.colour(set), 2.5)
		if set == sh.all {
			icon = append(lineIcon(sharedBand, 12), icon...)
		}
		return icon, sh.words(set) + ": " + sh.size(set)
	})
}
