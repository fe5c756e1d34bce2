package symbolic

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ravel/ravel/internal/model"
)

// The size of a diagram grows with how much the slots above each level must remember
// for those below it. So slots that are used together should lie close together.

// order returns the slots that vary, from the top level down. It links the slots that moves use
// together, keeps the strongest links that form a tree, and lists each slot before its subtrees,
// the smaller first. For tasks that only spawn and await, that tree is the spawn tree.
func (p *program) order() []int32 {
	links := p.links()
	var top, bottom, others []int32
	for slot, d := range p.domains {
		switch slot := int32(slot); {
		case !d.varies:
		case slot == model.FailureSlot:
			top = append(top, slot)
		case len(links[slot]) < hubLinks || 4*len(links[slot]) < len(links):
			others = append(others, slot)
		case d.values[1].content.Runnable: // as every task is at first
			top = append(top, slot)
		default:
			bottom = append(bottom, slot)
		}
	}
	tree, listed := strongestTree(links, others), map[int32]bool{}
	for _, slot := range others {
		if listed[slot] {
			continue
		}
		for _, slot := range tree.preorder(slot, slot) {
			top, listed[slot] = append(top, slot), true
		}
	}
	return append(top, bottom...)
}

// A hub is a slot with at least this many links, which lead to at least a quarter of all slots. It cannot
// be close to them all. A task goes to the top, above the tasks that it starts. A Var goes to the
// bottom, so that each move still starts at the level of its own actor.
const hubLinks = 8

// A linkMap holds the strength of the link between each two slots that have one.
type linkMap map[int32]map[int32]float64

// maxClique is the most slots of one move that are all linked to each other. More are linked in a chain.
const maxClique = 6

func (p *program) links() linkMap {
	links, seen := linkMap{}, map[string]bool{}
	link := func(a, b int32, strength float64) {
		if links[a] == nil {
			links[a] = map[int32]float64{}
		}
		links[a][b] += strength
	}
	for _, m := range p.moves {
		p.budget.poll()
		slots := p.slotsOf(m)
		if key := fmt.Sprint(slots); !m.fails && !seen[key] {
			seen[key] = true
			for i, a := range slots {
				for j, b := range slots[:i] {
					if len(slots) <= maxClique || j == i-1 {
						strength := 1 / float64(len(slots)*len(slots))
						link(a, b, strength)
						link(b, a, strength)
					}
				}
			}
		}
	}
	return links
}

// A slotTree lists the neighbours of each slot.
type slotTree map[int32][]int32

// strongestTree returns a maximum spanning forest of some slots. A link counts for less if its ends have many others.
func strongestTree(links linkMap, slots []int32) slotTree {
	type link struct {
		a, b     int32
		strength float64
	}
	var sorted []link
	for _, a := range slots {
		for b, strength := range links[a] {
			if _, among := slices.BinarySearch(slots, b); among && a < b {
				sorted = append(sorted, link{a, b, strength / math.Sqrt(float64(len(links[a])*len(links[b])))})
			}
		}
	}
	slices.SortFunc(sorted, func(x, y link) int {
		return cmp.Or(cmp.Compare(y.strength, x.strength), cmp.Compare(x.a, y.a), cmp.Compare(x.b, y.b))
	})
	tree, merged := slotTree{}, map[int32]int32{}
	var group func(int32) int32
	group = func(slot int32) int32 {
		if into, ok := merged[slot]; ok {
			merged[slot] = group(into)
			return merged[slot]
		}
		return slot
	}
	for _, l := range sorted {
		if a, b := group(l.a), group(l.b); a != b {
			merged[a], tree[l.a], tree[l.b] = b, append(tree[l.a], l.b), append(tree[l.b], l.a)
		}
	}
	return tree
}

func (t slotTree) preorder(slot, parent int32) []int32 {
	var subtrees [][]int32
	for _, child := range t[slot] {
		if child != parent {
			subtrees = append(subtrees, t.preorder(child, slot))
		}
	}
	slices.SortStableFunc(subtrees, func(a, b []int32) int { return len(a) - len(b) })
	return append([]int32{slot}, slices.Concat(subtrees...)...)
}
