// Package output says where a result goes, and writes it in the formats of files.
package output

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/cmd/internal/outfile"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/table"
)

// A Request holds the flags that say where a result goes, and in what form.
type Request struct {
	Formats []string
	Paths   []string
	JSON    bool
	View    string

	Notes  []string     // are printed after the result
	Wholes []graph.Size // under --symbolic, the size of the whole graph of each program that was sampled
}

// AddFlags adds -o and --json.
func (o *Request) AddFlags(c *cobra.Command, formats ...string) {
	o.Formats = formats
	c.Flags().StringArrayVarP(&o.Paths, "output", "o", nil, "write `FILE`s: "+strings.Join(formats, " "))
	AddJSONFlag(c, &o.JSON)
}

// AddJSONFlag adds --json.
func AddJSONFlag(c *cobra.Command, target *bool) {
	c.Flags().BoolVar(target, "json", false, "print one JSON object in place of text")
}

// AddViewFlag adds --view.
func (o *Request) AddViewFlag(c *cobra.Command) {
	o.View = table.FullView
	c.Flags().Var(viewFlag{&o.View}, "view", "merge states: by outcomes, tasks, or vars:a,b")
	views := []string{table.FullView, table.OutcomesView, table.TasksView, table.VarsView + ":"}
	_ = c.RegisterFlagCompletionFunc("view", cobra.FixedCompletions(views, cobra.ShellCompDirectiveNoFileComp))
}

// A viewFlag holds the name of a view. Unlike other flags it keeps letter case, as variables have it.
type viewFlag struct{ name *string }

func (f viewFlag) Type() string   { return "VIEW" }
func (f viewFlag) String() string { return *f.name }

func (f viewFlag) Set(name string) (err error) {
	*f.name, _, err = table.ParseView(name)
	if *f.name == table.VarsView {
		*f.name = name
	}
	return err
}

// Writes reports whether a file of one of the formats is asked for.
func (o *Request) Writes(formats ...string) bool {
	return slices.ContainsFunc(o.Paths, func(path string) bool { return slices.Contains(formats, FormatOf(path)) })
}

// FormatOf returns the extension of a path, in lower case.
func FormatOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Prepare finds out whether the files can be written, before any long work.
func (o *Request) Prepare(files *outfile.Writer) error {
	for _, path := range o.Paths {
		if !slices.Contains(o.Formats, FormatOf(path)) {
			return fmt.Errorf("cannot write %q: its name must end in %s", path, english.WordSeries(o.Formats, "or"))
		}
		if err := files.Check(path); err != nil {
			return WriteError(path, err)
		}
	}
	return nil
}

// WriteError says why a file could not be written.
func WriteError(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %q: there is no folder %q", path, filepath.Dir(path))
	}
	return fmt.Errorf("cannot write %q: %w", path, exit.Cause(err))
}

// WithoutGraph refuses what a search that keeps no graph cannot give.
func (o *Request) WithoutGraph(formats ...string) error {
	if o.View != table.FullView {
		return errors.New("--symbolic keeps no graph, so there is none to view; leave out --view")
	}
	for _, path := range o.Paths {
		if slices.Contains(o.Formats, FormatOf(path)) && !slices.Contains(formats, FormatOf(path)) {
			return fmt.Errorf("cannot write %q, as --symbolic keeps no graph", path)
		}
	}
	return nil
}

// WholesJSON is what --json adds to a sample under --symbolic: the size of the program, or a list for several.
func (o *Request) WholesJSON() map[string]any {
	switch len(o.Wholes) {
	case 0:
		return map[string]any{}
	case 1:
		return map[string]any{"whole": o.Wholes[0]}
	}
	return map[string]any{"whole": o.Wholes}
}

// IsSchedule reports whether a path names a saved schedule.
func IsSchedule(path string) bool { return FormatOf(path) == ".replay" }

// IsJUnit reports whether a path names a JUnit file.
func IsJUnit(path string) bool { return FormatOf(path) == ".xml" }
