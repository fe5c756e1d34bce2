package cmd

import (
	"errors"
	"io"
	"slices"

	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/cmd/internal/output"
	"github.com/ravel/ravel/cmd/internal/print"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw"
)

func (a *app) compareSizes(s *flags.Search, variants []variant) (c print.SizeComparison, err error) {
	c.Changes = []graph.Change{}
	for i, v := range variants {
		size, err := a.count(*s, v.target)
		if err != nil {
			return c, err
		}
		c.Programs = append(c.Programs, size)
		if first := c.Programs[0]; first.Complete && size.Complete {
			c.Changes = slices.Concat(c.Changes, outcomesOnlyIn(size, first, i, true), outcomesOnlyIn(first, size, i, false))
		}
	}
	return c, nil
}

func outcomesOnlyIn(one, other graph.Size, program int, gained bool) (changes []graph.Change) {
	shared := map[graph.Outcome]bool{}
	for _, o := range other.Outcomes {
		shared[o] = true
	}
	for _, o := range one.Outcomes {
		if !shared[o] {
			changes = append(changes, graph.Change{Program: program, Gained: gained, Kind: o.Kind, Value: o.Value, Certain: true})
		}
	}
	return changes
}

// runSizeComparison is compare --symbolic, with or without a sweep.
func (a *app) runSizeComparison(s *flags.Search, o *output.Request, over flags.Sweep, args []string) error {
	formats := []string{".csv", ".json"}
	if over.Parameter != "" {
		formats = append(formats, ".svg")
	}
	if err := o.WithoutGraph(formats...); err != nil {
		return err
	}
	variants, err := a.variants(s, args)
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(variants, func(v variant) bool { return v.saved != nil }):
		return errors.New("--symbolic needs programs to run, not saved graphs")
	case over.Parameter != "":
		return a.sweepSizes(s, o, over, variants)
	}
	comparison, err := a.compareSizes(s, variants)
	if err != nil {
		return err
	}
	noteProperties(o, variants, comparison.Changes)
	return a.deliver(o, result{
		text: func() error { a.stdout.SizeComparison(comparison); return nil },
		json: []any{comparison},
		file: sizesFile(comparison, over, [][]graph.Size{comparison.Programs}),
	})
}

func (a *app) sweepSizes(s *flags.Search, o *output.Request, over flags.Sweep, variants []variant) error {
	r, err := sweepWith(a, s, over, variants, func(sized []variant) ([]graph.Size, any, error) {
		comparison, err := a.compareSizes(s, sized)
		return comparison.Programs, comparison, err
	})
	if err != nil {
		return err
	}
	return a.deliver(o, result{
		text: func() error { a.stdout.SizeSweep(over, r.names, r.rows); return nil },
		json: []any{r.json},
		file: sizesFile(r.json, over, r.rows),
	})
}

func sizesFile(object any, over flags.Sweep, rows [][]graph.Size) fileFunc {
	return func(w io.Writer, format string) (string, error) {
		switch format {
		case ".json":
			return "", output.WriteJSON(w, object)
		case ".csv":
			return "", print.SizesCSV(w, over, rows)
		}
		return growthChart, draw.SizeGrowth(w, over.Parameter, over.Values[:len(rows)], rows)
	}
}
