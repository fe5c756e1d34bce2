package print

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"

	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/words"
)

// TrySymbolic is advice for a search that met a limit.
const TrySymbolic = "--symbolic may get past the limit: it counts states without listing them"

// sizeFigures returns the figures that figureNames name. A symbolic search knows only three.
func sizeFigures(s graph.Size) []figure {
	if !s.Complete {
		return []figure{{s.States, "≥"}, {}, {}, {}, {}, {}}
	}
	return []figure{{value: s.States}, {value: s.Transitions}, {}, {}, {}, {value: big.NewInt(int64(len(s.Outcomes)))}}
}

func sizeCoverage(s graph.Size) string {
	if s.Limit == "" {
		return "complete and exact"
	}
	return words.StoppedEarly(s.Limit)
}

// Size prints what a symbolic search has counted.
func (c *Console) Size(s graph.Size) {
	if s.Complete {
		c.Say("%s: %s, %s", s.Program, words.BigCount(s.States, "state"), words.BigCount(s.Transitions, "transition"))
	} else {
		c.Say("%s: at least %s", s.Program, words.BigCount(s.States, "state"))
	}
	c.Say("symbolic search: %s", sizeCoverage(s))
	if s.Complete && !s.Transitions.IsInt64() {
		// Each stays on one line, so that it can be copied.
		fmt.Fprintf(c, "\nstates       %v\ntransitions  %v\n", s.States, s.Transitions)
	}
	if len(s.Outcomes) > 0 {
		c.Say("")
		c.printOutcomes(graph.Summary{Outcomes: s.Outcomes, Exhaustive: true})
	}
}

// SampleShare says how much of a whole graph a sample has seen.
func SampleShare(sample graph.Summary, whole graph.Size) string {
	states := humanize.Comma(int64(sample.States))
	if !whole.Complete {
		return fmt.Sprintf("%s: the sample saw %s states; the symbolic search was %s", whole.Program, states, sizeCoverage(whole))
	}
	outcomes := slices.DeleteFunc(slices.Clone(sample.Outcomes), func(o graph.Outcome) bool { return o.Kind == string(model.Limit) })
	return fmt.Sprintf("%s: the sample saw %s of %s, %s of %s, and %d of %s", whole.Program,
		states, words.BigCount(whole.States, "state"),
		humanize.Comma(int64(sample.Transitions)), words.BigCount(whole.Transitions, "transition"),
		len(outcomes), words.BigCount(big.NewInt(int64(len(whole.Outcomes))), "outcome"))
}

// printSizes prints a line for each size, after the cells that lead gives for it.
func (c *Console) printSizes(align string, headings []string, rows [][]graph.Size, lead func(row, program int) []string) {
	table := [][]string{append(headings, "states", "", "transitions", "", "outcomes")}
	var notes []string
	rounded := false
	for i, row := range rows {
		first := sizeFigures(row[0])
		for j, s := range row {
			line, cells := lead(i, j), sizeFigures(s)
			for k, f := range cells[:2] {
				line = append(line, f.String(), "")
				if j > 0 {
					line[len(line)-1] = f.ratioTo(first[k])
				}
				rounded = rounded || f.value != nil && !f.value.IsInt64()
			}
			table = append(table, append(line, cells[len(cells)-1].String()))
			if !s.Complete {
				notes = append(notes, s.Program+": "+sizeCoverage(s)+", so ≥ marks a lower bound")
			}
		}
	}
	c.table(align+"rlrlr", len(headings), table)
	c.Say("")
	if len(notes) == 0 {
		notes = []string{"symbolic searches: complete and exact"}
	}
	if rounded {
		notes = append(notes, "--json and -o FILE.csv have every digit")
	}
	for _, note := range notes {
		c.Say("%s", note)
	}
}

// SizeComparison sets such counts side by side.
func (c *Console) SizeComparison(comparison SizeComparison) {
	sizes := comparison.Programs
	c.printSizes("l", []string{"program"}, [][]graph.Size{sizes}, func(_, j int) []string { return []string{sizes[j].Program} })
	if slices.ContainsFunc(sizes, func(s graph.Size) bool { return !s.Complete }) && len(comparison.Changes) == 0 {
		return
	}
	summaries := make([]graph.Summary, len(sizes))
	for i, s := range sizes {
		summaries[i] = graph.Summary{Program: s.Program, Complete: s.Complete}
	}
	c.printChanges(graph.Comparison{Programs: summaries, Changes: comparison.Changes})
}

// SizeSweep prints such counts for each value of a parameter.
func (c *Console) SizeSweep(over flags.Sweep, names []string, rows [][]graph.Size) {
	lead := func(i, j int) []string { return []string{strconv.Itoa(over.Values[i]), names[j]} }
	c.printSizes("rl", []string{over.Parameter, "program"}, rows, lead)
	if len(rows) < len(over.Values) {
		c.Say("interrupted before %s=%d", over.Parameter, over.Values[len(rows)])
	}
}

// A SizeComparison has the keys of a graph.Comparison.
type SizeComparison struct {
	Programs []graph.Size   `json:"programs"`
	Shared   any            `json:"shared"`
	Changes  []graph.Change `json:"changes"`
}
