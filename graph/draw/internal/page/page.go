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
	"strings"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

var (
	//go:embed page.html
	markup string
	//go:embed page.css
	style string
	//go:embed js/*.js
	scripts embed.FS
)

type data struct {
	Views []*view `json:"views"`
	Open  int     `json:"open"`
}

// Write writes the page of one graph, or of several and their overlay, and says what is on it.
func Write(w io.Writer, graphs []*graph.Graph, overlay *Overlay, colors palette.Palette) (drawn string, err error) {
	d := newData(graphs, overlay, colors)
	var titles []string
	for i := range graphs {
		titles = append(titles, d.Views[2*i].Title)
	}
	return d.describe(len(graphs)), template.Must(template.New("page").Parse(markup)).Execute(w, map[string]any{
		"Title":   strings.Join(titles, ", "),
		"Mark":    palette.Mark,
		"Open":    palette.Open,
		"Style":   template.CSS(style),
		"Modules": template.HTML(importMap()), // html/template does not know that this is JSON
		"Data":    d,
	})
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

// newData returns the full and tasks views of each graph in turn, and then any overlay.
func newData(graphs []*graph.Graph, overlay *Overlay, colors palette.Palette) *data {
	d := &data{}
	for i, g := range graphs {
		tasks, summary := table.Of(g).TasksView(), g.Summary()
		d.Views = append(d.Views, programView(i, tasks.Full, summary, colors), programView(i, tasks, summary, colors))
	}
	if overlay != nil {
		d.Views = append(d.Views, overlayView(overlay, len(graphs), colors))
	}
	switch full, small := d.Views[0], d.Views[1]; {
	case table.Of(graphs[0]).Full != nil:
		d.Open = 1
	case full.part != "" && small.part == "" && full.Mark == nil && len(small.X) > 1:
		d.Open = 1
		small.Notes = append(small.Notes, "This is the tasks view, as the full graph is too large for a page. Full shows a part of it.")
	}
	return d
}

// describe says what the page has, and why if that is not all.
func (d *data) describe(programs int) string {
	drawn := "an interactive page of " + text.Count(d.Views[0].states, "state")
	if programs > 1 {
		drawn = "an interactive page of " + text.Count(programs, "program") + " and their overlay"
	} else if d.Open == 1 {
		drawn = "an interactive page, opening on the " + text.Count(d.Views[1].states, "state") + " of the tasks view"
	}
	for _, v := range d.Views {
		if v.part != "" {
			drawn += fmt.Sprintf("; the %s view of %s is too large for a page, so it has %s", v.Kind, v.Title, v.part)
		}
	}
	return drawn
}
