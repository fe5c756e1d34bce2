package cmd

import (
	"errors"
	"slices"

	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/cmd/internal/output"
	"github.com/ravel/ravel/cmd/internal/print"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw"
)

func (a *app) bySizes(s *flags.Search) method[graph.Size] {
	compare := func(variants []variant) (c comparison[graph.Size], err error) {
		c.changes = []graph.Change{}
		for i, v := range variants {
			size, err := a.count(*s, v.target)
			if err != nil {
				return c, err
			}
			c.programs = append(c.programs, size)
			if first := c.programs[0]; first.Complete && size.Complete {
				c.changes = slices.Concat(c.changes, outcomesOnlyIn(size, first, i, true), outcomesOnlyIn(first, size, i, false))
			}
		}
		found := print.SizeComparison{Programs: c.programs, Changes: c.changes}
		c.json, c.print = found, func() { a.stdout.SizeComparison(found) }
		return c, nil
	}
	return method[graph.Size]{compare, a.stdout.SizeSweep, print.SizesCSV, draw.SizeGrowth}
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

func refuseWhatNeedsGraphs(o *output.Request, over flags.Sweep, args []string) error {
	if slices.ContainsFunc(args, func(arg string) bool { return output.FormatOf(arg) == ".ravel" }) {
		return errors.New("--symbolic needs programs to run, not saved graphs")
	}
	if over.Parameter != "" {
		return o.WithoutGraph(".csv", ".json", ".svg")
	}
	return o.WithoutGraph(".csv", ".json")
}
