// Package graph holds the state graph that a search has found.
//
// A [Graph] comes from package explore, or from a saved file through [Load]. It
// gives its figures as a [Summary], and it is a gonum graph.Directed. [Compare]
// sets the graphs of variants of a program side by side, and [Merge] joins samples
// of one program.
//
// # Using gonum
//
// A Graph has one edge for all transitions between two states; a [Multigraph] keeps
// them apart. A step that changes nothing is a self-loop. Copying one into gonum's
// package simple panics, as do the Laplacians of package spectral, and topo.Sort and
// topo.DirectedCyclesIn do not count it as a cycle.
//
// Ravel's own analyses do not use gonum. They must see self-loops, and they run on
// millions of states, where its maps take many times the memory of the graph and the
// recursion in topo.Sort and topo.TarjanSCC overflows the stack.
package graph

import (
	"slices"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/multi"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/ravel/ravel/internal/table"
)

// A Graph is the states and transitions of a program. It never changes, and is
// safe for concurrent use. The zero Graph is not usable.
//
// Its nodes are the states, with ids from 0, which is the start.
type Graph table.Handle

var _ gonum.Directed = (*Graph)(nil)

func (g *Graph) has(id int64) bool { return 0 <= id && id < int64(len(table.Of(g).States)) }

// Node returns the node with this id, or nil.
func (g *Graph) Node(id int64) gonum.Node {
	if !g.has(id) {
		return nil
	}
	return multi.Node(id)
}

// Nodes returns all nodes, by rising id.
func (g *Graph) Nodes() gonum.Nodes {
	return iterator.NewImplicitNodes(0, len(table.Of(g).States), func(id int) gonum.Node { return multi.Node(id) })
}

// From returns the nodes that one step from a node leads to, by rising id.
func (g *Graph) From(id int64) gonum.Nodes {
	if !g.has(id) {
		return gonum.Empty
	}
	var targets []uint32
	for _, e := range table.Of(g).Out(uint32(id)) {
		targets = append(targets, e.To)
	}
	slices.Sort(targets)
	return distinct(targets)
}

// To returns the nodes from which one step leads to a node, by rising id. The
// first call builds an index of four bytes for each transition.
func (g *Graph) To(id int64) gonum.Nodes {
	if !g.has(id) {
		return gonum.Empty
	}
	return distinct(table.PredecessorsOf(g).Of(uint32(id)))
}

func distinct(sorted []uint32) gonum.Nodes {
	nodes := make([]gonum.Node, 0, len(sorted))
	for i, s := range sorted {
		if i == 0 || s != sorted[i-1] {
			nodes = append(nodes, multi.Node(s))
		}
	}
	return iterator.NewOrderedNodes(nodes)
}

// HasEdgeFromTo reports whether a transition leads from one node to another.
func (g *Graph) HasEdgeFromTo(from, to int64) bool {
	return g.has(from) && slices.ContainsFunc(table.Of(g).Out(uint32(from)), func(e table.Edge) bool { return int64(e.To) == to })
}

// HasEdgeBetween reports whether a transition joins two nodes, in either direction.
func (g *Graph) HasEdgeBetween(x, y int64) bool {
	return g.HasEdgeFromTo(x, y) || g.HasEdgeFromTo(y, x)
}

// Edge returns the edge from one node to another, or nil.
func (g *Graph) Edge(from, to int64) gonum.Edge {
	if !g.HasEdgeFromTo(from, to) {
		return nil
	}
	return simple.Edge{F: multi.Node(from), T: multi.Node(to)}
}

// A Multigraph is a graph as a gonum graph.DirectedMultigraph, with a line for each transition.
type Multigraph struct{ *Graph }

// Lines returns the transitions from one node to another. The ID of each is its
// index in what [Graph.Transitions] returns for from.
func (m Multigraph) Lines(from, to int64) gonum.Lines {
	var lines []gonum.Line
	for i, t := range m.Transitions(from) {
		if t.To == to {
			lines = append(lines, multi.Line{F: multi.Node(from), T: multi.Node(to), UID: int64(i)})
		}
	}
	return iterator.NewOrderedLines(lines)
}
