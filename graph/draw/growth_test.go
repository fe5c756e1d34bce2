package draw

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/ravel/ravel/graph"
)

func TestGrowthMarksLowerBounds(t *testing.T) {
	for _, complete := range []bool{true, false} {
		var out strings.Builder
		err := Growth(&out, "n", []int{2, 3}, [][]graph.Summary{
			{{Program: "p:n=2,fixed=true", States: 1, Complete: true}},
			{{Program: "p:fixed=true", States: 2162, Complete: complete}},
		})
		if err != nil {
			t.Fatal(err)
		}
		p := parseSVG(t, out.String())
		for _, bound := range []bool{p.shows("≥ 2,162"), p.shows("at least"), strings.Contains(p.source, "dasharray")} {
			if bound == complete {
				t.Errorf("complete is %v, but the chart shows %q", complete, p.text)
			}
		}
		if !slices.Contains(p.text, "p:fixed=true") || !p.shows("2,162") || !p.shows("10,000") || !strings.Contains(p.source, "sans-serif") {
			t.Errorf("the chart lacks its name, figure, axis or font: %q", p.text)
		}
	}
}

func TestGrowthNamesTheTasksView(t *testing.T) {
	var out strings.Builder
	if err := Growth(&out, "n", []int{3}, [][]graph.Summary{{{States: 26, FullStates: 74}}}); err != nil {
		t.Fatal(err)
	}
	if p := parseSVG(t, out.String()); !p.shows("Groups as n grows (tasks view)") {
		t.Errorf("the chart shows %q", p.text)
	}
}

func TestGrowthRefusesRaggedRows(t *testing.T) {
	for _, rows := range [][][]graph.Summary{nil, {{{}}}, {{}, {}}, {{{}}, {{}, {}}}} {
		if Growth(io.Discard, "n", []int{1, 2}, rows) == nil {
			t.Errorf("accepted %v", rows)
		}
	}
}
