package page

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"strings"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/internal/table"
)

// An overlay gives each state and edge its group: the programs that have it.
type overlay struct {
	Groups []group `json:"groups"`
	States []int   `json:"states"`
	Edges  []int   `json:"edges"`
}

type group struct {
	Name    string `json:"name"`
	Figures string `json:"figures"`
	Color   string `json:"color"`
}

// overlayView returns the union of the programs' tasks views.
func overlayView(tasks []*table.Table, programs []graph.Summary, colors palette.Palette) *view {
	t, stateIn, edgeIn := table.Overlay(tasks...)
	x := newExcerpt(t)
	v := newView(t, x, colors)
	v.Tab, v.Title, v.Complete, v.Coverage = len(tasks), "Overlay", true, "complete"
	if i := slices.IndexFunc(programs, func(s graph.Summary) bool { return !s.Complete }); i >= 0 {
		v.Complete, v.Coverage = false, coverage(programs[i])
		v.Notes = append(v.Notes, "Not every graph is complete, so a program may have a state that was seen only in another.")
	}
	v.Figures = counts(len(t.States), len(t.Edges), v.Complete)

	var numbers map[uint64]int
	v.Overlay = &overlay{Edges: []int{}}
	v.Overlay.Groups, numbers = groups(stateIn, edgeIn, programs)
	for _, s := range x.states {
		v.Overlay.States = append(v.Overlay.States, numbers[stateIn[s]])
	}
	for _, e := range x.edges {
		v.Overlay.Edges = append(v.Overlay.Edges, numbers[edgeIn[e]])
	}
	return v
}

// groups returns the sets of programs that occur, the largest first, and the number of each.
func groups(stateIn, edgeIn []uint64, programs []graph.Summary) (all []group, numbers map[uint64]int) {
	sizes := map[uint64][2]int{}
	for kind, sets := range [][]uint64{stateIn, edgeIn} {
		for _, set := range sets {
			size := sizes[set]
			size[kind]++
			sizes[set] = size
		}
	}
	sets := slices.SortedFunc(maps.Keys(sizes), func(a, b uint64) int {
		return cmp.Or(bits.OnesCount64(b)-bits.OnesCount64(a), cmp.Compare(a, b))
	})
	numbers = map[uint64]int{}
	for i, set := range sets {
		numbers[set] = i
		all = append(all, group{groupName(set, programs), counts(sizes[set][0], sizes[set][1], true), palette.Nth(i)})
	}
	return all, numbers
}

func groupName(set uint64, programs []graph.Summary) string {
	var names []string
	for i, s := range programs {
		if set&(1<<i) != 0 {
			names = append(names, plain(s.Program))
		}
	}
	switch len(names) {
	case 0:
		return "Before set-up"
	case len(programs):
		return "Shared"
	}
	return "Only in " + strings.Join(names, " and ")
}
