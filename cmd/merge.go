package cmd

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ravel/ravel/cmd/internal/output"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/table"
)

func (a *app) merge() *cobra.Command {
	var o output.Request
	c := &cobra.Command{
		Use:   "merge GRAPH.ravel... -o FILE...",
		Short: "Join the saved graphs of several shards",
		Long: `Join the graphs that explore saved for different seeds of one program. The result
is that of one run over all the seeds. A shard given twice counts once, and a
missing one is named.`,
		Example:           a.examples("merge part*.ravel -o all.ravel -o all.html"),
		Args:              needs("at least one GRAPH.ravel", 1, -1),
		ValidArgsFunction: completeFiles("ravel"),
		RunE: func(_ *cobra.Command, paths []string) error {
			if len(o.Paths) == 0 && !o.JSON {
				return errors.New("merge needs a file to write, such as -o all.ravel, or --json")
			}
			if err := o.Prepare(&a.files); err != nil {
				return err
			}
			graphs := make([]*graph.Graph, len(paths))
			for i, path := range paths {
				var err error
				if graphs[i], err = loadGraph(path); err != nil {
					return err
				}
			}
			g, err := graph.Merge(graphs...)
			if err != nil {
				return nameFiles(err, paths)
			}
			a.noteLimit(g.Summary().Limit)
			return a.deliverGraph(&o, g, g.Summary(), g.Missing())
		},
	}
	o.AddViewFlag(c)
	o.AddFlags(c, output.GraphFormats...)
	return c
}

// nameFiles puts names in place of numbers, which mean little after a wildcard.
func nameFiles(err error, paths []string) error {
	refused, ok := errors.AsType[*table.Unmergeable](err)
	if !ok {
		return err
	}
	var names []string
	for _, i := range refused.Which {
		names = append(names, strconv.Quote(paths[i]))
	}
	return errors.New(strings.Join(names, " and ") + " " + refused.Reason)
}
