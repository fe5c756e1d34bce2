package cmd

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/ravel/ravel/cmd/internal/output"
)

func (a *app) render() *cobra.Command {
	var o output.Request
	c := &cobra.Command{
		Use:               "render GRAPH.ravel -o FILE...",
		Short:             "Draw a saved graph",
		Long:              "Draw or convert a graph that was saved with -o NAME.ravel. The program is not needed.",
		Example:           a.examples("render fib2.ravel -o fib2.svg -o fib2.html", "render fib2.ravel --view tasks -o fib2.mmd"),
		Args:              needs("one GRAPH.ravel", 1, 1),
		ValidArgsFunction: completeFiles("ravel"),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(o.Paths) == 0 && !o.JSON {
				return errors.New("render needs a file to write, such as -o graph.svg, or --json")
			}
			if err := o.Prepare(&a.files); err != nil {
				return err
			}
			g, err := loadGraph(args[0])
			if err != nil {
				return err
			}
			return a.deliverGraph(&o, g, g.Summary(), g.Missing())
		},
	}
	o.AddViewFlag(c)
	o.AddFlags(c, output.GraphFormats...)
	return c
}
