package cmd

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// figureNames name what figures returns.
var figureNames = []string{"states", "transitions", "depth", "width", "schedules", "outcomes"}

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

func (c *console) printComparison(comparison graph.Comparison) {
	programs := comparison.Programs
	rows := [][]string{{""}}
	if programs[0].View != "" {
		rows[0][0] = programs[0].View + " view"
	}
	for _, name := range figureNames {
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
		c.say(marksLegend)
	}
	c.say("")
	for _, s := range programs {
		c.say("%s: %s", s.Program, coverage(s))
		for _, note := range notes(s) {
			c.say("  %s", note)
		}
	}
	c.say("")
	c.say("shared in the tasks view: %s", words.Size(comparison.Shared.States, comparison.Shared.Transitions, complete))
	c.printChanges(comparison)
}

func (c *console) printChanges(comparison graph.Comparison) {
	programs := comparison.Programs
	switch {
	case len(comparison.Changes) > 0:
	case slices.ContainsFunc(programs, isIncomplete):
		c.say("the outcomes found so far are the same")
	default:
		c.say("the outcomes are the same")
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
		c.say("")
		c.say("%s: %s", words.Change(programs[change.Program].Program, change), outcome)
		c.printWitness(owner.Program, change)
	}
	c.sayRest(len(comparison.Changes) - len(shown))
}

// printWitness shows a schedule that reaches an outcome. Of a long one it shows the end.
func (c *console) printWitness(program string, change graph.Change) {
	if change.Seed != nil {
		c.say("  seed %d of %s ends so", *change.Seed, program)
	}
	if len(change.Witness) == 0 {
		return
	}
	c.say("  %s reaches it in %s:", program, text.Count(len(change.Witness), "step"))
	skipped := max(len(change.Witness)-maxListed, 0)
	if skipped > 0 {
		c.say("     … after %s, which --json lists", text.Count(skipped, "step"))
	}
	for i, step := range change.Witness[skipped:] {
		c.say("%6d %s", skipped+i+1, text.Clip(step.Text, longestValue))
	}
}
