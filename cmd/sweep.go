package cmd

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw"
	"github.com/ravel/ravel/internal/model"
)

const maxSweepValues = 1000

// A sweep is the flag --sweep: a parameter, and the values to give it.
type sweep struct {
	parameter string
	values    []int
}

var sweepForm = regexp.MustCompile(`^\s*([^\s=,]+)\s*=\s*(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})\s*$`)

func (s *sweep) Type() string   { return "NAME=A..B" }
func (s *sweep) String() string { return "" }

func (s *sweep) Set(given string) error {
	parts := sweepForm.FindStringSubmatch(given)
	if parts == nil {
		return errors.New("a parameter and a range, such as n=2..5")
	}
	low, _ := strconv.Atoi(parts[2])
	high, _ := strconv.Atoi(parts[3])
	if high < low || high-low >= maxSweepValues {
		return fmt.Errorf("a rising range of at most %d values", maxSweepValues)
	}
	*s = sweep{parameter: parts[1]}
	for value := low; value <= high; value++ {
		s.values = append(s.values, value)
	}
	return nil
}

type describer func(target) (model.Info, error)

// at returns the variants with the parameter set, once each has accepted the value.
func (s sweep) at(value int, describe describer, variants []variant) ([]variant, error) {
	variants = slices.Clone(variants)
	for i, v := range variants {
		if v.saved != nil {
			return nil, errors.New("--sweep needs programs to run, not saved graphs")
		}
		var err error
		if variants[i].target, err = v.with(fmt.Sprintf("%s=%d", s.parameter, value)); err != nil {
			return nil, err
		}
		if variants[i].info, err = describe(variants[i].target); err != nil {
			return nil, err
		}
	}
	return variants, nil
}

// names returns the variants' titles without the parameter. It tries the last
// value, so that one out of range is refused before any search.
func (s sweep) names(describe describer, variants []variant) ([]string, error) {
	variants, err := s.at(s.values[len(s.values)-1], describe, variants)
	var names []string
	for _, v := range variants {
		args := slices.DeleteFunc(slices.Clone(v.info.Args), func(arg model.Arg) bool { return strings.EqualFold(arg.Name, s.parameter) })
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
	a *app, s *search, over sweep, variants []variant, compare func([]variant) ([]Figures, any, error),
) (r sweepResult[Figures], err error) {
	describe := func(t target) (model.Info, error) { return a.describe(s, t) }
	if r.names, err = over.names(describe, variants); err != nil {
		return r, err
	}
	var objects []union
	for _, value := range over.values {
		sized, err := over.at(value, describe, variants)
		if err != nil {
			return r, err
		}
		row, object, err := compare(sized)
		if err != nil {
			return r, err
		}
		r.rows, objects = append(r.rows, row), append(objects, union{map[string]int{"value": value}, object})
		if a.signals.context().Err() != nil {
			a.exit = exitCut
			break
		}
	}
	r.json = map[string]any{"parameter": over.parameter, "rows": objects}
	return r, nil
}

const growthChart = "a chart of growth, on a log scale"

func (a *app) runSweep(s *search, o *output, over sweep, args []string) error {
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
		text: func() error { a.stdout.printSweep(over, r.names, r.rows); return nil },
		json: []any{r.json},
		file: comparisonFile(r.json, over, r.rows, func(w io.Writer, _ string) (string, error) {
			return growthChart, draw.Growth(w, over.parameter, over.values[:len(r.rows)], r.rows)
		}),
	})
}
