package cmd

import (
	"errors"
	"io"
	"slices"

	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/cmd/internal/output"
	"github.com/ravel/ravel/cmd/internal/print"
	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
)

// checkSymbolically readies check for --symbolic, if that is given.
func checkSymbolically(s *flags.Search, o *output.Request) error {
	s.Options.Symbolic = s.Symbolic
	switch {
	case !s.Symbolic:
		return nil
	case s.Options.Seeds > 0:
		return errors.New("--seeds samples and --symbolic checks everything; choose one")
	}
	return o.WithoutGraph(".replay", ".xml")
}

func (a *app) count(s flags.Search, t target) (graph.Size, error) {
	s.Options.Seeds, s.Options.FirstSeed, s.Options.Shard, s.Options.Shards = 0, 0, 0, 0
	s.Options.Symbolic = true // for the progress bar
	size, err := perform(a, &s, t, explore.Count)
	if err != nil {
		return graph.Size{}, err
	}
	a.noteLimit(size.Limit)
	return *size, nil
}

// findGraph explores a program. Under --symbolic it also notes how much of the whole the sample has seen.
func (a *app) findGraph(s *flags.Search, o *output.Request, t target) (found *explore.Result, err error) {
	var whole graph.Size
	if s.Symbolic {
		if whole, err = a.count(*s, t); err != nil {
			return nil, err
		}
	}
	if found, err = perform(a, s, t, explore.Explore); err != nil {
		return nil, err
	}
	a.noteLimit(found.Summary.Limit)
	if s.Symbolic {
		o.Notes, o.Wholes = append(o.Notes, print.SampleShare(found.Summary, whole)), append(o.Wholes, whole)
	} else if found.CountMayFinish && !slices.Contains(o.Notes, print.TrySymbolic) {
		o.Notes = append(o.Notes, print.TrySymbolic)
	}
	return found, nil
}

func (a *app) runCount(s *flags.Search, o *output.Request, t target) error {
	if err := o.WithoutGraph(".json"); err != nil {
		return err
	}
	if err := o.Prepare(&a.files); err != nil {
		return err
	}
	size, err := a.count(*s, t)
	if err != nil {
		return err
	}
	return a.deliver(o, result{
		text: func() error { a.stdout.Size(size); return nil },
		json: []any{size},
		file: func(w io.Writer, _ string) (string, error) { return "", output.WriteJSON(w, size) },
	})
}
