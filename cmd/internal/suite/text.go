package suite

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/ravel/ravel/cmd/internal/print"
	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// PrintRow prints a row of a suite's table. Its columns have fixed widths, as later rows are not yet known.
func PrintRow(c *print.Console, t *Test) {
	size, took := "", ""
	if r := t.Report; r != nil {
		took = fmt.Sprintf("%.2fs", t.Took.Seconds())
		if states := r.AllStates(); states.Sign() > 0 {
			size = strings.TrimPrefix(words.BigCount(states, "state"), "about ") // to fit the column
		} else if r.Seeds > 0 {
			size = text.Count(r.Seeds, "seed")
		}
	}
	row := fmt.Sprintf("%-12s  %14s  %6s  %s", t.Verdict(), size, took, text.Plain(t.title()))
	if remark := t.remark(); remark != "" {
		row += "  (" + text.Clip(remark, 300) + ")"
	}
	fmt.Fprintln(c, row)
}

// PrintEnd prints the report of each failure, and then how many tests had each verdict.
func PrintEnd(c *print.Console, tests []Test, command string) error {
	counts := map[string]int64{}
	for i := range tests {
		t := &tests[i]
		if counts[t.Verdict()]++; t.Verdict() == explore.Violated {
			c.Say("")
			c.Say("%s", strings.Repeat("─", c.Width()))
			if err := t.Report.WriteText(c, c.Width(), command); err != nil {
				return err
			}
		}
	}
	var parts []string
	for _, verdict := range []string{explore.Proved, explore.Timed, explore.Violated, explore.Inconclusive, refused, skipped, NotRun} {
		if counts[verdict] > 0 {
			parts = append(parts, humanize.Comma(counts[verdict])+" "+verdict)
		}
	}
	c.Say("")
	c.Say("%s: %s", text.Count(len(tests), "test"), strings.Join(parts, ", "))
	if counts[explore.Proved]+counts[explore.Timed]+counts[explore.Inconclusive] > 0 {
		c.Say("Check one test alone to see what its proof rests on, or why it has none.")
	}
	if counts[explore.Timed] > 0 {
		c.Say("A timed test is right whenever the machine keeps up; checked alone, it shows the stall that breaks it.")
	}
	return nil
}
