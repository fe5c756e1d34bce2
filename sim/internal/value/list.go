package value

import (
	"iter"
	"math/bits"
	"math/rand/v2"
)

// A List is an immutable list of values, which need not be copied or hashed anew
// on its way through a Var. A change takes logarithmic time, and makes a new
// list. The zero List is empty.
type List struct{ root *node }

// A node is a randomised binary tree. Its shape cannot be observed: the hash is
// a polynomial in the items, so it depends on their order alone.
type node struct {
	left, right *node
	item        *Value
	size        int
	hash, power uint64 // power is base^size
}

// HandleHash implements [Handle].
func (n *node) HandleHash() uint64 { return n.hash + n.power }

// Prime is the modulus of polynomial hashes.
const Prime = 1<<61 - 1

const base = 0x0d1b54a32d192ed1

// Multiply multiplies modulo Prime.
func Multiply(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return (high<<3 + low>>61 + low&Prime) % Prime
}

func newNode(left *node, item *Value, right *node) *node {
	n := &node{left, right, item, 1, item.Hash % Prime, base}
	if right != nil {
		n.size, n.hash, n.power = 1+right.size, (n.hash+Multiply(base, right.hash))%Prime, Multiply(base, right.power)
	}
	if left != nil {
		n.size, n.hash, n.power = left.size+n.size, (left.hash+Multiply(left.power, n.hash))%Prime, Multiply(left.power, n.power)
	}
	return n
}

func (n *node) len() int {
	if n == nil {
		return 0
	}
	return n.size
}

// split returns the first i items, and the rest.
func (n *node) split(i int) (front, back *node) {
	switch {
	case i == 0:
		return nil, n
	case i == n.size:
		return n, nil
	case i <= n.left.len():
		front, back = n.left.split(i)
		return front, newNode(back, n.item, n.right)
	}
	front, back = n.right.split(i - n.left.len() - 1)
	return newNode(n.left, n.item, front), back
}

func concat(a, b *node) *node {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	case rand.N(a.size+b.size) < a.size:
		return newNode(a.left, a.item, concat(a.right, b))
	}
	return newNode(concat(a, b.left), b.item, b.right)
}

func (n *node) walk(yield func(*Value) bool) bool {
	return n == nil || n.left.walk(yield) && yield(n.item) && n.right.walk(yield)
}

// Len returns the number of items.
func (l List) Len() int { return l.root.len() }

// At returns an item.
func (l List) At(i int) *Value {
	for n := l.root; ; {
		switch before := n.left.len(); {
		case i < before:
			n = n.left
		case i > before:
			n, i = n.right, i-before-1
		default:
			return n.item
		}
	}
}

// All returns the items in order.
func (l List) All() iter.Seq[*Value] { return func(yield func(*Value) bool) { l.root.walk(yield) } }

// Insert returns the list with an item put in before the i-th.
func (l List) Insert(i int, item *Value) List {
	front, back := l.root.split(i)
	return List{concat(concat(front, newNode(nil, item, nil)), back)}
}

// Delete returns the list without the items from the i-th up to the j-th.
func (l List) Delete(i, j int) List {
	front, rest := l.root.split(i)
	_, back := rest.split(j - i)
	return List{concat(front, back)}
}
