package diagram

import "math"

// Of returns the set that holds one tuple.
func (f *Forest) Of(t Tuple) Set {
	s := unit
	for level := 1; level <= f.levels; level++ {
		s = f.make(level, append(f.scratch[level], edge{t[level], s}))
	}
	return s
}

// Contains reports whether a tuple is in a set.
func (f *Forest) Contains(s Set, t Tuple) bool {
	for s > unit {
		s = f.child(s, t[f.level(s)])
	}
	return s == unit
}

func pairKey(a, b Set) uint64 { return uint64(a)<<32 | uint64(b) }

// Union returns the tuples that are in either set.
func (f *Forest) Union(a, b Set) Set {
	if a > b {
		a, b = b, a
	}
	if a == Empty || a == b {
		return b
	}
	if s, known := f.unions[pairKey(a, b)]; known {
		return s
	}
	level := f.level(a)
	edges, x, y := f.scratch[level], f.edges(a), f.edges(b)
	for len(x) > 0 && len(y) > 0 {
		switch {
		case x[0].value < y[0].value:
			edges, x = append(edges, x[0]), x[1:]
		case x[0].value > y[0].value:
			edges, y = append(edges, y[0]), y[1:]
		default:
			edges, x, y = append(edges, edge{x[0].value, f.Union(x[0].child, y[0].child)}), x[1:], y[1:]
		}
	}
	s := f.make(level, append(append(edges, x...), y...))
	f.unions[pairKey(a, b)] = s
	return s
}

// Intersection returns the tuples that are in both sets.
func (f *Forest) Intersection(a, b Set) Set {
	if a == Empty || b == Empty || a == b {
		return min(a, b)
	}
	return f.combine(min(a, b), max(a, b), f.intersections, (*Forest).Intersection)
}

// Difference returns the tuples of a that are not in b.
func (f *Forest) Difference(a, b Set) Set {
	switch {
	case a == Empty || a == b:
		return Empty
	case b == Empty:
		return a
	}
	return f.combine(a, b, f.differences, (*Forest).Difference)
}

// combine applies an operation whose result is a subset of a to the children of a and b.
func (f *Forest) combine(a, b Set, cache map[uint64]Set, operation func(*Forest, Set, Set) Set) Set {
	s, known := cache[pairKey(a, b)]
	if !known {
		edges := f.scratch[f.level(a)]
		for _, e := range f.edges(a) {
			edges = extend(edges, e.value, operation(f, e.child, f.child(b, e.value)))
		}
		s = f.make(f.level(a), edges)
		cache[pairKey(a, b)] = s
	}
	return s
}

// Filter returns the tuples of a set in which every value is one that keep accepts.
func (f *Forest) Filter(s Set, keep func(level int, value uint32) bool) Set {
	return f.filter(s, 1, keep)
}

// Where returns the tuples of a set whose value on one level keep accepts.
func (f *Forest) Where(s Set, level int, keep func(value uint32) bool) Set {
	return f.filter(s, level, func(l int, value uint32) bool { return l != level || keep(value) })
}

func (f *Forest) filter(s Set, lowest int, keep func(level int, value uint32) bool) Set {
	cache := map[Set]Set{}
	var visit func(Set) Set
	visit = func(s Set) Set {
		level := f.level(s)
		if level < lowest {
			return s
		}
		kept, known := cache[s]
		if !known {
			edges := f.scratch[level]
			for _, e := range f.edges(s) {
				if keep(level, e.value) {
					edges = extend(edges, e.value, visit(e.child))
				}
			}
			kept = f.make(level, edges)
			cache[s] = kept
		}
		return kept
	}
	return visit(s)
}

// Values returns the values that the tuples of a set have on one level, in rising order.
func (f *Forest) Values(s Set, level int) []uint32 {
	var values []edge
	seen := map[Set]bool{}
	var visit func(Set)
	visit = func(s Set) {
		if seen[s] {
			return
		}
		seen[s] = true
		f.countWork()
		for _, e := range f.edges(s) {
			if f.level(s) > level {
				visit(e.child)
			} else {
				values, _ = f.merge(values, e.value, unit)
			}
		}
	}
	visit(s)
	sorted := make([]uint32, len(values))
	for i, e := range values {
		sorted[i] = e.value
	}
	return sorted
}

// Lightest returns a function that finds the tuple of a set whose values have the least
// total weight. It remembers the weights of nodes from one call to the next. The set must not be empty.
func (f *Forest) Lightest(weight func(level int, value uint32) int) func(Set) Tuple {
	type best struct {
		weight int
		edge   edge
	}
	cache := map[Set]best{unit: {}}
	var visit func(Set) best
	visit = func(s Set) best {
		b, known := cache[s]
		if !known {
			f.countWork()
			b.weight = math.MaxInt
			for _, e := range f.edges(s) {
				if w := weight(f.level(s), e.value) + visit(e.child).weight; w < b.weight {
					b = best{w, e}
				}
			}
			cache[s] = b
		}
		return b
	}
	return func(s Set) Tuple {
		t := make(Tuple, f.levels+1)
		for ; s != unit; s = visit(s).edge.child {
			t[f.level(s)] = visit(s).edge.value
		}
		return t
	}
}
