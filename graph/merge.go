package graph

import "github.com/ravel/ravel/internal/table"

// Merge joins samples of one program, such as the shards of one search, into the
// graph that a single search of all their seeds gives. The order does not matter,
// nor whether some were merged before. Of a view it takes the full graph.
//
// A graph whose seeds the others have all run, such as a repeated shard or one
// that was cut short and run again, adds nothing. Any other overlap is an error,
// and so are exhaustive graphs and those of different programs, versions of a program, or settings.
// Errors count the graphs from 1.
func Merge(graphs ...*Graph) (*Graph, error) {
	tables := make([]*table.Table, len(graphs))
	for i, g := range graphs {
		tables[i] = table.Of(g).Whole()
	}
	merged, err := table.Merge(tables)
	if err != nil {
		return nil, err
	}
	return table.As[Graph](merged), nil
}

// Missing names what a sample was to cover and has not: each shard that was not
// run to its end ("2/4", or "2/100 to 99/100" for many in a row), or, if the seeds
// were not split in one way, each range of them ("seeds 1000-1999").
func (g *Graph) Missing() []string { return table.Of(g).Missing() }
