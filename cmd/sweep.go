package cmd

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw"
	"github.com/ravel/ravel/internal/text"
)

const mostSweepValues = 1000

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
	if high < low || high-low >= mostSweepValues {
		return fmt.Errorf("a rising range of at most %d values", mostSweepValues)
	}
	*s = sweep{parameter: parts[1]}
	for value := low; value <= high; value++ {
		s.values = append(s.values, value)
	}
	return nil
}

// at returns the variants with the parameter set, once each has accepted the value.
func (s sweep) at(value int, variants []variant) ([]variant, error) {
	variants = slices.Clone(variants)
	for i, v := range variants {
		if v.saved != nil {
			return nil, errors.New("--sweep needs programs to run, not saved graphs")
		}
		var err error
		if variants[i].target, err = v.with(fmt.Sprintf("%s=%d", s.parameter, value)); err != nil {
			return nil, err
		}
		if _, err := variants[i].describe(); err != nil {
			return nil, err
		}
	}
	return variants, nil
}

func (a *app) runSweep(s *search, o *output, over sweep, args []string) error {
	variants, err := a.variants(s, args)
	if err != nil {
		return err
	}
	if _, err := over.at(over.values[len(over.values)-1], variants); err != nil {
		return err
	}
	var rows [][]graph.Summary
	var objects []union
	for _, value := range over.values {
		sized, err := over.at(value, variants)
		if err != nil {
			return err
		}
		graphs, err := a.graphsOf(s, o, sized)
		if err != nil {
			return err
		}
		comparison := graph.Compare(graphs...)
		rows = append(rows, comparison.Programs)
		objects = append(objects, union{map[string]int{"value": value}, comparison})
		if a.signals.context().Err() != nil {
			a.exit = exitCut
			break
		}
	}
	whole := map[string]any{"parameter": over.parameter, "rows": objects}
	return a.deliver(o, result{
		text: func() error { a.stdout.printSweep(over, rows, o.tasks); return nil },
		json: []any{whole},
		file: func(w io.Writer, format string) (string, error) {
			switch format {
			case ".json":
				return "", writeJSON(w, whole)
			case ".csv":
				return "", writeCSV(w, over, rows)
			}
			return "a chart of growth, on a log scale", draw.Growth(w, over.parameter, over.values[:len(rows)], rows)
		},
	})
}

func (c *console) printSweep(over sweep, rows [][]graph.Summary, tasks bool) {
	table := [][]string{slices.Concat([]string{over.parameter, "program", figureNames[0], ""}, figureNames[1:], []string{"search"})}
	for i, row := range rows {
		for j, s := range row {
			line := []string{strconv.Itoa(over.values[i]), s.Program}
			for _, f := range figures(s) {
				line = append(line, f.String())
			}
			ratio := ""
			if j > 0 {
				ratio = figures(s)[0].over(figures(row[0])[0])
			}
			table = append(table, append(slices.Insert(line, 3, ratio), briefCoverage(s)))
		}
	}
	c.table("rlrlrrrrrl", table)
	c.printSweepNotes(slices.Concat(rows...), tasks)
	if len(rows) < len(over.values) {
		c.say("interrupted before %s=%d", over.parameter, over.values[len(rows)])
	}
}

// printSweepNotes says once what holds for all the searches.
func (c *console) printSweepNotes(all []graph.Summary, tasks bool) {
	var caveats []string
	var collision float64
	var seeds uint64
	for _, s := range all {
		caveats, collision, seeds = append(caveats, s.Caveats...), max(collision, s.Collision()), max(seeds, s.Seeds)
	}
	if slices.ContainsFunc(all, isIncomplete) {
		c.say(marksLegend)
	}
	c.say("")
	if tasks {
		c.say("states, transitions, depth and width are those of the tasks view")
	}
	if all[0].Exhaustive {
		c.say("exhaustive searches (chance of a hash collision: at most %.0e each)", collision)
	} else {
		c.say("sampled up to %s each; the figures of a complete graph are exact", text.Count(seeds, "seed"))
	}
	slices.Sort(caveats)
	for _, caveat := range slices.Compact(caveats) {
		c.say("not covered: %s", caveat)
	}
}

func briefCoverage(s graph.Summary) string {
	switch {
	case s.Limit != "":
		return "stopped by " + s.Limit
	case s.Complete:
		return "complete"
	case s.Unexplored > 0:
		return humanize.Comma(int64(s.Unexplored)) + " unexplored"
	}
	return "incomplete"
}
