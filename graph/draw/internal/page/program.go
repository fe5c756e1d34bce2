package page

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// programView returns one view of a program, with what its search did and did not cover.
func programView(tab int, t *table.Table, s graph.Summary, colors palette.Palette) *view {
	v := newView(t, newExcerpt(t), colors)
	v.Tab, v.Title, v.Complete, v.Coverage = tab, plain(s.Program), s.Complete, coverage(s)
	v.Figures = counts(t, s.Complete)
	if s.Schedules != nil {
		v.Figures += " · " + Schedules(s.Schedules)
	}
	if !s.Exhaustive {
		v.Figures += " · " + text.Count(s.Seeds, "seed")
	}
	if !s.Complete {
		v.Notes = append(v.Notes, gaps(t, s))
	}
	// The tasks view may join ends with different outcomes, and then no figure fits them.
	if slices.Equal(t.Outcomes, t.Whole().Outcomes) {
		for i := range v.Outcomes {
			v.Outcomes[i].Share = share(s.Outcomes[i], s)
		}
	}
	return v
}

func coverage(s graph.Summary) string {
	switch {
	case s.Complete:
		return "complete"
	case s.Exhaustive:
		return "incomplete"
	}
	return "sampled"
}

func counts(t *table.Table, exact bool) string {
	figures := text.Count(len(t.States), "state") + " · " + text.Count(len(t.Edges), "transition")
	if !exact {
		return "at least " + figures
	}
	return figures
}

// Schedules returns "3,036 schedules", or "about 5.23e+26 schedules".
func Schedules(n *big.Int) string {
	if n.IsInt64() {
		return text.Count(n.Int64(), "schedule")
	}
	return fmt.Sprintf("about %.2e schedules", new(big.Float).SetInt(n))
}

// gaps says why a graph may not be whole.
func gaps(t *table.Table, s graph.Summary) string {
	var reasons []string
	if s.Limit != "" {
		reasons = append(reasons, "the search ended early ("+s.Limit+")")
	}
	if s.Unexplored > 0 {
		reasons = append(reasons, text.Count(s.Unexplored, "choice")+" unexplored")
	}
	if t.Cut > 0 && !s.Exhaustive {
		reasons = append(reasons, text.Count(t.Cut, "run")+" cut off by max-steps")
	}
	if !s.Isolated {
		reasons = append(reasons, "the program is not isolated, so states that look alike may differ")
	}
	for _, caveat := range s.Caveats {
		reasons = append(reasons, plain(caveat))
	}
	if len(reasons) == 0 {
		return "There may be more states and outcomes than these."
	}
	return "There may be more states and outcomes than these: " + strings.Join(reasons, "; ") + "."
}

// share gives an outcome's probability if that is known, or else how often it was seen.
func share(o graph.Outcome, s graph.Summary) string {
	switch {
	case o.Probability != nil:
		return text.Percent(*o.Probability)
	case s.Exhaustive:
		return ""
	}
	return humanize.Comma(int64(o.Runs)) + " of " + text.Count(s.Seeds, "run")
}
