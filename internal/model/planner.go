package model

import (
	"strconv"
	"strings"

	"github.com/ravel/ravel/internal/planned"
)

// A Planner is a machine whose program runs a whole schedule at a time, in another
// process. Reset and Step play that run back. They work without a plan, or against
// it, but then each choice that differs costs another run.
type Planner interface {
	Machine
	// Plan runs a schedule for the next Reset to start on. The run is valid until the
	// next Plan, or Step that leaves it. Its outcome is zero if all options were asleep.
	Plan(*planned.Plan) (*planned.Run, Outcome, error)
	// Planned returns the move that the run makes next. Pick gives its picks.
	Planned() int
	Picker
	// Cost returns about how long the last run took, in the time of one step. Unlike
	// real time, it is the same on any machine.
	Cost() int
}

// An Observer is a model that can tell what its runs so far have relied on, so that a
// search need not put their steps into words.
type Observer interface {
	// Observed returns what a proof would assume, and why there can be none. Runs that
	// reached a limit on steps are among the reasons only if the search was cut short.
	Observed(cut bool) (assumes, caveats []string)
}

// ClockPlace is the actor of a [Planner]'s clock.
const ClockPlace = "clock"

// RacePrefix starts the value of a failed outcome that is a data race.
const RacePrefix = "data race: "

// Prefix returns some choices as the prefix of a plan.
func Prefix(choices []Choice) []planned.Choice {
	prefix := make([]planned.Choice, len(choices))
	for i, c := range choices {
		prefix[i].Place = planned.ClockPlace
		if c.Actor != ClockPlace {
			prefix[i].Place = 0
			for child := range strings.SplitSeq(c.Actor, ".") {
				n, _ := strconv.Atoi(child) // another kind of actor is no task's place
				prefix[i].Place = planned.Child(prefix[i].Place, n)
			}
		}
		for _, p := range c.Picks {
			prefix[i].Picks = append(prefix[i].Picks, p.Value)
		}
	}
	return prefix
}
