package print

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// Long lists and values are cut short in text. JSON always has all of them.
const (
	maxListed    = 12
	longestValue = 200 // columns of an outcome or a step
)

// Summary says what a search found, and how far that can be trusted.
func (c *Console) Summary(s graph.Summary) {
	size := words.Size(s.States, words.Node(s.View != ""), s.Transitions, s.Complete)
	if s.View != "" {
		size += " in the " + s.View + " view"
	}
	c.Say("%s: %s%s", s.Program, size, words.Schedules(s.Schedules, s.Cyclic))
	c.Say("%s", coverage(s))
	for _, note := range notes(s) {
		c.Say("%s", note)
	}
	if len(s.Outcomes) > 0 {
		c.Say("")
		c.printOutcomes(s)
	}
}

// coverage adds to [graph.Summary.Coverage] the one doubt that an exhaustive search leaves.
func coverage(s graph.Summary) string {
	if s.Complete && s.Exhaustive {
		return fmt.Sprintf("%s (chance of a hash collision: %.0e)", s.Coverage(), s.Collision())
	}
	return s.Coverage()
}

// notes says what qualifies the figures.
func notes(s graph.Summary) []string {
	lines := s.Gaps()
	for _, apart := range s.Apart {
		lines = append(lines, "states were kept apart by what ravel does not understand: "+apart)
	}
	return lines
}

func (c *Console) printOutcomes(s graph.Summary) {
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
		lines := text.Wrap(text.Clip(words.Outcome(o.Kind, o.Value), longestValue), max(c.Width()-figures, 12))
		row := []string{lines[0]}
		if exact && o.Probability == nil {
			row = append(row, "-")
		} else if exact {
			row = append(row, text.Percent(*o.Probability))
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

// capped shortens a long list. It keeps some of each kind, so that many returns cannot hide a deadlock.
func capped[T any](list []T, kind func(T) string) (shown []T) {
	seen := map[string]int{}
	for _, item := range list {
		seen[kind(item)]++
		if seen[kind(item)] <= maxListed/2 || len(list) <= maxListed {
			shown = append(shown, item)
		}
	}
	return shown
}

func (c *Console) sayRest(left int) {
	if left > 0 {
		c.Say("and %s more, which --json lists", humanize.Comma(int64(left)))
	}
}
