package table

import "sync"

// A Handle is what package graph shows users of a table: nothing. It keeps the
// analyses that are asked for again and again, so the table must not change once
// they have been.
type Handle = struct {
	table   *Table
	figures func() Figures
	routes  func() Routes
	sources func() Sources
}

// As wraps a table as a *graph.Graph.
func As[G ~Handle](t *Table) *G {
	return &G{t, sync.OnceValue(t.Figures), sync.OnceValue(t.Routes), sync.OnceValue(t.Sources)}
}

// Of returns the table behind a *graph.Graph.
func Of[G ~Handle](g *G) *Table { return Handle(*g).table }

// FiguresOf returns the [Table.Figures] of a *graph.Graph, which must not be changed.
func FiguresOf[G ~Handle](g *G) Figures { return Handle(*g).figures() }

// RoutesOf returns the [Table.Routes] of a *graph.Graph.
func RoutesOf[G ~Handle](g *G) Routes { return Handle(*g).routes() }

// SourcesOf returns the [Table.Sources] of a *graph.Graph.
func SourcesOf[G ~Handle](g *G) Sources { return Handle(*g).sources() }
