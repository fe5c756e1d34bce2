package draw

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/graph/draw/internal/svg"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// shares says which programs have each part of an overlay. A set of programs has
// a bit for each.
type shares struct {
	names           []string
	all             uint64
	ofViews         bool // the variants beside it are tasks views too
	stateIn, edgeIn []uint64
	sets            []uint64 // those that occur, largest first
	rank            map[uint64]int
}

func overlayOf(subjects []*subject) *subject {
	sh := &shares{all: ^uint64(0) >> (64 - len(subjects)), ofViews: subjects[0].Full != nil, rank: map[uint64]int{}}
	views := make([]*table.Table, len(subjects))
	trust := "complete graphs"
	for i, s := range subjects {
		views[i] = s.TasksView()
		sh.names = append(sh.names, s.name)
		if !s.complete {
			trust = "incomplete, so they may share more"
		}
	}
	var union *table.Table
	union, sh.stateIn, sh.edgeIn = table.Overlay(views...)
	sh.rank[sh.all] = 0
	for _, set := range slices.Concat(sh.stateIn, sh.edgeIn) {
		sh.rank[set] = 0
	}
	delete(sh.rank, 0) // a root that only joins different starts
	sh.sets = slices.SortedFunc(maps.Keys(sh.rank), func(a, b uint64) int {
		return cmp.Or(cmp.Compare(bits.OnesCount64(b), bits.OnesCount64(a)), cmp.Compare(a, b))
	})
	for i, set := range sh.sets {
		sh.rank[set] = i
	}
	return &subject{
		Table: union, name: "the overlay", title: "overlay", status: []string{"shared: " + sh.size(sh.all), "tasks view · " + trust},
		style: subjects[0].style, untaken: make([]uint32, len(union.States)), shares: sh,
	}
}

// Colours for what all programs share. The band lies behind it.
const (
	sharedColour = ink
	sharedBand   = "#fde68a"
)

func (sh *shares) colour(set uint64) string {
	switch set {
	case sh.all:
		return sharedColour
	case 0:
		return faint
	}
	// The series starts past the colours of the first tasks, which the same picture shows.
	return palette.Nth(4 + sh.rank[set])
}

func (sh *shares) size(set uint64) string {
	count := func(sets []uint64) (n int) {
		for _, s := range sets {
			if s == set {
				n++
			}
		}
		return n
	}
	return text.Count(count(sh.stateIn), "state") + " · " + text.Count(count(sh.edgeIn), "transition")
}

// words names a set: "in both", "only in fib2".
func (sh *shares) words(set uint64) string {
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

// maxSets is the most sets of programs that a legend names.
const maxSets = 12

func (sh *shares) explain(l *legend) {
	for _, set := range sh.sets[:min(len(sh.sets), maxSets)] {
		icon := lineIcon(sh.colour(set), 2.5)
		if set == sh.all {
			icon = svg.Of("%v%v", lineIcon(sharedBand, 12), icon)
		}
		l.add(overlayRow, icon, sh.words(set)+": "+sh.size(set))
	}
}
