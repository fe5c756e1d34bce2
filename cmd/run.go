package cmd

import (
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/ravel/ravel/cmd/internal/exit"
	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/cmd/internal/output"
	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/table"
)

func (a *app) run() *cobra.Command {
	var s flags.Search
	var o output.Request
	c := &cobra.Command{
		Use:   "run PROGRAM",
		Short: "Run one schedule, step by step",
		Long: `Run the schedule of one seed, and print each step. A seed always means the same
schedule. Two runs have one digest if they took the same steps through the same states.`,
		Example: a.examples("run fib1", "run lost-update --seed 3 -o trace.jsonl"),
		Args:    needs("one PROGRAM", 1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			t, err := a.target(args[0], &s)
			if err != nil {
				return err
			}
			if err := o.Prepare(&a.files); err != nil {
				return err
			}
			trace, err := perform(a, &s, t, explore.Run)
			if err != nil {
				return err
			}
			if trace.Limit != "" && trace.Limit != string(table.MaxSteps) { // which is an outcome of the run
				a.exit = exit.Cut
			}
			return a.deliver(&o, result{
				text: func() error { return trace.WriteText(&a.stdout, a.stdout.Width()) },
				json: []any{trace},
				file: func(w io.Writer, _ string) (string, error) { return "", trace.WriteJSONL(w) },
			})
		},
	}
	c.Flags().Var(flags.Number(&s.Options.FirstSeed, 0, math.MaxUint64, ""), "seed", "run this seed's schedule (default 0)")
	s.AddRunFlags(c)
	o.AddFlags(c, ".jsonl")
	return c
}
