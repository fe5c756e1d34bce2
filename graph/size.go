package graph

import (
	"encoding/json"
	"math/big"

	"github.com/ravel/ravel/internal/table"
)

// A Size is what a symbolic search knows of a graph, which may be far too large to hold.
type Size struct {
	Program     string   // with each parameter that is not at its default: "fib2:n=12"
	States      *big.Int // a lower bound, unless Complete is set
	Transitions *big.Int // nil unless Complete is set
	Outcomes    []Outcome
	Complete    bool
	Limit       string // what ended the search early, as in a [Summary]
}

// MarshalJSON returns what "ravel explore --symbolic --json" prints. It has the keys of a
// [Summary], with null for each figure that a symbolic search cannot give.
func (s Size) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Program     string      `json:"program"`
		States      *big.Int    `json:"states"`
		Transitions *big.Int    `json:"transitions"`
		Complete    bool        `json:"complete"`
		Unexplored  any         `json:"unexplored"`
		Schedules   any         `json:"schedules"`
		Outcomes    []Outcome   `json:"outcomes"`
		View        string      `json:"view"`
		Depth       any         `json:"depth"`
		Width       any         `json:"width"`
		Cyclic      any         `json:"cyclic"`
		Exhaustive  bool        `json:"exhaustive"`
		Symbolic    bool        `json:"symbolic"`
		Isolated    bool        `json:"isolated"`
		Seeds       uint64      `json:"seeds"`
		Limit       table.Limit `json:"limit"`
		Caveats     []string    `json:"caveats"`
		Apart       []string    `json:"apart"`
		Collision   any         `json:"collision"`
	}{
		Program: s.Program, States: s.States, Transitions: s.Transitions, Complete: s.Complete, Outcomes: list(s.Outcomes),
		View: table.FullView, Exhaustive: true, Symbolic: true, Isolated: true,
		Limit: table.Limit(s.Limit), Caveats: []string{}, Apart: []string{},
	})
}
