package cmd

import (
	"slices"
	"strconv"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

func (c *console) printSweep(over sweep, names []string, rows [][]graph.Summary) {
	table := [][]string{slices.Concat([]string{over.parameter, "program", figureNames[0], ""}, figureNames[1:], []string{"search"})}
	for i, row := range rows {
		for j, s := range row {
			line := []string{strconv.Itoa(over.values[i]), names[j]}
			for _, f := range figures(s) {
				line = append(line, f.String())
			}
			ratio := ""
			if j > 0 {
				ratio = figures(s)[0].ratioTo(figures(row[0])[0])
			}
			table = append(table, append(slices.Insert(line, 3, ratio), words.BriefCoverage(s)))
		}
	}
	c.table("rlrlrrrrrl", 2, table)
	c.printSweepNotes(slices.Concat(rows...))
	if len(rows) < len(over.values) {
		c.say("interrupted before %s=%d", over.parameter, over.values[len(rows)])
	}
}

// printSweepNotes says once what holds for all the searches.
func (c *console) printSweepNotes(all []graph.Summary) {
	var caveats []string
	var collision float64
	var seeds uint64
	for _, s := range all {
		caveats, collision, seeds = append(caveats, s.Caveats...), max(collision, s.Collision()), max(seeds, s.Seeds)
	}
	if slices.ContainsFunc(all, isIncomplete) {
		c.say(marksLegend)
	}
	c.say("")
	if all[0].View != "" {
		c.say("states, transitions, depth and width are those of the %s view", all[0].View)
	}
	if all[0].Exhaustive {
		c.say("exhaustive searches (chance of a hash collision: at most %.0e each)", collision)
	} else {
		c.say("sampled up to %s each; the figures of a complete graph are exact", text.Count(seeds, "seed"))
		if slices.ContainsFunc(all, func(s graph.Summary) bool { return s.Unexplored > 0 && s.Limit == "" }) {
			c.say(words.FindMore)
		}
	}
	slices.Sort(caveats)
	for _, caveat := range slices.Compact(caveats) {
		c.say("not covered: %s", caveat)
	}
}
