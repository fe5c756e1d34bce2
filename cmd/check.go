package cmd

import (
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/cmd/internal/output"
	"github.com/ravel/ravel/cmd/internal/suite"
	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/table"
)

func (a *app) check() *cobra.Command {
	var s flags.Search
	var o output.Request
	var filter suite.Filter
	var rules suite.Rules
	var noCache bool
	c := &cobra.Command{
		Use:   "check PROGRAM...",
		Short: "Look for failures, deadlocks and broken properties",
		Long: `Search a program's schedules for one that fails, deadlocks or breaks a property.
The verdict is proved (exit 0), violated (exit 1) or inconclusive (exit 3). Only a
complete search proves: a clean sample is inconclusive, but exits 0. A Go or Python
test that is right only while the machine keeps up is timed (exit 0).

Given a suite of tests or several programs, check prints a line for each. Limits
then apply to each, and --timeout defaults to 10s. A suite exits with 2 if a package
or file is broken, and with 3 if a test is inconclusive or refused, unless --accept
names that. Words after -- go to Go code, as they would from go test.`,
		Example: a.examples(
			"check lost-update",
			"check ./... -o junit.xml",
			"check ./... --short --accept refused -- -myflag=1",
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
			if err := checkSymbolically(&s, &o); err != nil {
				return err
			}
			if err := o.Prepare(&a.files); err != nil {
				return err
			}
			began := time.Now()
			tests, isSuite, err := a.gather(&s, args, filter)
			if err != nil {
				return err
			}
			s.Options.NoGraph = !slices.ContainsFunc(o.Paths, isPicture)
			rules.Sampled = s.Options.Seeds > 0
			if err := a.refuseToSave(tests); err != nil {
				return err
			}
			if isSuite {
				err = a.checkSuite(a.newSuiteRun(s, tests, began, noCache), &o, rules, tests)
			} else {
				err = a.checkOne(&s, &o, rules, tests[0])
			}
			return errors.Join(err, a.reportSaved())
		},
	}
	s.AddSearchFlags(c, 0)
	s.AddShardFlag(c, "check only part I of N of a suite's tests, or of the seeds, from 0")
	flags.AddSwitch(c, &s.Options.PCT, "strategy", "uniform", "pct", "how --seeds picks tasks; pct finds rare orders sooner")
	c.Flags().BoolVar(&s.Options.NoReduce, "no-reduce", false, "search the full graph, without partial-order reduction or symmetry")
	c.Flags().Var(flags.Delay(&s.Options.Delay), "delay", "a test must pass if a task stalls for this long (default 5ms)")
	filter.AddFlags(c.Flags())
	c.Flags().Var(&rules.Accept, "accept", "exit with 0 despite tests that are inconclusive,refused")
	c.Flags().BoolVar(&noCache, "no-cache", false, "check each test of a suite again, even if nothing has changed")
	c.Flags().BoolVar(&a.saving.isOn, "save", false, "keep each failing schedule in testdata/ravel, for check to try first")
	o.AddViewFlag(c)
	o.AddFlags(c, append(slices.Clip(reportFormats), ".xml")...)
	return c
}

// checkOne checks a program that is no suite.
func (a *app) checkOne(s *flags.Search, o *output.Request, rules suite.Rules, c check) (err error) {
	if s.Options.Shards > 0 && s.Options.Seeds == 0 {
		return errors.New("--shard divides the tests of a suite, or the seeds of --seeds N, but this is one exhaustive search")
	}
	s.Options.NoGraph = s.Options.NoGraph && (o.View != table.OutcomesView || o.JSON)
	s.Timeout = cmp.Or(c.Timeout, s.Timeout)
	start := time.Now()
	c.Report, err = perform(a, s, c.target(), func(ctx context.Context, _ explore.Program, o explore.Options) (*explore.Report, error) {
		return a.checkWithSaved(ctx, c.Test.Test, o)
	})
	if err != nil {
		return err
	}
	c.Took = time.Since(start)
	a.exit = rules.Exit([]suite.Test{c.Test})
	defer a.annotate([]suite.Test{c.Test}, replayCommand(s))
	return a.deliverReport(o, s, c.target(), c.Test)
}

// isBareParam tells a parameter that was typed without -p or its program.
var isBareParam = regexp.MustCompile(`^\w+=[^/]*$`).MatchString

// replayCommand returns the words that come before "replay" in a report.
func replayCommand(s *flags.Search) string {
	return strings.Join(append([]string{invocation()}, s.Code.ShellWords()...), " ")
}

// reportFormats are the extensions that check and replay can write.
var reportFormats = []string{".replay", ".svg", ".html", ".dot", ".mmd"}

func isPicture(path string) bool { return !output.IsSchedule(path) && !output.IsJUnit(path) }

// deliverReport ends check and replay.
func (a *app) deliverReport(o *output.Request, s *flags.Search, program target, t suite.Test) error {
	report, command := t.Report, replayCommand(s)
	if report.Verdict == explore.Violated {
		a.exit = exit.Violated
	}
	a.addDetails(s, o, program, report.Graph)
	view := sync.OnceValues(func() (*graph.Graph, error) { return a.view(report.Graph, o.View) })
	failing := cmp.Or(report.Failure, report.Excused)
	var paths, unwritten []string
	for _, path := range o.Paths {
		switch {
		case output.IsSchedule(path) && failing == nil:
			unwritten = append(unwritten, path+", as there is no failing schedule")
		case isPicture(path) && report.Graph == nil:
			unwritten = append(unwritten, path+", as the check was stopped before it had a graph")
		default:
			paths = append(paths, path)
		}
	}
	o.Paths = paths
	return a.deliver(o, result{
		text: func() error {
			err := report.WriteText(&a.stdout, a.stdout.Width(), command)
			if report.Graph != nil && o.View == table.OutcomesView {
				g, _ := view() // it is nil after an interrupt, which deliver reports
				a.stdout.Decisions(g)
			}
			for _, pathAndReason := range unwritten {
				a.stdout.Say("did not write %s", pathAndReason)
			}
			return err
		},
		json: []any{report},
		file: func(w io.Writer, format string) (string, error) {
			if output.IsSchedule(format) {
				return "", failing.Schedule.Save(w)
			}
			if output.IsJUnit(format) {
				return "", suite.Rules{Sampled: s.Options.Seeds > 0}.WriteJUnit(w, []suite.Test{t}, command)
			}
			g, err := view()
			if err != nil {
				return "", err
			}
			return output.DrawGraphs(w, format, g)
		},
	})
}
