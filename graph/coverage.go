package graph

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	plain "github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// ScheduleWords returns what follows a graph's size: ", 64 schedules", ", with cycles" or nothing.
func (s Summary) ScheduleWords() string {
	switch {
	case s.Cyclic && s.Schedules == nil:
		return ", with cycles"
	case s.Schedules == nil:
		return ""
	case s.Schedules.IsInt64():
		return ", " + plain.Count(s.Schedules.Int64(), "schedule")
	}
	return ", " + words.Number(s.Schedules) + " schedules"
}

// Coverage says which kind of search made a graph, and whether it saw everything.
func (s Summary) Coverage() string {
	how := "exhaustive search"
	if !s.Exhaustive {
		how = "sampled " + plain.Count(s.Seeds, "seed")
	} else if s.Unexplored > 0 && s.Limit == "" && len(s.Caveats) == 0 {
		how = "only some runs" // as of a replay, or of a check that has found a failure
	}
	switch {
	case s.Complete && s.Exhaustive:
		return how + ": complete and exact"
	case s.Complete:
		return how + ": complete, so the figures are exact"
	case s.Unexplored > 0:
		return fmt.Sprintf("%s: incomplete, with %s unexplored", how, plain.Count(s.Unexplored, "known choice"))
	}
	return how + ": incomplete, though no known choice is unexplored"
}

// BriefCoverage is Coverage for a cell of a table.
func (s Summary) BriefCoverage() string {
	switch {
	case s.Limit != "":
		return "stopped by " + s.Limit
	case s.Complete:
		return "complete"
	case s.Unexplored > 0:
		return humanize.Comma(int64(s.Unexplored)) + " unexplored"
	}
	return "incomplete"
}

// Gaps says why a graph may not be whole, and what would help.
func (s Summary) Gaps() (lines []string) {
	switch {
	case s.Limit == "interrupt":
		lines = append(lines, "stopped early by an interrupt")
	case s.Limit != "":
		lines = append(lines, fmt.Sprintf("stopped early by the limit --%s; raise it to go further", s.Limit))
	case s.Complete || s.Exhaustive:
	case !s.Isolated:
		lines = append(lines, "the program is not isolated, so only --exhaustive can show that nothing is missing")
	case s.Unexplored > 0:
		lines = append(lines, words.FindMore)
	}
	if s.Limit != "max-steps" && slices.ContainsFunc(s.Outcomes, func(o Outcome) bool { return o.Kind == "limit" }) {
		lines = append(lines, "some runs reached the limit --max-steps before they ended")
	}
	for _, caveat := range s.Caveats {
		lines = append(lines, "not covered: "+caveat)
	}
	return lines
}
