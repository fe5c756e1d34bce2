package words

import (
	"fmt"
	"path"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// Result returns one or two phrases: "returned 1", `breaks "the counter is 2"`.
func Result(r table.Result) (phrases []string) {
	switch {
	case r.Others > 0 && r.Outcome.Kind == model.Returned:
		phrases = []string{fmt.Sprintf("returned one of up to %s values", humanize.Comma(int64(r.Others)))}
	case r.Others > 0 && r.Outcome.Kind != "":
		phrases = []string{fmt.Sprintf("%s in one of up to %s", r.Outcome.Kind, text.Count(r.Others, "way"))}
	case r.Outcome.Kind != "":
		phrases = []string{Outcome(r.Outcome.Kind, r.Outcome.Value)}
	}
	if r.Broken == table.AnyProperty {
		return append(phrases, "breaks a property")
	} else if r.Broken != "" {
		return append(phrases, `breaks "`+r.Broken+`"`)
	}
	return phrases
}

// ResultLine is Result as one phrase.
func ResultLine(r table.Result) string { return strings.Join(Result(r), ", ") }

// Members returns "stands for 12 states".
func Members(node table.Node) string { return "stands for " + text.Count(node.States, "state") }

// Some returns "in 1 of its 12 states", or nothing if that is all the states of the node.
func Some(states int, node table.Node) string {
	if states == node.States {
		return ""
	}
	return fmt.Sprintf("in %s of its %s", humanize.Comma(int64(states)), text.Count(node.States, "state"))
}

// SomeStates is Some for a node of an overlay, whose programs each have their own count.
const SomeStates = "in some of its states"

// Prospect introduces the results that a node of the outcomes view can reach.
func Prospect(node table.Node) string {
	switch {
	case len(node.Ahead) == 0:
		return "no end was found"
	case node.Unknown > 0:
		return "found so far"
	case len(node.Ahead) > 1 || node.Ahead[0].Others > 0:
		return "can still reach"
	case node.Loops && node.Ahead[0].Outcome.Kind != table.Endless:
		return "decided, if it ends"
	}
	return "decided"
}

// Unknown says what is not known of a node of the outcomes view, if anything.
func Unknown(node table.Node) string {
	if node.Unknown == 0 {
		return ""
	}
	return strings.TrimSpace("other outcomes are not ruled out " + Some(node.Unknown, node))
}

// ViewCaveats says what a reader could wrongly take from a picture of a table.
func ViewCaveats(t *table.Table) (lines []string) {
	switch whole := t.Whole(); {
	case whole.Loaded:
		lines = append(lines, "a saved graph holds no properties, so an end may break one; ravel check judges them")
	case whole.Unjudged > 0:
		lines = append(lines, "the properties were not judged at "+text.Count(whole.Unjudged, "end")+"; ravel check judges them all")
	case whole.FailsByPath():
		lines = append(lines, "a run breaks the property by its whole path, so an end does not show whether it holds")
	case !whole.EndsJudged():
		lines = append(lines, "the properties were not judged, so an end may break one; ravel check judges them")
	}
	if t.Kind() != table.OutcomesView {
		return lines
	}
	if !t.Isolated {
		lines = append(lines, "the program is not isolated, so a run may be decided earlier than this shows")
	}
	for _, r := range t.View.Nodes[0].Ahead {
		if r.Others > 0 {
			return append(lines, "there are too many outcomes to tell apart, so some are taken together")
		}
	}
	return lines
}

// Odds says how many runs take one of some steps of the outcomes view: "25%", or
// "212 of 1,000" for a sample that gives no exact figure. Other views have no odds.
func Odds(t *table.Table, steps ...table.MergedStep) string {
	var sum table.MergedStep
	for _, step := range steps {
		sum.Chance, sum.Runs = sum.Chance+step.Chance, sum.Runs+step.Runs
	}
	switch {
	case t.View.Exact:
		return text.Percent(table.Round(sum.Chance))
	case t.Kind() == table.OutcomesView && t.Runs != nil && sum.Runs > 0 && sum.Runs <= t.SeedCount():
		return humanize.Comma(int64(sum.Runs)) + " of " + humanize.Comma(int64(t.SeedCount()))
	}
	return ""
}

// EdgeOdds returns "50% of runs" or "212 of 1,000 sampled runs" for an edge of a view, or nothing.
func EdgeOdds(t *table.Table, edge uint32) string {
	switch odds := Odds(t, t.View.Merged[edge]...); {
	case odds == "":
		return ""
	case t.View.Exact:
		return odds + " of runs"
	default:
		return odds + " sampled runs"
	}
}

// Line shortens a "file:line" to the name of the file.
func Line(where string) string {
	if where == "" {
		return ""
	}
	return path.Base(strings.ReplaceAll(where, `\`, "/"))
}

// LastChance says at which step the failing run could have gone another way, if that is known.
func LastChance(mark *table.Mark) string {
	if mark.LastChance == 0 {
		return ""
	}
	return fmt.Sprintf("step %d was the last chance to avoid it; this could have ended well: %s", mark.LastChance, table.StepText(&mark.Instead))
}

// Change returns "fib2 gains the outcome", or "fib2 may lose the outcome" if a search may have missed it.
func Change(program string, gained, certain bool) string {
	verb := "lose"
	if gained {
		verb = "gain"
	}
	if certain {
		return program + " " + verb + "s the outcome"
	}
	return program + " may " + verb + " the outcome"
}
