// Package page writes state graphs as one interactive HTML page.
//
// Go lays the graphs out and words their figures. The JavaScript modules in js/
// draw them; js/data.d.ts describes what passes between the two.
package page

import (
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

var (
	//go:embed page.html
	markup string
	//go:embed css/*.css
	sheets embed.FS
	//go:embed js/*.js
	scripts embed.FS
)

// Colors are those of all graphs on a page.
type Colors struct {
	Actors  palette.Palette
	Results palette.Results
}

type data struct {
	Views []*view `json:"views"`
	Open  int     `json:"open"`
}

// Write writes the page of one graph, or of several and their overlay, and says what is on it.
func Write(w io.Writer, graphs []*graph.Graph, overlay *Overlay, colors Colors) (drawn string, err error) {
	d := newData(graphs, overlay, colors)
	var titles []string
	for _, g := range graphs {
		titles = append(titles, Plain(g.Summary().Program))
	}
	return d.describe(len(graphs)), template.Must(template.New("page").Parse(markup)).Execute(w, map[string]any{
		"Title":    strings.Join(titles, ", "),
		"Mark":     palette.Mark,
		"Open":     palette.Open,
		"Doomed":   palette.Doomed,
		"Deciding": palette.Deciding,
		"Style":    template.CSS(style()),
		"Modules":  template.HTML(importMap()), // html/template does not know that this is JSON
		"Data":     d,
	})
}

// style joins the style sheets. The order matters, as a later rule overrides an earlier one.
func style() []byte {
	var joined []byte
	for _, name := range []string{"base", "header", "picture", "symbols", "panel", "timeline", "sequence", "help", "phone"} {
		sheet, _ := sheets.ReadFile("css/" + name + ".css") // reading embedded files cannot fail
		joined = append(joined, sheet...)
	}
	return joined
}

// importMap gives the scripts as data URLs, by the names that they import each
// other by. So one file can hold modules without a bundler.
func importMap() []byte {
	files, _ := scripts.ReadDir("js") // reading embedded files cannot fail
	urls := map[string]string{}
	for _, file := range files {
		source, _ := scripts.ReadFile("js/" + file.Name())
		urls["ravel/"+strings.TrimSuffix(file.Name(), ".js")] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString(source)
	}
	encoded, _ := json.Marshal(map[string]any{"imports": urls})
	return encoded
}

// newData returns the views of each graph in turn, starting with the full one, and then any overlay.
func newData(graphs []*graph.Graph, overlay *Overlay, colors Colors) *data {
	d := &data{}
	for i, g := range graphs {
		d.Views = append(d.Views, programViews(i, g, colors)...)
	}
	if overlay != nil {
		d.Views = append(d.Views, overlayView(overlay, len(graphs), colors))
	}
	index := func(kind string) int { return slices.IndexFunc(d.Views, func(v *view) bool { return v.Kind == kind }) }
	d.Open = index(table.Of(graphs[0]).Kind())
	if full := d.Views[0]; d.Open == 0 && full.part != "" && full.Mark == nil {
		for _, kind := range []string{table.OutcomesView, table.TasksView} {
			if small := d.Views[index(kind)]; small.part == "" && len(small.X) > 1 {
				d.Open = index(kind)
				small.Notes = append(small.Notes, "This is the "+kind+" view, as the full graph is too large for a page. Full shows a part of it.")
				break
			}
		}
	}
	return d
}

// describe says what the page has, and why if that is not all.
func (d *data) describe(programs int) string {
	open := d.Views[d.Open]
	drawn := "an interactive page of " + text.Count(open.states, "state")
	if programs > 1 {
		drawn = "an interactive page of " + text.Count(programs, "program") + " and their overlay"
	} else if d.Open > 0 {
		drawn = "an interactive page, opening on the " + text.Count(open.states, "group") + " of the " + open.Kind + " view"
	}
	for _, v := range d.Views {
		if v.part != "" {
			drawn += fmt.Sprintf("; the %s view of %s is too large for a page, so it has %s", v.Kind, v.Title, v.part)
		}
	}
	return drawn
}
