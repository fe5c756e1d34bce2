// Package graph holds the state graph that a search has found.
package graph

import "github.com/ravel/ravel/internal/table"

// A Graph is the states and transitions of a program.
type Graph table.Handle
