package model

import (
	"math"
	"time"
)

// A real machine stalls: a task that could run does not, and deadlines pass. A machine whose
// program has Capabilities.Stalls offers that as follows, if Settings.MaxStall is not 0.
//
//   - While tasks can move and a timer is pending, the clock is one more move, among
//     State.Moves, with the actor [ClockPlace]. It fires the timers that are due first.
//   - The first such step begins the run's one stall, and holds up the tasks that could move.
//     Other tasks run as they wake, and the clock can move again.
//   - The first step of a task that is held up ends the stall. From then on the clock moves
//     only when nothing else can.
//   - The clock is not offered if it would fire a guard, or make the stall longer than MaxStall.
//   - A machine keeps a stall finite, though a ticker could go on for ever, and says in a
//     [Note] what that leaves out.
//
// The length of a stall is the virtual time that passed in it. States whose stalls differ
// in length, or in who is held up, have different ids.

// AnyStall is the Settings.MaxStall that allows a stall of any length.
const AnyStall time.Duration = math.MaxInt64

// Guard is the shortest timer that counts as a guard, if a test file itself made it.
// A guard is there to end a hung test, so no stall overtakes it.
const Guard = time.Second

// A Stall is set on each step of the clock that overtakes tasks.
type Stall struct {
	Tasks  []HeldTask    `json:"tasks"`
	Length time.Duration `json:"length_ns"` // of the whole stall, up to the end of this step
}

// A HeldTask could move, but is held up by a stall.
type HeldTask struct {
	Name  string `json:"name"`
	Where string `json:"where,omitempty"` // the "file:line" at which a sleep would have the same effect
}
