package cmd

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/text"
)

func (a *app) check() *cobra.Command {
	var s search
	var o output
	c := &cobra.Command{
		Use:   "check PROGRAM",
		Short: "Look for failures, deadlocks and broken properties",
		Long: `Search a program's schedules for one that fails, deadlocks or breaks a property.
The verdict is proved (exit 0), violated (exit 1) or inconclusive (exit 3). Only a
complete search proves: a clean sample is inconclusive, but exits 0.`,
		Example: a.examples(
			"check lost-update",
			"check app.py --timers any -o bug.replay -o bug.html",
			"check fib2:n=20 --seeds 10000 --strategy pct"),
		Args: needs("one PROGRAM", 1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			t, err := a.target(args[0], s.params, s.python)
			if err != nil {
				return err
			}
			if err := a.prepare(&o); err != nil {
				return err
			}
			s.options.NoGraph = !slices.ContainsFunc(o.paths, func(path string) bool { return !isSchedule(path) })
			report, err := perform(a, &s, t, explore.Check)
			if err != nil {
				return err
			}
			if report.Verdict == explore.Inconclusive && (s.options.Seeds == 0 || report.Limit != "") {
				a.exit = exitCut
			}
			return a.deliverReport(&o, s.python, report)
		},
	}
	s.addSearchFlags(a, c, 0)
	s.addShardFlag(c)
	addSwitch(c, &s.options.PCT, "strategy", "uniform", "pct", "how --seeds picks tasks; pct finds rare orders sooner")
	c.Flags().BoolVar(&s.options.NoReduce, "no-reduce", false, "search the full graph, without partial-order reduction")
	o.addViewFlag(c)
	o.addFlags(c, reportFormats...)
	return c
}

// reportFormats are the extensions that check and replay can write.
var reportFormats = []string{".replay", ".svg", ".html", ".dot", ".mmd"}

func isSchedule(path string) bool { return hasExtension(path, ".replay") }

// deliverReport ends check and replay.
func (a *app) deliverReport(o *output, py python, report *explore.Report) error {
	if report.Verdict == explore.Violated {
		a.exit = exitViolated
	}
	var unwritten []string
	if report.Failure == nil {
		unwritten = slices.DeleteFunc(slices.Clone(o.paths), func(path string) bool { return !isSchedule(path) })
		o.paths = slices.DeleteFunc(o.paths, isSchedule)
	}
	command := invocation()
	if py.interpreter != "" {
		command += " " + text.ShellWord("--python="+py.interpreter)
	}
	return a.deliver(o, result{
		text: func() error {
			err := report.WriteText(&a.stdout, a.stdout.width(), command)
			for _, path := range unwritten {
				a.stdout.say("did not write %s, as there is no failing schedule", path)
			}
			return err
		},
		json: []any{report},
		file: func(w io.Writer, format string) (string, error) {
			if isSchedule(format) {
				return "", report.Failure.Schedule.Save(w)
			}
			return o.graphFile(report.Graph)(w, format)
		},
	})
}
