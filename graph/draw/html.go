package draw

import (
	"io"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/page"
)

// HTML writes one interactive page that needs no other file and no network, and
// says what it drew and why. The page has the full and tasks views of each graph,
// and opens in the view that it was given. With several graphs it also has their
// overlay. Of a view that is too large it has only a part, and says which.
func HTML(w io.Writer, graphs ...*graph.Graph) (drawn string, err error) {
	return page.Write(w, graphs)
}
