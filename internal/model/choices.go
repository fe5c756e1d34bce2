package model

import (
	"cmp"
	"slices"
	"strings"
)

// ComparePlaces orders actors as the spawn tree does: "1.2" comes before "1.10".
func ComparePlaces(a, b string) int {
	for a != b {
		var x, y string
		x, a, _ = strings.Cut(a, ".")
		y, b, _ = strings.Cut(b, ".")
		if c := cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y)); c != 0 {
			return c
		}
	}
	return 0
}

// UnfairMark takes the place of the "r" in the name of a rule that need never fire.
const UnfairMark = "u"

func isRule(actor, mark string) bool {
	return strings.HasSuffix("."+strings.TrimRight(actor, "0123456789"), "."+mark)
}

// HoldsClock reports whether time stands still while an actor can move. That is so
// for all but the simulator's rules, which may wait any time; their places end in "r1",
// "r2" and so on.
func HoldsClock(actor string) bool { return !isRule(actor, "r") && IsFair(actor) }

// IsFair reports whether an actor that can always move must do so in the end.
func IsFair(actor string) bool { return !isRule(actor, UnfairMark) }

// MoveOf returns the move of an actor among the first moves of a machine, or -1.
func MoveOf(m Machine, moves int, actor string) int {
	for move := range moves {
		if m.Actor(move) == actor {
			return move
		}
	}
	return -1
}

// CompareChoices orders choices by actor, then by the values picked.
func CompareChoices(a, b Choice) int {
	if c := ComparePlaces(a.Actor, b.Actor); c != 0 {
		return c
	}
	return slices.CompareFunc(a.Picks, b.Picks, func(p, q Pick) int { return cmp.Compare(p.Value, q.Value) })
}

// Untaken counts the choices that are known to be open in a state and are not
// among those taken, which are sorted by [CompareChoices]. All the values left of
// a wide draw count as one.
func Untaken(moves int, taken []Choice) int {
	left := 0
	for len(taken) > 0 {
		n := 1
		for n < len(taken) && taken[n].Actor == taken[0].Actor {
			n++
		}
		left += untakenPicks(taken[:n], 0)
		taken = taken[n:]
		moves--
	}
	return left + max(moves, 0)
}

// untakenPicks counts among choices that agree up to the given pick.
func untakenPicks(taken []Choice, depth int) int {
	for len(taken) > 0 && len(taken[0].Picks) <= depth {
		taken = taken[1:]
	}
	if len(taken) == 0 {
		return 0
	}
	question := taken[0].Picks[depth]
	left, values := 0, question.Of
	for len(taken) > 0 {
		n := 1
		for n < len(taken) && taken[n].Picks[depth].Value == taken[0].Picks[depth].Value {
			n++
		}
		left += untakenPicks(taken[:n], depth+1)
		taken = taken[n:]
		values--
	}
	if question.Wide {
		return left + 1
	}
	return left + int(max(values, 0))
}
