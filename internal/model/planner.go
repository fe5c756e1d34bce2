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

// ClockPlace is the actor of the clock, in a program outside this binary.
const ClockPlace = "clock"

// StallPlace is the actor of a [Planner]'s clock when it overtakes tasks.
const StallPlace = "stall"

// RacePrefix starts the value of an outcome whose cause is Race.
const RacePrefix = "data race: "

// Prefix returns some choices as the prefix of a plan.
func Prefix(choices []Choice) []planned.Choice {
	prefix := make([]planned.Choice, len(choices))
	for i, c := range choices {
		switch c.Actor {
		case ClockPlace:
			prefix[i].Place = planned.ClockPlace
		case StallPlace:
			prefix[i].Place = planned.StallPlace
		default:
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
