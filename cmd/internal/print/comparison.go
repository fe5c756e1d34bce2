package print

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/ravel/ravel/cmd/internal/flags"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// figureNames name what figures returns.
func figureNames(inView bool) []string {
	return []string{words.Node(inView) + "s", "transitions", "depth", "width", "schedules", "outcomes"}
}

// A figure is a cell of a table that compares programs.
type figure struct {
	value *big.Int // nil if unknown
	mark  string   // empty if the value is exact
}

// figures returns the cells for one program. If its graph is incomplete, ≥ marks what more
// search can only raise, and ~ what it may also lower by finding shorter paths.
func figures(s graph.Summary) []figure {
	var bound, rough string
	if !s.Complete {
		bound, rough = "≥", "~"
	}
	of := func(n int, mark string) figure { return figure{big.NewInt(int64(n)), mark} }
	return []figure{
		of(s.States, bound), of(s.Transitions, bound), of(s.Depth, rough), of(s.Width, rough),
		{value: s.Schedules}, of(len(s.Outcomes), bound),
	}
}

func (f figure) String() string {
	if f.value == nil {
		return "-"
	}
	return f.mark + words.Number(f.value)
}

// ratioTo returns "×2.5", or nothing unless both figures are exact.
func (f figure) ratioTo(first figure) string {
	if f.value == nil || first.value == nil || first.value.Sign() == 0 || f.mark+first.mark != "" {
		return ""
	}
	ratio := new(big.Float).Quo(new(big.Float).SetInt(f.value), new(big.Float).SetInt(first.value))
	if ratio.Cmp(big.NewFloat(100)) >= 0 && ratio.Cmp(big.NewFloat(1e6)) < 0 {
		return "×" + ratio.Text('f', 0)
	}
	return "×" + ratio.Text('g', 3)
}

const marksLegend = "≥ marks a lower bound and ~ an estimate, from an incomplete graph; only exact figures get a ratio"

func isIncomplete(s graph.Summary) bool { return !s.Complete }

// Comparison sets graphs side by side.
func (c *Console) Comparison(comparison graph.Comparison) {
	programs := comparison.Programs
	rows := [][]string{{""}}
	if programs[0].View != "" {
		rows[0][0] = programs[0].View + " view"
	}
	for _, name := range figureNames(programs[0].View != "") {
		rows = append(rows, []string{name})
	}
	first := figures(programs[0])
	for i, s := range programs {
		rows[0] = append(rows[0], s.Program)
		for j, f := range figures(s) {
			rows[j+1] = append(rows[j+1], f.String())
			if i > 0 {
				rows[j+1] = append(rows[j+1], f.ratioTo(first[j]))
			}
		}
		if i > 0 {
			rows[0] = append(rows[0], "")
		}
	}
	c.table("lr"+strings.Repeat("rl", len(programs)-1), 1, rows)
	complete := !slices.ContainsFunc(programs, isIncomplete)
	if !complete {
		c.Say(marksLegend)
	}
	c.Say("")
	for _, s := range programs {
		c.Say("%s: %s", s.Program, coverage(s))
		for _, note := range notes(s) {
			c.Say("  %s", note)
		}
	}
	c.Say("")
	shared := comparison.Shared
	c.Say("shared in the tasks view: %s", words.Size(shared.States, words.Node(true), shared.Transitions, complete))
	c.printChanges(comparison)
}

func (c *Console) printChanges(comparison graph.Comparison) {
	programs := comparison.Programs
	switch {
	case len(comparison.Changes) > 0:
	case slices.ContainsFunc(programs, isIncomplete):
		c.Say("the outcomes found so far are the same")
	default:
		c.Say("the outcomes are the same")
	}
	shown := capped(comparison.Changes, func(change graph.Change) string {
		return fmt.Sprint(change.Program, change.Gained, change.Kind)
	})
	for _, change := range shown {
		owner := programs[0]
		if change.Gained {
			owner = programs[change.Program]
		}
		outcome := text.Clip(words.Outcome(change.Kind, change.Value), longestValue)
		c.Say("")
		c.Say("%s: %s", words.Change(programs[change.Program].Program, change.Gained, change.Certain), outcome)
		c.printWitness(owner.Program, change)
	}
	c.sayRest(len(comparison.Changes) - len(shown))
}

// printWitness shows a schedule that reaches an outcome. Of a long one it shows the end.
func (c *Console) printWitness(program string, change graph.Change) {
	if change.Seed != nil {
		c.Say("  seed %d of %s ends so", *change.Seed, program)
	}
	if len(change.Witness) == 0 {
		return
	}
	c.Say("  %s reaches it in %s:", program, text.Count(len(change.Witness), "step"))
	skipped := max(len(change.Witness)-maxListed, 0)
	if skipped > 0 {
		c.Say("     … after %s, which --json lists", text.Count(skipped, "step"))
	}
	for i, step := range change.Witness[skipped:] {
		c.Say("%6d %s", skipped+i+1, text.Clip(step.Text, longestValue))
	}
}

// Sweep prints the figures for each value of a parameter.
func (c *Console) Sweep(over flags.Sweep, names []string, rows [][]graph.Summary) {
	columns := figureNames(len(rows) > 0 && rows[0][0].View != "")
	table := [][]string{slices.Concat([]string{over.Parameter, "program", columns[0], ""}, columns[1:], []string{"search"})}
	for i, row := range rows {
		for j, s := range row {
			line := []string{strconv.Itoa(over.Values[i]), names[j]}
			for _, f := range figures(s) {
				line = append(line, f.String())
			}
			ratio := ""
			if j > 0 {
				ratio = figures(s)[0].ratioTo(figures(row[0])[0])
			}
			table = append(table, append(slices.Insert(line, 3, ratio), briefCoverage(s)))
		}
	}
	c.table("rlrlrrrrrl", 2, table)
	c.printSweepNotes(slices.Concat(rows...))
	if len(rows) < len(over.Values) {
		c.Say("interrupted before %s=%d", over.Parameter, over.Values[len(rows)])
	}
}

// briefCoverage is [graph.Summary.Coverage] for a cell of a table.
func briefCoverage(s graph.Summary) string {
	switch {
	case s.Limit != "":
		return words.StoppedBy(s.Limit)
	case s.Complete:
		return "complete"
	case s.Unexplored > 0:
		return humanize.Comma(int64(s.Unexplored)) + " unexplored"
	}
	return "incomplete"
}

// printSweepNotes says once what holds for all the searches.
func (c *Console) printSweepNotes(all []graph.Summary) {
	var caveats []string
	var collision float64
	var seeds uint64
	for _, s := range all {
		caveats, collision, seeds = append(caveats, s.Caveats...), max(collision, s.Collision()), max(seeds, s.Seeds)
	}
	if slices.ContainsFunc(all, isIncomplete) {
		c.Say(marksLegend)
	}
	c.Say("")
	if all[0].View != "" {
		c.Say("groups, transitions, depth and width are those of the %s view", all[0].View)
	}
	if all[0].Exhaustive {
		c.Say("exhaustive searches (chance of a hash collision: at most %.0e each)", collision)
	} else {
		c.Say("sampled up to %s each; the figures of a complete graph are exact", text.Count(seeds, "seed"))
		if slices.ContainsFunc(all, func(s graph.Summary) bool { return s.Unexplored > 0 && s.Limit == "" }) {
			c.Say(words.FindMore)
		}
	}
	slices.Sort(caveats)
	for _, caveat := range slices.Compact(caveats) {
		c.Say("not covered: %s", caveat)
	}
}
