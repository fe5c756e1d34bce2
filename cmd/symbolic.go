package cmd

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/table"
)

func (s *search) addSymbolicFlag(c *cobra.Command) {
	c.Flags().BoolVar(&s.symbolic, "symbolic", false, "use a decision diagram, for graphs too large to list")
}

// countsOnly reports whether a symbolic search takes the place of all others.
func (s *search) countsOnly() bool { return s.symbolic && s.options.Seeds == 0 }

// withoutGraph refuses what a search that keeps no graph cannot give.
func (o *output) withoutGraph(formats ...string) error {
	if o.view != table.FullView {
		return errors.New("--symbolic keeps no graph, so there is none to view; leave out --view")
	}
	for _, path := range o.paths {
		if slices.Contains(o.formats, formatOf(path)) && !slices.Contains(formats, formatOf(path)) {
			return fmt.Errorf("cannot write %q, as --symbolic keeps no graph", path)
		}
	}
	return nil
}

// checkSymbolically readies check for --symbolic, if that is given.
func (s *search) checkSymbolically(o *output) error {
	switch s.options.Symbolic = s.symbolic; {
	case !s.symbolic:
		return nil
	case s.options.Seeds > 0:
		return errors.New("--seeds samples and --symbolic checks everything; choose one")
	}
	return o.withoutGraph(".replay", ".xml")
}

func (a *app) count(s search, t target) (graph.Size, error) {
	s.options.Seeds, s.options.FirstSeed, s.options.Shard, s.options.Shards = 0, 0, 0, 0
	s.options.Symbolic = true // for the progress bar
	size, err := perform(a, &s, t, explore.Count)
	if err != nil {
		return graph.Size{}, err
	}
	a.noteLimit(size.Limit)
	return *size, nil
}

// findGraph explores a program. Under --symbolic it also notes how much of the whole the sample has seen.
func (a *app) findGraph(s *search, o *output, t target) (found *explore.Result, err error) {
	var whole graph.Size
	if s.symbolic {
		if whole, err = a.count(*s, t); err != nil {
			return nil, err
		}
	}
	if found, err = perform(a, s, t, explore.Explore); err != nil {
		return nil, err
	}
	a.noteLimit(found.Summary.Limit)
	if s.symbolic {
		o.notes, o.wholes = append(o.notes, sampleShare(found.Summary, whole)), append(o.wholes, whole)
	} else if found.CountMayFinish && !slices.Contains(o.notes, trySymbolic) {
		o.notes = append(o.notes, trySymbolic)
	}
	return found, nil
}

// wholesJSON is what --json adds to a sample under --symbolic: the size of the program, or a list for several.
func (o *output) wholesJSON() map[string]any {
	switch len(o.wholes) {
	case 0:
		return map[string]any{}
	case 1:
		return map[string]any{"whole": o.wholes[0]}
	}
	return map[string]any{"whole": o.wholes}
}

func (a *app) runCount(s *search, o *output, t target) error {
	if err := o.withoutGraph(".json"); err != nil {
		return err
	}
	if err := a.prepare(o); err != nil {
		return err
	}
	size, err := a.count(*s, t)
	if err != nil {
		return err
	}
	return a.deliver(o, result{
		text: func() error { a.stdout.printSize(size); return nil },
		json: []any{size},
		file: func(w io.Writer, _ string) (string, error) { return "", writeJSON(w, size) },
	})
}
