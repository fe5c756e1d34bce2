// Package draw turns state graphs into pictures.
//
// [SVG] picks the richest picture that a graph's size allows, and needs no
// Graphviz install. [DOT] and [Mermaid] write the graph for other tools to lay
// out. Given several graphs, each shows them side by side, with an overlay of
// what they share. The same graphs always give the same bytes, and every
// function is safe for concurrent use.
//
// Importing this package compiles Graphviz from WebAssembly when the program
// starts: about a second once, and then some tens of milliseconds from a cache
// in the temporary folder.
package draw
