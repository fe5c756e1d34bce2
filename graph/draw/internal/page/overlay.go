package page

import (
	"slices"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/internal/table"
)

// An Overlay is what [table.Overlay] returns, with words and colours for it.
type Overlay struct {
	Table           *table.Table
	StateIn, EdgeIn []uint64
	Groups          []Group // the first is what all programs share
}

// A Group is the states and edges that just one set of programs has.
type Group struct {
	Set     uint64 `json:"-"`
	Name    string `json:"name"`
	Figures string `json:"figures"`
	Color   string `json:"color"`
}

// A grouping gives each state and edge the number of its group, or -1.
type grouping struct {
	Groups []Group `json:"groups"`
	States []int   `json:"states"`
	Edges  []int   `json:"edges"`
}

func overlayView(o *Overlay, programs []graph.Summary, colors palette.Palette) *view {
	x := newExcerpt(o.Table)
	v := newView(o.Table, x, colors)
	v.Tab, v.Title, v.Kind, v.Complete, v.Coverage = len(programs), "Overlay", "tasks", true, "complete"
	if i := slices.IndexFunc(programs, func(s graph.Summary) bool { return !s.Complete }); i >= 0 {
		v.Complete, v.Coverage = false, coverage(programs[i])
		v.Notes = append(v.Notes, "Not every graph is complete, so the programs may share more than this.")
	}
	v.Figures = counts(o.Table, v.Complete)

	numbers := map[uint64]int{0: -1} // no program has the root that joins different starts
	for i, group := range o.Groups {
		numbers[group.Set] = i
	}
	groupsOf := func(kept []uint32, sets []uint64) []int {
		groups := make([]int, len(kept))
		for i, n := range kept {
			groups[i] = numbers[sets[n]]
		}
		return groups
	}
	v.Overlay = &grouping{o.Groups, groupsOf(x.states, o.StateIn), groupsOf(x.edges, o.EdgeIn)}
	return v
}
