package cmd

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/text"
)

// Text is capped. JSON always has the whole of it.
const (
	mostListed   = 12
	longestValue = 200 // columns of an outcome or a step
)

// printSummary says what a search found, and how far that can be trusted.
func (c *console) printSummary(s graph.Summary, tasks bool) {
	line := fmt.Sprintf("%s, %s", text.Count(s.States, "state"), text.Count(s.Transitions, "transition"))
	if !s.Complete {
		line = "at least " + line
	}
	if tasks {
		line += " in the tasks view"
	}
	if s.Schedules != nil {
		line += ", " + bigCount(s.Schedules) + " schedule" + plural(s.Schedules)
	}
	if s.Cyclic {
		line += ", with cycles"
	}
	c.say("%s: %s", s.Program, line)
	c.say("%s", coverage(s))
	for _, note := range notes(s) {
		c.say("%s", note)
	}
	if len(s.Outcomes) > 0 {
		c.say("")
		c.printOutcomes(s)
	}
}

// coverage says how the search went about it, and whether it saw everything.
func coverage(s graph.Summary) string {
	how := "exhaustive search"
	if !s.Exhaustive {
		how = "sampled " + text.Count(s.Seeds, "seed")
	}
	switch {
	case s.Complete && s.Exhaustive:
		return fmt.Sprintf("%s: complete and exact (chance of a hash collision: %.0e)", how, s.Collision())
	case s.Complete:
		return how + ": complete, so the figures are exact"
	case s.Unexplored > 0:
		return fmt.Sprintf("%s: incomplete, with %s unexplored", how, text.Count(s.Unexplored, "known choice"))
	}
	return how + ": incomplete, though no known choice is unexplored"
}

const findMore = "more --seeds, or --exhaustive, may find more"

// notes says what qualifies the figures, and what would help.
func notes(s graph.Summary) []string {
	var lines []string
	switch {
	case s.Limit == "interrupt":
		lines = append(lines, "stopped early by an interrupt")
	case s.Limit != "":
		lines = append(lines, fmt.Sprintf("stopped early by the limit --%s; raise it to go further", s.Limit))
	case s.Complete || s.Exhaustive:
	case !s.Isolated:
		lines = append(lines, "the program is not isolated, so only --exhaustive can show that nothing is missing")
	case s.Unexplored > 0:
		lines = append(lines, findMore)
	}
	if s.Limit != "max-steps" && slices.ContainsFunc(s.Outcomes, func(o graph.Outcome) bool { return o.Kind == "limit" }) {
		lines = append(lines, "some runs reached the limit --max-steps before they ended")
	}
	for _, caveat := range s.Caveats {
		lines = append(lines, "not covered: "+caveat)
	}
	for _, apart := range s.Apart {
		lines = append(lines, "states were kept apart by what ravel does not understand: "+apart)
	}
	return lines
}

func (c *console) printOutcomes(s graph.Summary) {
	rows := [][]string{{"outcome"}}
	exact := s.Schedules != nil
	if exact {
		rows[0] = append(rows[0], "probability")
	}
	if !s.Exhaustive {
		rows[0] = append(rows[0], "seeds")
	}
	const figures = len("  probability  1,000,000  ")
	shown := capped(s.Outcomes, func(o graph.Outcome) string { return o.Kind })
	for _, o := range shown {
		// Two outcomes may differ only at their ends, so a long one goes on below.
		lines := text.Wrap(text.Clip(outcomeText(o.Kind, o.Value), longestValue), max(c.width()-figures, 12))
		row := []string{lines[0]}
		if exact {
			row = append(row, percent(o.Probability))
		}
		if !s.Exhaustive {
			row = append(row, humanize.Comma(int64(o.Runs)))
		}
		rows = append(rows, row)
		for _, line := range lines[1:] {
			rows = append(rows, append([]string{gutter + line}, make([]string, len(row)-1)...))
		}
	}
	c.table("lrr"[:len(rows[0])], 0, rows)
	c.sayRest(len(s.Outcomes) - len(shown))
}

// capped shortens a long list so that a flood of one kind does not hide another.
func capped[T any](list []T, kind func(T) string) (shown []T) {
	seen := map[string]int{}
	for _, item := range list {
		if seen[kind(item)]++; seen[kind(item)] <= mostListed/2 || len(list) <= mostListed {
			shown = append(shown, item)
		}
	}
	return shown
}

func (c *console) sayRest(left int) {
	if left > 0 {
		c.say("and %s more, which --json lists", humanize.Comma(int64(left)))
	}
}

func outcomeText(kind, value string) string { return strings.TrimSpace(kind + " " + value) }

func percent(p *float64) string {
	if p == nil {
		return "-"
	}
	return text.Percent(*p)
}

// bigCount spells out a number while it fits a table.
func bigCount(n *big.Int) string {
	if n.IsInt64() {
		return humanize.Comma(n.Int64())
	}
	return "about " + new(big.Float).SetInt(n).Text('e', 2)
}

func plural(n *big.Int) string {
	if n.IsInt64() && n.Int64() == 1 {
		return ""
	}
	return "s"
}
