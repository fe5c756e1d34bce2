// Package words says how far a search went, how a run ended and what a step did.
// The terminal, the pictures and the page all take these phrases from here, so
// they cannot disagree. Users' text in the results is not escaped.
package words

import (
	"math/big"

	"github.com/dustin/go-humanize"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// Outcome returns "returned 2", "passed", "failed: the lock is held" or "deadlock".
func Outcome[Kind ~string](kind Kind, value string) string {
	switch {
	case value == "":
		return string(kind)
	case model.OutcomeKind(kind) == model.Returned && (value == model.TestPassed || value == model.TestSkipped):
		return value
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

// Node returns what a node of a graph is called: a "state", or in a view a "group" of states.
func Node(inView bool) string {
	if inView {
		return "group"
	}
	return "state"
}

// Size returns "26 states, 39 transitions", after "at least" if they are not exact. The noun is that of [Node].
func Size(nodes int, noun string, transitions int, exact bool) string {
	size := text.Count(nodes, noun) + ", " + text.Count(transitions, "transition")
	if !exact {
		return "at least " + size
	}
	return size
}

// Schedules returns what follows a graph's size: ", 64 schedules", ", with cycles" or nothing.
func Schedules(count *big.Int, cyclic bool) string {
	switch {
	case count != nil:
		return ", " + BigCount(count, "schedule")
	case cyclic:
		return ", with cycles"
	}
	return ""
}

// StoppedEarly returns "stopped early by the limit --timeout".
func StoppedEarly(limit string) string { return "stopped early by " + table.Limit(limit).Words() }

// StoppedBy is StoppedEarly for a cell of a table.
func StoppedBy(limit string) string { return "stopped by " + limit }

// Unexplored returns "2 choices unexplored".
func Unexplored(n uint32) string { return text.Count(n, "choice") + " unexplored" }

// FindMore is the advice for a sample that left choices unexplored.
const FindMore = "more --seeds, or --exhaustive, may find more"
