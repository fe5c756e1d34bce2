package diagram

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// A Relation is a set of moves in a [Forest], each of which leads from some tuples to others.
type Relation uint32

const (
	noMoves  Relation = iota
	identity          // leaves all lower levels as they are
)

// Any stands for every value in a [Pair].
const Any = math.MaxUint32

// A Pair lets a level go from one value to another. To may be Any only in a
// relation that is applied within a set.
type Pair struct{ From, To uint32 }

// An Effect is what a move needs of one level and does to it. With no pairs, the move is impossible.
type Effect struct {
	Level int
	Pairs []Pair
}

// A Move has at most one effect on each level, and leaves the other levels as they are.
type Move []Effect

// Reversed returns the move that undoes m.
func (m Move) Reversed() Move {
	reversed := make(Move, len(m))
	for i, effect := range m {
		reversed[i].Level = effect.Level
		for _, p := range effect.Pairs {
			reversed[i].Pairs = append(reversed[i].Pairs, Pair{p.To, p.From})
		}
	}
	return reversed
}

// An arc is a pair, with what the moves that have it do to the lower levels.
type arc struct {
	from, to uint32
	next     Relation
}

func compareArcs(a, b arc) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) }

// A relationNode holds moves whose highest effect is on its level, and in rest all that start lower.
type relationNode struct {
	level int
	arcs  []arc // sorted, so those from Any come last
	rest  Relation
}

// from returns the arcs that start at exactly the given value.
func (n *relationNode) from(value uint32) []arc {
	start := 0
	for end := len(n.arcs); start < end; {
		if middle := (start + end) / 2; n.arcs[middle].from < value {
			start = middle + 1
		} else {
			end = middle
		}
	}
	end := start
	for end < len(n.arcs) && n.arcs[end].from == value {
		end++
	}
	return n.arcs[start:end]
}

// relations holds the nodes of relations. Equal ones are one node, so moves that end alike share cached work.
type relations struct {
	nodes  []relationNode
	unique map[string]Relation
	unions map[[2]Relation]Relation
}

func newRelations() relations {
	return relations{make([]relationNode, 2), map[string]Relation{}, map[[2]Relation]Relation{}}
}

// Relation returns the relation that has the given moves.
func (f *Forest) Relation(moves []Move) Relation {
	switch half := len(moves) / 2; {
	case len(moves) == 0:
		return noMoves
	case half > 0:
		return f.unite(f.Relation(moves[:half]), f.Relation(moves[half:]))
	}
	r := identity
	for _, effect := range slices.SortedFunc(slices.Values(moves[0]), func(a, b Effect) int { return a.Level - b.Level }) {
		if len(effect.Pairs) == 0 {
			return noMoves
		}
		n := relationNode{level: effect.Level}
		for _, p := range effect.Pairs {
			n.arcs = append(n.arcs, arc{p.From, p.To, r})
		}
		slices.SortFunc(n.arcs, compareArcs)
		r = f.makeRelation(n)
	}
	return r
}

func (f *Forest) makeRelation(n relationNode) Relation {
	f.countWork()
	add := binary.LittleEndian.AppendUint32
	key := add(add(nil, uint32(n.level)), uint32(n.rest))
	for _, a := range n.arcs {
		key = add(add(add(key, a.from), a.to), uint32(a.next))
	}
	r, known := f.relations.unique[string(key)]
	if !known {
		r = Relation(len(f.relations.nodes))
		f.relations.nodes, f.relations.unique[string(key)] = append(f.relations.nodes, n), r
	}
	return r
}

func (f *Forest) unite(a, b Relation) Relation {
	if a == noMoves || b == noMoves || a == b {
		return max(a, b)
	}
	if f.relations.nodes[a].level < f.relations.nodes[b].level {
		a, b = b, a
	}
	r, known := f.relations.unions[[2]Relation{a, b}]
	if known {
		return r
	}
	high, low := f.relations.nodes[a], f.relations.nodes[b]
	if low.level < high.level {
		low = relationNode{rest: b}
	}
	n := relationNode{level: high.level, rest: f.unite(high.rest, low.rest)}
	for _, next := range slices.SortedFunc(slices.Values(slices.Concat(high.arcs, low.arcs)), compareArcs) {
		if last := len(n.arcs) - 1; last >= 0 && compareArcs(n.arcs[last], next) == 0 {
			n.arcs[last].next = f.unite(n.arcs[last].next, next.next)
		} else {
			n.arcs = append(n.arcs, next)
		}
	}
	r = f.makeRelation(n)
	f.relations.unions[[2]Relation{a, b}] = r
	return r
}
