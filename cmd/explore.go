package cmd

import (
	"github.com/spf13/cobra"

	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/cmd/internal/output"
	"github.com/ravel/ravel/internal/table"
)

func (a *app) explore() *cobra.Command {
	var s flags.Search
	var o output.Request
	c := &cobra.Command{
		Use:   "explore PROGRAM",
		Short: "Find a program's states and outcomes, and draw them",
		Long: `Run a program under many schedules, and draw the graph of the states it reaches.
With neither -o nor --json, the picture is NAME.svg in the current folder.`,
		Example: a.examples(
			"explore fib1 --seeds 1000",
			"explore fib2:n=4 --exhaustive -o fib2.html",
			"explore fib2:n=12 --symbolic",
			"explore app.py --view outcomes -o app.svg",
			"explore fib2:n=6 --seeds 1M --shard 0/8 -o part0.ravel"),
		Args: needs("one PROGRAM", 1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			t, err := a.target(args[0], &s)
			if err != nil {
				return err
			}
			if s.CountsOnly() {
				return a.runCount(&s, &o, t)
			}
			if len(o.Paths) == 0 && !o.JSON {
				o.Paths = []string{t.stem() + ".svg"}
			}
			if err := o.Prepare(&a.files); err != nil {
				return err
			}
			s.Options.NoGraph = len(o.Paths) == 0 && o.View == table.FullView
			found, err := a.findGraph(&s, &o, t)
			if err != nil {
				return err
			}
			a.addDetails(&s, &o, t, found.Graph)
			return a.deliverGraph(&o, found.Graph, found.Summary, nil)
		},
	}
	s.AddSearchFlags(c, flags.DefaultSeeds)
	s.AddShardFlag(c, "run only part I of N of the seeds, counted from 0")
	o.AddViewFlag(c)
	o.AddFlags(c, output.GraphFormats...)
	return c
}
