// Package restore ends the work of package wasmcache. Its import of go-graphviz makes
// it initialise straight after Graphviz has been compiled.
package restore

import (
	_ "github.com/goccy/go-graphviz/cdt" // imports nothing else that would delay this package

	"github.com/ravel/ravel/graph/draw/internal/wasmcache"
)

func init() { wasmcache.Restore() }
