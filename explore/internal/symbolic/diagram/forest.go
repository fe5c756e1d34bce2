// Package diagram holds very large sets of tuples as multi-valued decision diagrams,
// and finds all that a relation can reach from one by saturation.
//
// A tuple has one value for each level, and the levels are numbered from 1 at the
// bottom. A set is a node with an edge for each value that its top level can have, to
// the set of what can follow on the levels below. No edge skips a level. Equal sets are
// one node, so sets that have much in common take little room, and compare with ==.
package diagram

import (
	"slices"

	"github.com/ravel/ravel/internal/hash"
)

// A Set is a set of tuples in a [Forest].
type Set uint32

const (
	// Empty is the empty set, on every level.
	Empty Set = iota
	// unit is the set that holds the tuple of no values. Every path ends in it.
	unit
)

// A Tuple has the value of level i at index i. Index 0 is not used.
type Tuple []uint32

type edge struct {
	value uint32
	child Set
}

// A node says where its edges are. They are sorted by value, and none leads to Empty.
type node struct{ level, chunk, start, end uint32 }

// chunkSize is the number of edges that are allocated together. Chunks are never copied to grow.
const chunkSize = 1 << 14

// A Forest holds sets and relations over one list of levels. It frees nothing, and is
// not safe for concurrent use.
type Forest struct {
	levels  int
	nodes   []node
	chunks  [][]edge
	unique  []Set    // a hash table of the nodes, with linear probing
	scratch [][]edge // for each level, the edges of the node that is being made there

	unions, intersections, differences map[uint64]Set

	relations relations

	poll  func(nodes int)
	calls uint
}

// NewForest returns an empty forest. Its operations call poll every millisecond or so,
// with the number of nodes. To abandon the forest, poll may panic.
func NewForest(levels int, poll func(nodes int)) *Forest {
	return &Forest{
		levels: levels, nodes: make([]node, 2), chunks: [][]edge{nil}, unique: make([]Set, 1<<10), scratch: make([][]edge, levels+1),
		unions: map[uint64]Set{}, intersections: map[uint64]Set{}, differences: map[uint64]Set{},
		relations: newRelations(), poll: poll,
	}
}

// Nodes returns the number of nodes that were made.
func (f *Forest) Nodes() int { return len(f.nodes) }

func (f *Forest) countWork() {
	f.calls++
	if f.calls%(1<<12) == 0 {
		f.poll(len(f.nodes))
	}
}

func (f *Forest) level(s Set) int { return int(f.nodes[s].level) }

func (f *Forest) edges(s Set) []edge {
	n := f.nodes[s]
	return f.chunks[n.chunk][n.start:n.end]
}

// search returns the index of the first edge whose value is at least the given one.
func search(edges []edge, value uint32) (i int, found bool) {
	for end := len(edges); i < end; {
		if middle := (i + end) / 2; edges[middle].value < value {
			i = middle + 1
		} else {
			end = middle
		}
	}
	return i, i < len(edges) && edges[i].value == value
}

func (f *Forest) child(s Set, value uint32) Set {
	edges := f.edges(s)
	if i, found := search(edges, value); found {
		return edges[i].child
	}
	return Empty
}

// extend appends an edge, unless it leads to Empty.
func extend(edges []edge, value uint32, child Set) []edge {
	if child == Empty {
		return edges
	}
	return append(edges, edge{value, child})
}

// make returns the node with the given edges, which the caller has appended to the
// level's scratch list. Meanwhile it must have worked only on lower levels.
func (f *Forest) make(level int, edges []edge) Set {
	f.countWork()
	f.scratch[level] = edges[:0]
	if len(edges) == 0 {
		return Empty
	}
	entry := f.find(edges)
	if *entry != Empty {
		return *entry
	}
	last := len(f.chunks) - 1
	if cap(f.chunks[last])-len(f.chunks[last]) < len(edges) {
		f.chunks, last = append(f.chunks, make([]edge, 0, max(chunkSize, len(edges)))), last+1
	}
	s, start := Set(len(f.nodes)), len(f.chunks[last])
	f.chunks[last] = append(f.chunks[last], edges...)
	f.nodes, *entry = append(f.nodes, node{uint32(level), uint32(last), uint32(start), uint32(start + len(edges))}), s
	if 2*len(f.nodes) > len(f.unique) {
		f.unique = make([]Set, 2*len(f.unique))
		for old := unit + 1; old <= s; old++ {
			f.countWork()
			*f.find(f.edges(old)) = old
		}
	}
	return s
}

// find returns the entry of the hash table where a node is, or belongs. The children imply the level.
func (f *Forest) find(edges []edge) *Set {
	var h uint64
	for _, e := range edges {
		h = (h^h>>29)*0x9e3779b97f4a7c15 + uint64(e.value)<<32 + uint64(e.child)
	}
	for i := hash.Join(h, 0); ; i++ {
		entry := &f.unique[i&uint64(len(f.unique)-1)]
		if *entry == Empty || slices.Equal(f.edges(*entry), edges) {
			return entry
		}
	}
}
