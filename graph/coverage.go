package graph

import (
	"fmt"
	"slices"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	plain "github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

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

// Gaps says why a graph may not be whole, and what would help.
func (s Summary) Gaps() (lines []string) {
	switch {
	case s.Limit == string(table.Interrupt):
		lines = append(lines, words.StoppedEarly(s.Limit))
	case s.Limit != "":
		lines = append(lines, words.StoppedEarly(s.Limit)+"; raise it to go further")
	case s.Complete || s.Exhaustive:
	case !s.Isolated:
		lines = append(lines, "the program is not isolated, so only --exhaustive can show that nothing is missing")
	case s.Unexplored > 0:
		lines = append(lines, words.FindMore)
	}
	someWereCut := slices.ContainsFunc(s.Outcomes, func(o Outcome) bool { return o.Kind == string(model.Limit) })
	if someWereCut && s.Limit != string(table.MaxSteps) {
		lines = append(lines, "some runs reached the limit --max-steps before they ended")
	}
	for _, caveat := range s.Caveats {
		lines = append(lines, "not covered: "+caveat)
	}
	return lines
}
