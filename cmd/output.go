package cmd

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/ravel/ravel/graph"
)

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
			return fmt.Errorf("cannot write %q: its name must end in %s", path, english.WordSeries(o.formats, "or"))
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
