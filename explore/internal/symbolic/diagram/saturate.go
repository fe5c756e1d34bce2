package diagram

import (
	"math"
	"slices"
)

// Everything stands for the set of all tuples, as the bound of Image and Reach.
const Everything Set = math.MaxUint32

// Image returns the tuples within a bound to which one move leads from a set.
func (f *Forest) Image(from Set, r Relation, within Set) Set {
	a := applier{forest: f, cache: map[application]Set{}}
	return a.apply(from, r, within)
}

// Reach returns the tuples to which any number of moves lead from a set, without leaving a bound.
//
// It uses saturation (Ciardo, Lüttgen and Siminiceanu, 2001). A node is saturated if no move whose
// effects all lie on its level or below adds anything to it. Nodes are saturated from the bottom up,
// each as soon as it is made, so the diagrams on the way stay close to the size of the result.
func (f *Forest) Reach(from Set, r Relation, within Set) Set {
	a := applier{forest: f, cache: map[application]Set{}, local: make([]relationNode, f.levels+1), pending: make([][]uint32, f.levels+1)}
	for ; r > identity; r = f.relations.nodes[r].rest {
		a.local[f.relations.nodes[r].level] = f.relations.nodes[r]
	}
	return a.apply(from, noChange, within)
}

// noChange is the identity for a set that may not be saturated yet, so that apply must visit all its nodes.
const noChange Relation = math.MaxUint32

// An applier holds what one call of Image or Reach needs.
type applier struct {
	forest  *Forest
	cache   map[application]Set
	local   []relationNode // for Reach: by level, the moves whose highest effect is there
	pending [][]uint32     // for Reach: by level, the values whose children have grown since their moves were applied
}

type application struct {
	set, within Set
	relation    Relation
}

// apply returns the image of a set. For Reach, that is saturated.
func (a *applier) apply(s Set, r Relation, within Set) Set {
	f := a.forest
	switch {
	case s == Empty || r == noMoves || within == Empty:
		return Empty
	case s == unit || r == identity && within == Everything:
		return s
	case r == identity && a.local == nil:
		return f.Intersection(s, within)
	}
	key := application{s, within, r}
	if result, known := a.cache[key]; known {
		return result
	}
	level := f.level(s)
	edges, skipping := f.scratch[level], r
	var here *relationNode
	if r != noChange && f.relations.nodes[r].level == level {
		here = &f.relations.nodes[r]
		skipping = here.rest
	}
	if skipping != noMoves {
		for _, e := range f.edges(s) {
			edges = extend(edges, e.value, a.apply(e.child, skipping, a.bound(within, e.value)))
		}
	}
	if here != nil {
		for _, e := range f.edges(s) {
			edges = a.follow(edges, e, here, within, nil)
		}
	}
	if a.local != nil && len(a.local[level].arcs) > 0 {
		edges = a.saturate(level, edges, within)
	}
	result := f.make(level, edges)
	a.cache[key] = result
	return result
}

func (a *applier) bound(within Set, value uint32) Set {
	if within == Everything {
		return within
	}
	return a.forest.child(within, value)
}

// saturate applies a level's own moves to a node whose children are saturated, until they add nothing.
func (a *applier) saturate(level int, edges []edge, within Set) []edge {
	pending := a.pending[level][:0]
	for _, e := range edges {
		pending = append(pending, e.value)
	}
	for next := 0; next < len(pending); next++ {
		i, _ := search(edges, pending[next])
		edges = a.follow(edges, edges[i], &a.local[level], within, func(grown uint32) {
			if !slices.Contains(pending[next+1:], grown) {
				pending = append(pending, grown)
			}
		})
	}
	a.pending[level] = pending
	return edges
}

// follow adds to edges what the arcs of a relation make of one edge, and reports each value whose child grows.
func (a *applier) follow(edges []edge, e edge, r *relationNode, within Set, report func(grown uint32)) []edge {
	f := a.forest
	add := func(to uint32, next Relation, bound Set) {
		f.countWork()
		var grew bool
		edges, grew = f.merge(edges, to, a.apply(e.child, next, bound))
		if grew && report != nil {
			report(to)
		}
	}
	for _, from := range [2]uint32{e.value, Any} {
		for _, arc := range r.from(from) {
			if arc.to != Any {
				add(arc.to, arc.next, a.bound(within, arc.to))
				continue
			}
			for _, allowed := range f.edges(within) {
				add(allowed.value, arc.next, allowed.child)
			}
		}
	}
	return edges
}

// merge adds a set to the child for a value in a sorted list of edges, and reports whether that grew.
func (f *Forest) merge(edges []edge, value uint32, child Set) (_ []edge, grew bool) {
	if child == Empty {
		return edges, false
	}
	i, found := search(edges, value)
	if !found {
		return slices.Insert(edges, i, edge{value, child}), true
	}
	before := edges[i].child
	edges[i].child = f.Union(before, child)
	return edges, edges[i].child != before
}
