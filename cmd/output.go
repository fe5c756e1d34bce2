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
	"github.com/ravel/ravel/internal/table"
)

// An output holds the flags that say where a result goes, and in what form.
type output struct {
	formats []string
	paths   []string
	json    bool
	view    string

	notes  []string     // are printed after the result
	wholes []graph.Size // of the programs that were sampled under --symbolic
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
	o.view = table.FullView
	c.Flags().Var(viewFlag{&o.view}, "view", "merge states: by outcomes, tasks, or vars:a,b")
	views := []string{table.FullView, table.OutcomesView, table.TasksView, table.VarsView + ":"}
	_ = c.RegisterFlagCompletionFunc("view", cobra.FixedCompletions(views, cobra.ShellCompDirectiveNoFileComp))
}

// A viewFlag holds the name of a view. Unlike other flags it keeps letter case, as variables have it.
type viewFlag struct{ name *string }

func (f viewFlag) Type() string   { return "VIEW" }
func (f viewFlag) String() string { return *f.name }

func (f viewFlag) Set(name string) (err error) {
	if *f.name, _, err = table.ParseView(name); *f.name == table.VarsView {
		*f.name = name
	}
	return err
}

// writes reports whether a file of one of the formats is asked for.
func (o *output) writes(formats ...string) bool {
	return slices.ContainsFunc(o.paths, func(path string) bool { return slices.Contains(formats, formatOf(path)) })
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
