package page

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/graph/draw/internal/palette"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
	"github.com/ravel/ravel/internal/words"
)

// programView returns one view of a program, with what its search did and did not cover.
func programView(tab int, t *table.Table, s graph.Summary, colors palette.Palette) *view {
	v := newView(t, newExcerpt(t), colors)
	v.Tab, v.Title, v.Complete = tab, plain(s.Program), s.Complete
	v.Figures = words.Size(len(t.States), len(t.Edges), s.Complete) + words.Schedules(s)
	if !s.Exhaustive {
		v.Figures += ", " + text.Count(s.Seeds, "seed")
	}
	if !s.Complete {
		v.Notes = append(v.Notes, plain(strings.Join(append([]string{words.Coverage(s)}, words.Gaps(s)...), "; ")))
	}
	// The tasks view may join ends with different outcomes, and then no figure fits them.
	if slices.Equal(t.Outcomes, t.Whole().Outcomes) {
		for i := range v.Outcomes {
			v.Outcomes[i].Share = share(s.Outcomes[i], s)
		}
	}
	return v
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
