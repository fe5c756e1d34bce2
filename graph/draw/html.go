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
	diagrams, err := diagramsOf(graphs)
	if err != nil {
		return "", err
	}
	last := diagrams[len(diagrams)-1]
	return page.Write(w, graphs, last.pageOverlay(), last.colours)
}

// pageOverlay returns nil unless the diagram is an overlay.
func (s *diagram) pageOverlay() *page.Overlay {
	sh := s.membership
	if sh == nil {
		return nil
	}
	overlay := &page.Overlay{Table: s.Table, StateIn: sh.stateIn, EdgeIn: sh.edgeIn, Complete: s.complete}
	for _, set := range sh.sets {
		overlay.Groups = append(overlay.Groups, page.Group{Set: set, Name: sh.words(set), Figures: sh.size(set), Color: sh.colour(set)})
	}
	return overlay
}
