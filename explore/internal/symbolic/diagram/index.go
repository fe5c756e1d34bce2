package diagram

import (
	"math/big"
	"slices"
)

// An Index answers questions about the tuples of one set that meet a few conditions. Each
// answer takes time only for the nodes between the highest and the lowest level that it concerns.
type Index struct {
	forest  *Forest
	byLevel [][]uint32 // the numbers of the nodes
	nodes   []indexed  // the unit is number 0, and the root is the last

	// These belong to the current question.
	question uint32
	allows   []func(uint32) bool // by level; nil where there is no condition
	lowest   int
}

type indexed struct {
	level         int
	edges         []edge // their children are numbers of this index
	parent, value uint32 // one edge that leads here

	above, below big.Int // how many paths lead here from the root, and from here to the unit

	reachedIn, judgedIn uint32  // the last questions that set the fields below
	meets               bool    // some path down from here meets the conditions
	paths               big.Int // how many do
}

// A Condition restricts the value of one level. A level may have several.
type Condition struct {
	Level  int
	Allows func(value uint32) bool
}

// Index returns an index of a set that is not empty.
func (f *Forest) Index(s Set) *Index {
	x := &Index{forest: f, byLevel: make([][]uint32, f.levels+1), allows: make([]func(uint32) bool, f.levels+1)}
	numbers, sets := map[Set]uint32{unit: 0}, []Set{unit}
	var number func(Set)
	number = func(s Set) {
		if _, known := numbers[s]; !known {
			f.countWork()
			for _, e := range f.edges(s) {
				number(e.child)
			}
			numbers[s], sets = uint32(len(sets)), append(sets, s)
		}
	}
	number(s)
	x.nodes = make([]indexed, len(sets))
	x.nodes[0].below.SetInt64(1)
	for i, s := range sets {
		f.countWork()
		n := &x.nodes[i]
		n.level, n.edges = f.level(s), slices.Clone(f.edges(s))
		x.byLevel[n.level] = append(x.byLevel[n.level], uint32(i))
		for k, e := range n.edges {
			n.edges[k].child = Set(numbers[e.child])
			child := &x.nodes[n.edges[k].child]
			child.parent, child.value = uint32(i), e.value
			n.below.Add(&n.below, &child.below)
		}
	}
	x.nodes[len(sets)-1].above.SetInt64(1)
	for i := len(sets) - 1; i > 0; i-- {
		f.countWork()
		for _, e := range x.nodes[i].edges {
			x.nodes[e.child].above.Add(&x.nodes[e.child].above, &x.nodes[i].above)
		}
	}
	return x
}

// ask starts a question that concerns the conditions and the levels from lowest up to highest.
// It returns the highest level of all, and a function that ends the question.
func (x *Index) ask(conditions []Condition, lowest, highest int) (top int, end func()) {
	x.question++
	for _, c := range conditions {
		lowest, highest = min(lowest, c.Level), max(highest, c.Level)
		if other := x.allows[c.Level]; other != nil {
			x.allows[c.Level] = func(value uint32) bool { return other(value) && c.Allows(value) }
		} else {
			x.allows[c.Level] = c.Allows
		}
	}
	x.lowest = lowest
	return highest, func() {
		for _, c := range conditions {
			x.allows[c.Level] = nil
		}
	}
}

func (x *Index) allowed(n *indexed, e edge) bool {
	allows := x.allows[n.level]
	return allows == nil || allows(e.value)
}

// meets reports whether some path down from a node meets the conditions.
func (x *Index) meets(n *indexed) bool {
	if n.level < x.lowest {
		return true
	}
	if n.judgedIn != x.question {
		x.forest.countWork()
		n.judgedIn, n.meets = x.question, slices.ContainsFunc(n.edges, func(e edge) bool { return x.continues(n, e) })
	}
	return n.meets
}

func (x *Index) continues(n *indexed, e edge) bool {
	return x.allowed(n, e) && x.meets(&x.nodes[e.child])
}

// Count returns how many tuples meet the conditions.
func (x *Index) Count(conditions ...Condition) *big.Int {
	top, end := x.ask(conditions, len(x.allows), 0)
	defer end()
	var count, product big.Int
	for _, i := range x.byLevel[top] {
		count.Add(&count, product.Mul(&x.nodes[i].above, x.pathsDown(&x.nodes[i])))
	}
	return &count
}

func (x *Index) pathsDown(n *indexed) *big.Int {
	if n.level < x.lowest {
		return &n.below
	}
	if n.judgedIn != x.question {
		x.forest.countWork()
		n.judgedIn = x.question
		n.paths.SetInt64(0)
		for _, e := range n.edges {
			if x.allowed(n, e) {
				n.paths.Add(&n.paths, x.pathsDown(&x.nodes[e.child]))
			}
		}
	}
	return &n.paths
}

// Values returns the values that one level has in the tuples that meet the conditions, in rising order.
func (x *Index) Values(level int, conditions ...Condition) (values []uint32) {
	top, end := x.ask(conditions, level, level)
	defer end()
	found := map[uint32]bool{}
	var visit func(n *indexed)
	visit = func(n *indexed) {
		if n.reachedIn == x.question {
			return
		}
		x.forest.countWork()
		n.reachedIn = x.question
		for _, e := range n.edges {
			if n.level > level && x.allowed(n, e) {
				visit(&x.nodes[e.child])
			} else if n.level == level && !found[e.value] && x.continues(n, e) {
				found[e.value], values = true, append(values, e.value)
			}
		}
	}
	for _, i := range x.byLevel[top] {
		visit(&x.nodes[i])
	}
	slices.Sort(values)
	return values
}

// Example returns a tuple that meets the conditions, or nil.
func (x *Index) Example(conditions ...Condition) Tuple {
	top, end := x.ask(conditions, len(x.allows), 0)
	defer end()
	i := slices.IndexFunc(x.byLevel[top], func(i uint32) bool { return x.meets(&x.nodes[i]) })
	if i < 0 {
		return nil
	}
	t, start := make(Tuple, len(x.allows)), &x.nodes[x.byLevel[top][i]]
	for n := start; n.level < x.forest.levels; n = &x.nodes[n.parent] {
		t[n.level+1] = n.value
	}
	for n := start; n.level > 0; {
		e := n.edges[slices.IndexFunc(n.edges, func(e edge) bool { return x.continues(n, e) })]
		t[n.level], n = e.value, &x.nodes[e.child]
	}
	return t
}
