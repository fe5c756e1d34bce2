package cmd

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/cmd/internal/output"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw"
	"github.com/ravel/ravel/internal/model"
)

type describer func(target) (model.Info, error)

// variantsAt returns the variants with the parameter set, once each has accepted the value.
func variantsAt(over flags.Sweep, value int, describe describer, variants []variant) ([]variant, error) {
	variants = slices.Clone(variants)
	for i, v := range variants {
		if v.saved != nil {
			return nil, errors.New("--sweep needs programs to run, not saved graphs")
		}
		var err error
		if variants[i].target, err = v.with(fmt.Sprintf("%s=%d", over.Parameter, value)); err != nil {
			return nil, err
		}
		if variants[i].info, err = describe(variants[i].target); err != nil {
			return nil, err
		}
	}
	return variants, nil
}

// sweptNames returns the variants' titles without the parameter. It tries the last
// value, so that one out of range is refused before any search.
func sweptNames(over flags.Sweep, describe describer, variants []variant) ([]string, error) {
	variants, err := variantsAt(over, over.Values[len(over.Values)-1], describe, variants)
	var names []string
	for _, v := range variants {
		args := slices.DeleteFunc(slices.Clone(v.info.Args), func(arg model.Arg) bool { return strings.EqualFold(arg.Name, over.Parameter) })
		names = append(names, model.Title(v.info.Name, args))
	}
	return names, err
}

// A sweepResult has a row for each value that was reached, with the figures of each variant.
type sweepResult[Figures any] struct {
	names []string // of the variants
	rows  [][]Figures
	json  any
}

// sweepWith calls compare at each value, until an interrupt. That returns a row and its JSON form.
func sweepWith[Figures any](
	a *app, s *flags.Search, over flags.Sweep, variants []variant, compare func([]variant) ([]Figures, any, error),
) (r sweepResult[Figures], err error) {
	describe := func(t target) (model.Info, error) { return a.describe(s, t) }
	if r.names, err = sweptNames(over, describe, variants); err != nil {
		return r, err
	}
	var objects []output.Union
	for _, value := range over.Values {
		sized, err := variantsAt(over, value, describe, variants)
		if err != nil {
			return r, err
		}
		row, object, err := compare(sized)
		if err != nil {
			return r, err
		}
		r.rows, objects = append(r.rows, row), append(objects, output.Union{map[string]int{"value": value}, object})
		if a.signals.context().Err() != nil {
			a.exit = exit.Cut
			break
		}
	}
	r.json = map[string]any{"parameter": over.Parameter, "rows": objects}
	return r, nil
}

const growthChart = "a chart of growth, on a log scale"

func (a *app) runSweep(s *flags.Search, o *output.Request, over flags.Sweep, args []string) error {
	variants, err := a.variants(s, args)
	if err != nil {
		return err
	}
	r, err := sweepWith(a, s, over, variants, func(sized []variant) ([]graph.Summary, any, error) {
		graphs, err := a.graphsOf(s, o, sized, false)
		if err != nil {
			return nil, nil, err
		}
		comparison := graph.Compare(graphs...)
		return comparison.Programs, comparison, nil
	})
	if err != nil {
		return err
	}
	return a.deliver(o, result{
		text: func() error { a.stdout.Sweep(over, r.names, r.rows); return nil },
		json: []any{r.json},
		file: comparisonFile(r.json, over, r.rows, func(w io.Writer, _ string) (string, error) {
			return growthChart, draw.Growth(w, over.Parameter, over.Values[:len(r.rows)], r.rows)
		}),
	})
}
