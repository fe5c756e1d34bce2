// Package words says how far a search went, how a run ended and what a step did.
// The terminal, the pictures and the page all take these phrases from here, so
// they cannot disagree. Users' text in the results is not escaped.
package words

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// Step returns who did what: "alice reads n = 0". It is the Text of a [graph.Transition].
func Step(step *model.Step) string { return table.StepText(step) }

// Outcome returns "returned 2", "failed: the lock is held" or "deadlock".
func Outcome[Kind ~string](kind Kind, value string) string {
	switch {
	case value == "":
		return string(kind)
	case model.OutcomeKind(kind) == model.Returned:
		return "returned " + value
	}
	return string(kind) + ": " + value
}

// Number returns "3,036", or "about 5.23e+26" for a number of over 63 bits.
func Number(n *big.Int) string {
	if n.IsInt64() {
		return humanize.Comma(n.Int64())
	}
	return "about " + new(big.Float).SetInt(n).Text('e', 2)
}

// BigCount is text.Count for a number of any size.
func BigCount(n *big.Int, noun string) string {
	if n.IsInt64() {
		return text.Count(n.Int64(), noun)
	}
	return Number(n) + " " + noun + "s"
}

// Size returns "26 states, 39 transitions", after "at least" if they are not exact.
func Size(states, transitions int, exact bool) string {
	size := text.Count(states, "state") + ", " + text.Count(transitions, "transition")
	if !exact {
		return "at least " + size
	}
	return size
}

// Schedules returns what follows a graph's size: ", 64 schedules", ", with cycles" or nothing.
func Schedules(s graph.Summary) string {
	switch {
	case s.Cyclic && s.Schedules == nil:
		return ", with cycles"
	case s.Schedules == nil:
		return ""
	case s.Schedules.IsInt64():
		return ", " + text.Count(s.Schedules.Int64(), "schedule")
	}
	return ", " + Number(s.Schedules) + " schedules"
}

// Unexplored returns "2 choices unexplored".
func Unexplored(n uint32) string { return text.Count(n, "choice") + " unexplored" }

// Coverage says which kind of search made a graph, and whether it saw everything.
func Coverage(s graph.Summary) string {
	how := "exhaustive search"
	if !s.Exhaustive {
		how = "sampled " + text.Count(s.Seeds, "seed")
	} else if s.Unexplored > 0 && s.Limit == "" && len(s.Caveats) == 0 {
		how = "only some runs" // as of a replay, or of a check that has found a failure
	}
	switch {
	case s.Complete && s.Exhaustive:
		return how + ": complete and exact"
	case s.Complete:
		return how + ": complete, so the figures are exact"
	case s.Unexplored > 0:
		return fmt.Sprintf("%s: incomplete, with %s unexplored", how, text.Count(s.Unexplored, "known choice"))
	}
	return how + ": incomplete, though no known choice is unexplored"
}

// BriefCoverage is Coverage for a cell of a table.
func BriefCoverage(s graph.Summary) string {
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

// FindMore is the advice for a sample that left choices unexplored.
const FindMore = "more --seeds, or --exhaustive, may find more"

// Gaps says why a graph may not be whole, and what would help.
func Gaps(s graph.Summary) (lines []string) {
	switch {
	case s.Limit == "interrupt":
		lines = append(lines, "stopped early by an interrupt")
	case s.Limit != "":
		lines = append(lines, fmt.Sprintf("stopped early by the limit --%s; raise it to go further", s.Limit))
	case s.Complete || s.Exhaustive:
	case !s.Isolated:
		lines = append(lines, "the program is not isolated, so only --exhaustive can show that nothing is missing")
	case s.Unexplored > 0:
		lines = append(lines, FindMore)
	}
	if s.Limit != "max-steps" && slices.ContainsFunc(s.Outcomes, func(o graph.Outcome) bool { return o.Kind == "limit" }) {
		lines = append(lines, "some runs reached the limit --max-steps before they ended")
	}
	for _, caveat := range s.Caveats {
		lines = append(lines, "not covered: "+caveat)
	}
	return lines
}
