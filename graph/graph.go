// Package graph holds the state graph that a search has found.
//
// A [Graph] comes from package explore, or from a saved file through [Load]. It
// gives its figures as a [Summary], and it is a gonum graph.Directed, so any of
// gonum's algorithms runs on it. [Compare] sets the graphs of variants of a
// program side by side, and [Merge] joins samples of one program.
package graph

import (
	"slices"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"

	"github.com/ravel/ravel/internal/table"
)

// A Graph is the states and transitions of a program. It never changes, and is
// safe for concurrent use. The zero Graph is not usable.
//
// Its nodes are the states, with ids from 0, which is the start. Two nodes have
// an edge if at least one transition joins them, and a node may have an edge to
// itself.
type Graph table.Handle

var _ gonum.Directed = (*Graph)(nil)

type node int64

func (n node) ID() int64 { return int64(n) }

type edge struct{ from, to node }

func (e edge) From() gonum.Node         { return e.from }
func (e edge) To() gonum.Node           { return e.to }
func (e edge) ReversedEdge() gonum.Edge { return edge{e.to, e.from} }

func (g *Graph) has(id int64) bool { return 0 <= id && id < int64(len(table.Of(g).States)) }

// Node returns the node with this id, or nil.
func (g *Graph) Node(id int64) gonum.Node {
	if !g.has(id) {
		return nil
	}
	return node(id)
}

// Nodes returns all nodes, by rising id.
func (g *Graph) Nodes() gonum.Nodes {
	return iterator.NewImplicitNodes(0, len(table.Of(g).States), func(id int) gonum.Node { return node(id) })
}

// From returns the nodes that one step from a node leads to, by rising id.
func (g *Graph) From(id int64) gonum.Nodes {
	if !g.has(id) {
		return gonum.Empty
	}
	out := table.Of(g).Out(uint32(id))
	targets := make([]uint32, len(out))
	for i, e := range out {
		targets[i] = e.To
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
	return distinct(table.SourcesOf(g).Of(uint32(id)))
}

func distinct(sorted []uint32) gonum.Nodes {
	if len(sorted) == 0 {
		return gonum.Empty
	}
	nodes := make([]gonum.Node, 0, len(sorted))
	for i, s := range sorted {
		if i == 0 || s != sorted[i-1] {
			nodes = append(nodes, node(s))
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
	return edge{node(from), node(to)}
}
