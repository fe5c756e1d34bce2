package cmd

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ravel/ravel/graph"
)

func (a *app) merge() *cobra.Command {
	var o output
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
			if len(o.paths) == 0 && !o.json {
				return errors.New("merge needs a file to write, such as -o all.ravel, or --json")
			}
			if err := a.prepare(&o); err != nil {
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
			return a.deliver(&o, a.graphResult(&o, g, g.Summary(), g.Missing()))
		},
	}
	o.addViewFlag(c)
	o.addFlags(c, graphFormats...)
	return c
}

// countedGraphs is how the errors of graph.Merge begin that are about certain graphs.
var countedGraphs = regexp.MustCompile(`^graphs? (\d+)(?: and (\d+))?`)

// nameFiles puts names in place of numbers, which mean little after a wildcard.
func nameFiles(err error, paths []string) error {
	parts := countedGraphs.FindStringSubmatch(err.Error())
	if parts == nil {
		return err
	}
	var names []string
	for _, part := range parts[1:] {
		if n, _ := strconv.Atoi(part); n > 0 {
			names = append(names, strconv.Quote(paths[n-1]))
		}
	}
	return errors.New(strings.Join(names, " and ") + strings.TrimPrefix(err.Error(), parts[0]))
}
