package cmd

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw"
)

// graphFormats are the extensions that one graph can be written under.
var graphFormats = []string{".svg", ".html", ".dot", ".mmd", ".json", ".ravel"}

// An output holds the flags that say where a result goes, and in what form.
type output struct {
	formats []string
	paths   []string
	json    bool
	tasks   bool
}

func (o *output) addFlags(c *cobra.Command, formats ...string) {
	o.formats = formats
	c.Flags().StringArrayVarP(&o.paths, "output", "o", nil, "write `FILE`s: "+strings.Join(formats, " "))
	addJSONFlag(c, &o.json)
}

func addJSONFlag(c *cobra.Command, target *bool) {
	c.Flags().BoolVar(target, "json", false, "print one JSON object in place of text")
}

func (o *output) addViewFlag(c *cobra.Command) {
	addSwitch(c, &o.tasks, "view", "full", "tasks", "whole states, or only which tasks are live or done")
}

// view returns g as --view asks for it.
func (o *output) view(g *graph.Graph) *graph.Graph {
	if o.tasks {
		return g.TasksView()
	}
	return g
}

func formatOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// prepare finds out whether the files can be written, before any long work.
func (a *app) prepare(o *output) error {
	for _, path := range o.paths {
		if !slices.Contains(o.formats, formatOf(path)) {
			return fmt.Errorf("cannot write %q: its name must end in %s", path, alternatives(o.formats))
		}
		if err := a.files.Check(path); err != nil {
			return writeError(path, err)
		}
	}
	return nil
}

func writeError(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %q: there is no folder %q", path, filepath.Dir(path))
	}
	return fmt.Errorf("cannot write %q: %w", path, cause(err))
}

// alternatives returns "a, b or c".
func alternatives(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// A result is what a command found, in each form that it can take.
type result struct {
	text func() error
	json []any // objects, whose keys are printed as one
	// file writes a format. If that is a picture, it says which kind and why.
	file func(w io.Writer, format string) (drawn string, err error)
}

// pictures is what --json adds about the files that were drawn.
type pictures struct {
	Drawn map[string]string `json:"pictures,omitempty"` // by format
}

// deliver prints a result and writes its files. One that fails does not stop the
// others, as the search may have been long.
func (a *app) deliver(o *output, r result) error {
	var failures []error
	if !o.json {
		failures = append(failures, r.text())
		if len(o.paths) > 0 {
			a.stdout.say("")
		}
	}
	drawn := map[string]string{}
	for _, path := range o.paths {
		format, note := formatOf(path), ""
		err := a.files.Write(path, func(w io.Writer) (err error) {
			note, err = r.file(w, format)
			return err
		})
		if err != nil {
			failures = append(failures, writeError(path, err))
			continue
		}
		if note != "" {
			drawn[format[1:]], note = note, ": "+note
		}
		if !o.json {
			a.stdout.say("wrote %s%s", path, note)
		}
	}
	if o.json {
		failures = append(failures, writeJSON(&a.stdout, append(r.json, pictures{drawn})...))
	}
	return errors.Join(failures...)
}

// graphFile is the file function of a result that is one graph.
func (o *output) graphFile(g *graph.Graph) func(io.Writer, string) (string, error) {
	return func(w io.Writer, format string) (string, error) {
		switch format {
		case ".ravel":
			return "", g.Save(w) // whole, as either view can be had from it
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
