package cmd

import (
	"io"
	"strings"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw"
)

// graphFormats are the extensions that one graph can be written under.
var graphFormats = []string{".svg", ".html", ".dot", ".mmd", ".json", ".ravel"}

// graphResult is the result of explore, render and merge. The graph may be nil
// if only the figures of the full view are wanted. The last argument names
// the shards that were not run to their end.
func (a *app) graphResult(o *output, g *graph.Graph, summary graph.Summary, missing []string) result {
	if o.tasks {
		summary = o.view(g).Summary()
	}
	return result{
		text: func() error {
			a.stdout.printSummary(summary, o.tasks)
			if len(missing) > 0 {
				a.stdout.say("")
				a.stdout.say("missing or unfinished shards: %s", strings.Join(missing, ", "))
			}
			return nil
		},
		json: []any{summary, shards{missing}},
		file: o.graphFile(g),
	}
}

// shards is what --json adds about a graph from files.
type shards struct {
	Missing []string `json:"missing,omitempty"`
}

// graphFile is the file function of a result that is one graph.
func (o *output) graphFile(g *graph.Graph) fileFunc {
	return func(w io.Writer, format string) (string, error) {
		switch format {
		case ".ravel":
			return "", g.Save(w) // always the full graph, from which any view can be made
		case ".json":
			return "", o.view(g).WriteJSON(w)
		}
		return drawGraphs(w, format, o.view(g))
	}
}

func drawGraphs(w io.Writer, format string, graphs ...*graph.Graph) (drawn string, err error) {
	switch format {
	case ".dot":
		return "", draw.DOT(w, graphs...)
	case ".mmd":
		return "", draw.Mermaid(w, graphs...)
	case ".html":
		return draw.HTML(w, graphs...)
	}
	return draw.SVG(w, graphs...)
}
