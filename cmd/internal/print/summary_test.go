package print

import (
	"strings"
	"testing"

	"github.com/ravel/ravel/graph"
)

func TestLongOutcomesStayApart(t *testing.T) {
	var out strings.Builder
	c := Console{Out: &out, Columns: 50}
	c.printOutcomes(graph.Summary{Outcomes: []graph.Outcome{
		{Kind: "failed", Value: "the one lamp was sold to ann", Runs: 3}, {Kind: "failed", Value: "the one lamp was sold to ben", Runs: 4},
	}})
	const want = `outcome                   seeds
failed: the one lamp was      3
  sold to ann
failed: the one lamp was      4
  sold to ben
`
	if out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}
