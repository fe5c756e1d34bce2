package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw"
	"github.com/ravel/ravel/internal/annotate"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// graphFormats are the extensions that one graph can be written under.
var graphFormats = []string{".svg", ".html", ".dot", ".mmd", ".json", ".ravel"}

// addDetails runs parts of a program's graph again, if the output would show what that adds.
// The result stands without it, so a failure is only reported.
func (a *app) addDetails(s *search, o *output, t target, g *graph.Graph) {
	if g == nil || o.view != table.OutcomesView && !o.writes(".svg", ".html", ".dot", ".mmd") {
		return
	}
	if table.Of(g).Limit == table.MaxMemory { // running the program again would pass the limit again
		return
	}
	ctx := a.signals.context()
	if s.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, a.deadline)
		defer cancel()
	}
	var err error
	if t.code == nil && ctx.Err() == nil { // only a program on package sim has properties
		err = annotate.Properties(ctx, t.program, t.params, table.Of(g))
	}
	if (o.view == table.OutcomesView || o.writes(".html")) && err == nil && ctx.Err() == nil {
		err = annotate.Lines(ctx, t.program, t.params, table.Of(g), o.writes(".html"))
	}
	if err != nil && ctx.Err() == nil {
		fmt.Fprintln(a.stderr, "some details are missing, as the program could not be run again:", text.Plain(err.Error()))
	}
}

// deliverGraph ends explore, render and merge. The graph may be nil if only the figures of
// the full view are wanted. The last argument names the shards that were not run to their end.
func (a *app) deliverGraph(o *output, g *graph.Graph, summary graph.Summary, missing []string) error {
	var refused error
	if o.view != table.FullView {
		if view, err := g.View(o.view); err == nil {
			g, summary = view, view.Summary()
		} else if refused = err; !o.writes(".ravel") {
			return refused
		} else { // the search may have been long, and any view can be made from the saved graph
			o.paths = slices.DeleteFunc(o.paths, func(path string) bool { return formatOf(path) != ".ravel" })
		}
	}
	return errors.Join(refused, a.deliver(o, result{
		text: func() error {
			a.stdout.printSummary(summary)
			a.stdout.printDecisions(g)
			if len(missing) > 0 {
				a.stdout.say("")
				a.stdout.say("missing or unfinished shards: %s", strings.Join(missing, ", "))
			}
			return nil
		},
		json: []any{summary, shards{missing}},
		file: func(w io.Writer, format string) (string, error) { return writeGraph(w, format, g) },
	}))
}

// shards is what --json adds about a graph from files.
type shards struct {
	Missing []string `json:"missing,omitempty"`
}

func writeGraph(w io.Writer, format string, g *graph.Graph) (drawn string, err error) {
	switch format {
	case ".ravel":
		return "", g.Save(w) // always the full graph, from which any view can be made
	case ".json":
		return "", g.WriteJSON(w)
	}
	return drawGraphs(w, format, g)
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
