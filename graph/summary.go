package graph

import "math/big"

// A Summary is what a search found, in figures. Unless Complete is set, the
// counts are lower bounds.
type Summary struct {
	Program     string // with each parameter that is not at its default: "fib2:n=4"
	States      int
	Transitions int
	Complete    bool     // the graph is provably whole
	Unexplored  int      // choices known to be open in a visited state and never taken
	Schedules   *big.Int // exact; nil if the graph is incomplete or cyclic
	Cyclic      bool     // a run can come back to a state, other than by idling at its end
	Depth       int      // steps on the longest path; if Cyclic, to the farthest state
	Width       int      // the most states at one distance from the start
	Outcomes    []Outcome
	Exhaustive  bool
	Seeds       uint64   // how many were run
	Isolated    bool     // the program declares that equal states have equal futures
	Limit       string   // what ended the search early: "max-states", "interrupt" and so on, or ""
	Caveats     []string // what the search could not cover, sorted
}

// An Outcome is one way in which runs end. Outcomes are sorted by kind, in the
// order below, and then by value.
type Outcome struct {
	Kind        string // "returned", "failed", "deadlock" or "limit"
	Value       string
	Probability *float64 // under random scheduling, to 12 digits; nil whenever Schedules is
	Runs        uint64   // how many of the seeds ended so
}
