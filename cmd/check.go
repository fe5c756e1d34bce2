package cmd

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/table"
)

func (a *app) check() *cobra.Command {
	var s search
	var o output
	var only *regexp.Regexp
	c := &cobra.Command{
		Use:   "check PROGRAM...",
		Short: "Look for failures, deadlocks and broken properties",
		Long: `Search a program's schedules for one that fails, deadlocks or breaks a property.
The verdict is proved (exit 0), violated (exit 1) or inconclusive (exit 3). Only a
complete search proves: a clean sample is inconclusive, but exits 0. A Go or Python
test that is right only while the machine keeps up is timed (exit 0).

Given a suite of tests or several programs, check prints a line for each. Limits
then apply to each, and --timeout defaults to 10s.`,
		Example: a.examples(
			"check lost-update",
			"check ./... -o junit.xml",
			"check app.py --timers any -o bug.replay -o bug.html",
			"check fib2:n=20 --seeds 10000 --strategy pct"),
		Args: func(c *cobra.Command, args []string) error {
			most := -1
			if i := slices.IndexFunc(args, isBareParam); i > 0 {
				most = i
			}
			return needs("a PROGRAM", 1, most)(c, args)
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if err := s.checkSymbolically(&o); err != nil {
				return err
			}
			if err := a.prepare(&o); err != nil {
				return err
			}
			tests, isSuite, err := a.gather(&s, args, only)
			if err != nil {
				return err
			}
			s.options.NoGraph = !slices.ContainsFunc(o.paths, func(path string) bool { return !isSchedule(path) && !isJUnit(path) })
			if isSuite {
				return a.checkSuite(&s, &o, tests)
			}
			s.options.NoGraph = s.options.NoGraph && (o.view != table.OutcomesView || o.json)
			t, start := tests[0], time.Now()
			if t.report, err = perform(a, &s, t.target, explore.Check); err != nil {
				return err
			}
			t.took, a.exit = time.Since(start), suiteExit([]suiteTest{t}, s.options.Seeds > 0)
			return a.deliverReport(&o, &s, t)
		},
	}
	s.addSearchFlags(a, c, 0)
	s.addShardFlag(c)
	addSwitch(c, &s.options.PCT, "strategy", "uniform", "pct", "how --seeds picks tasks; pct finds rare orders sooner")
	c.Flags().BoolVar(&s.options.NoReduce, "no-reduce", false, "search the full graph, without partial-order reduction")
	c.Flags().Var(delay(&s.options.Delay), "delay", "a test must pass if a task stalls for this long (default 5ms)")
	addRunFlag(c, &only)
	o.addViewFlag(c)
	o.addFlags(c, append(slices.Clip(reportFormats), ".xml")...)
	return c
}

// isBareParam tells a parameter that was typed without -p or its program.
var isBareParam = regexp.MustCompile(`^\w+=[^/]*$`).MatchString

func addRunFlag(c *cobra.Command, only **regexp.Regexp) {
	c.Flags().Func("run", "take only the tests whose names match `REGEXP`", func(pattern string) (err error) {
		if *only, err = regexp.Compile(pattern); err != nil {
			return errors.New("a regular expression")
		}
		return nil
	})
}

// replayCommand returns the words that come before "replay" in a report.
func replayCommand(s *search) string {
	return strings.Join(append([]string{invocation()}, s.code.ShellWords()...), " ")
}

// reportFormats are the extensions that check and replay can write.
var reportFormats = []string{".replay", ".svg", ".html", ".dot", ".mmd"}

func isSchedule(path string) bool { return hasExtension(path, ".replay") }

// deliverReport ends check and replay.
func (a *app) deliverReport(o *output, s *search, t suiteTest) error {
	report, command := t.report, replayCommand(s)
	if report.Verdict == explore.Violated {
		a.exit = exitViolated
	}
	a.addDetails(s, o, t.target, report.Graph)
	view := sync.OnceValues(func() (*graph.Graph, error) { return report.Graph.View(o.view) })
	var unwritten []string
	failing := cmp.Or(report.Failure, report.Excused)
	if failing == nil {
		unwritten = slices.DeleteFunc(slices.Clone(o.paths), func(path string) bool { return !isSchedule(path) })
		o.paths = slices.DeleteFunc(o.paths, isSchedule)
	}
	return a.deliver(o, result{
		text: func() error {
			err := report.WriteText(&a.stdout, a.stdout.width(), command)
			if report.Graph != nil && o.view == table.OutcomesView {
				g, _ := view() // only a view of variables can be refused
				a.stdout.printDecisions(g)
			}
			for _, path := range unwritten {
				a.stdout.say("did not write %s, as there is no failing schedule", path)
			}
			return err
		},
		json: []any{report},
		file: func(w io.Writer, format string) (string, error) {
			if isSchedule(format) {
				return "", failing.Schedule.Save(w)
			}
			if isJUnit(format) {
				return "", writeJUnit(w, []suiteTest{t}, s.options.Seeds > 0, command)
			}
			g, err := view()
			if err != nil {
				return "", err
			}
			return drawGraphs(w, format, g)
		},
	})
}
