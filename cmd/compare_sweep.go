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
	isSwept := func(arg model.Arg) bool { return strings.EqualFold(arg.Name, over.Parameter) }
	var names []string
	for _, v := range variants {
		names = append(names, model.Title(v.info.Name, slices.DeleteFunc(slices.Clone(v.info.Args), isSwept)))
	}
	return names, err
}

// sweep compares the variants at each value, until an interrupt. It also returns a row for each value that was reached.
func sweep[Figures any](
	a *app, s *flags.Search, over flags.Sweep, variants []variant, by method[Figures],
) (all comparison[Figures], rows [][]Figures, err error) {
	describe := func(t target) (model.Info, error) { return a.describe(s, t) }
	names, err := sweptNames(over, describe, variants)
	if err != nil {
		return all, nil, err
	}
	var objects []output.Union
	for _, value := range over.Values {
		sized, err := variantsAt(over, value, describe, variants)
		if err != nil {
			return all, nil, err
		}
		c, err := by.compare(sized)
		if err != nil {
			return all, nil, err
		}
		rows, objects = append(rows, c.programs), append(objects, output.Union{map[string]int{"value": value}, c.json})
		if a.signals.context().Err() != nil {
			a.exit = exit.Cut
			break
		}
	}
	all.json = map[string]any{"parameter": over.Parameter, "rows": objects}
	all.print = func() { by.printSweep(over, names, rows) }
	all.picture = func(w io.Writer, _ string) (string, error) {
		return "a chart of growth, on a log scale", by.chart(w, over.Parameter, over.Values[:len(rows)], rows)
	}
	return all, rows, nil
}
