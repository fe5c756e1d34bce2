package table

import (
	"math"
	"slices"
	"sort"
)

// none stands for no state and no edge.
const none = math.MaxUint32

// walk calls visit with the edge by which a breadth-first search first reaches
// each state but 0. It holds only two levels of the search at a time.
func (t *Table) walk(visit func(from, edge uint32)) {
	seen := make([]uint64, len(t.States)/64+1)
	seen[0] = 1
	for level, next := []uint32{0}, []uint32(nil); len(level) > 0; level, next = next, level[:0] {
		for _, from := range level {
			for e := t.First[from]; e < t.First[from+1]; e++ {
				if to := t.Edges[e].To; seen[to/64]&(1<<(to%64)) == 0 {
					seen[to/64] |= 1 << (to % 64)
					next = append(next, to)
					visit(from, e)
				}
			}
		}
	}
}

// eachState visits the states breadth first, so each after one that leads to it.
func (t *Table) eachState(visit func(state uint32)) {
	visit(0)
	t.walk(func(_, edge uint32) { visit(t.Edges[edge].To) })
}

// Distances returns, for each state, the steps on a shortest path to it.
func (t *Table) Distances() []uint32 {
	distance := make([]uint32, len(t.States))
	t.walk(func(from, edge uint32) { distance[t.Edges[edge].To] = distance[from] + 1 })
	return distance
}

// Source returns the state that an edge leaves.
func (t *Table) Source(edge uint32) uint32 {
	return uint32(sort.Search(len(t.States), func(s int) bool { return t.First[s+1] > edge }))
}

// PathTo returns the edges of a shortest path to a state. It searches the whole
// table; for several paths, use [Table.Routes].
func (t *Table) PathTo(state uint32) []uint32 { return t.Routes().To(state) }

// Routes hold a shortest path to every state.
type Routes struct {
	table *Table
	last  []uint32 // for each state, the last edge of its path
}

// Routes finds a shortest path to every state.
func (t *Table) Routes() Routes {
	last := make([]uint32, len(t.States))
	t.walk(func(_, edge uint32) { last[t.Edges[edge].To] = edge })
	return Routes{t, last}
}

// To returns the edges of the path to a state.
func (r Routes) To(state uint32) []uint32 {
	var path []uint32
	for ; state != 0; state = r.table.Source(r.last[state]) {
		path = append(path, r.last[state])
	}
	slices.Reverse(path)
	return path
}

// Sources hold a table's edges the other way round.
type Sources struct{ first, from []uint32 }

// Of returns the source of each edge into a state, in rising order.
func (s Sources) Of(state uint32) []uint32 { return s.from[s.first[state]:s.first[state+1]] }

// Sources indexes the edges by their targets, at four bytes each.
func (t *Table) Sources() Sources {
	s := Sources{make([]uint32, len(t.States)+2), make([]uint32, len(t.Edges))}
	for _, e := range t.Edges {
		s.first[e.To+2]++
	}
	for i := 2; i < len(s.first); i++ {
		s.first[i] += s.first[i-1]
	}
	for from := range uint32(len(t.States)) {
		for _, e := range t.Out(from) {
			s.from[s.first[e.To+1]] = from
			s.first[e.To+1]++
		}
	}
	return s
}
