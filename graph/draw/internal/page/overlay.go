package page

import (
	"slices"

	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/words"
)

// An Overlay is what [table.Overlay] returns, with words and colours for it.
type Overlay struct {
	Table           *table.Table
	StateIn, EdgeIn []uint64
	Complete        bool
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

func overlayView(o *Overlay, tab int, colors palette.Palette) *view {
	x := newExcerpt(o.Table)
	v := newView(o.Table, x, colors)
	v.Tab, v.Title = tab, "Overlay"
	if v.Complete = o.Complete; !v.Complete {
		v.Notes = append(v.Notes, "Not every graph is complete, so the programs may share more than this.")
	}
	v.Figures = words.Size(len(o.Table.States), len(o.Table.Edges), v.Complete)

	groupsOf := func(kept []uint32, sets []uint64) []int {
		groups := make([]int, len(kept))
		for i, n := range kept {
			groups[i] = slices.IndexFunc(o.Groups, func(g Group) bool { return g.Set == sets[n] })
		}
		return groups
	}
	v.Overlay = &grouping{o.Groups, groupsOf(x.states, o.StateIn), groupsOf(x.edges, o.EdgeIn)}
	return v
}
