// Package table holds a state graph as plain arrays.
//
// Package explore fills a table, package graph wraps it for users, and the
// pictures read it. It is internal so that the layout can change between
// releases.
package table

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/ravel/ravel/internal/model"
)

// A Table is a state graph. State 0 is the initial one, and every state can be
// reached from it. The same search always gives the same numbering.
type Table struct {
	Origin
	Setup    model.Step      // gives the tasks and variables of state 0
	Steps    []model.Step    // the distinct steps that edges name
	Outcomes []model.Outcome // the distinct outcomes that states name

	States []State
	First  []uint32 // the edges from state s are Edges[First[s]:First[s+1]]
	Edges  []Edge
	Runs   []uint64 // if sampled: for each edge, how many times runs took it
	Holds  []uint64 // if checked: for each state, its model.State.Holds, or all ones if it was not judged; not saved
	Ended  []uint64 // if sampled: for each outcome, how many runs had it
	Cut    uint64   // how many runs, or states of an exhaustive search, reached MaxSteps
	Paths  []Path   // some whole runs, by rising seed; see [PathFilter]
	Tree   *Tree    // if the program is not isolated and all its schedules were run
	Mark   *Mark    // if a check found a failure; it is drawn, but not saved
	Full   *Table   // if this is a view: the graph that it is a view of
	View   *View    // if this is a view

	Properties []model.Property // what the bits of Holds stand for; not saved
	Unjudged   int              // how many ends have Holds set without having been judged
	Loaded     bool             // it comes from files, so whether the program has properties is not known
	Details    *Details         // if parts of the graph were run again for people to read; not saved

	Code model.Code // if sampled: which version of the program was run

	// OldVersion is that of the files that it comes from, if that is not the latest. It is saved in that version again.
	// Version 1 has no Messages in its steps. Versions 1 and 2 have no Code, and only the Paths of early seeds.
	OldVersion uint32

	// Counted is set by a search that only counted. The table then has no states,
	// edges or steps, and serves only for a summary.
	Counted *Figures
}

// A Mark is the failing run that pictures highlight, as indexes into Table.Edges.
type Mark struct {
	Edges []uint32
	Loop  int    // how many of the last edges repeat for ever
	Note  string // what broke

	// LastChance is the number, from 1, of the last step at which the failure could have
	// been avoided, by taking Instead. It is 0 if there is none, or it is not known.
	LastChance int
	Instead    model.Step
}

// A State is a node of the graph.
type State struct {
	ID           uint64
	Moves        uint32 // how many tasks, rules and timers can move, apart from a held timer
	End          uint32 // 1 + the index of its outcome, or 0 if no run ends here
	TimerWaiting bool   // a timer waits for the runnable tasks; it is one more move if the state is among [Table.StatesOnHeldCycles]
}

// An Edge is a transition.
type Edge struct{ To, Step uint32 }

// Out returns the edges from a state, in no promised order.
func (t *Table) Out(state uint32) []Edge { return t.Edges[t.First[state]:t.First[state+1]] }

// EachEdge yields the source and the index of every edge.
func (t *Table) EachEdge(yield func(from, edge uint32) bool) {
	for from := range uint32(len(t.States)) {
		for edge := t.First[from]; edge < t.First[from+1]; edge++ {
			if !yield(from, edge) {
				return
			}
		}
	}
}

// Details hold what a program tells only when it runs for people to read: source
// lines and local variables. A large graph has them for only some of its edges.
type Details struct {
	Setup  *model.Step
	Steps  map[uint32]*model.Step // by edge
	Source map[string]string      // the text of each "file:line" that could be read

	Decisions *Decisions // if they were found on the way; the outcomes view is then made from them
}

// Step returns the step of an edge, with its details if it has them.
func (t *Table) Step(edge uint32) *model.Step {
	if t.Details != nil && t.Details.Steps[edge] != nil {
		return t.Details.Steps[edge]
	}
	return &t.Steps[t.Edges[edge].Step]
}

// StepText returns who did what. A rule's name is a phrase of its own, so a colon follows it.
func StepText(step *model.Step) string {
	if step.Kind == model.RuleActor && step.Text != "" {
		return step.Name + ": " + step.Text
	}
	return strings.TrimSpace(step.Name + " " + step.Text)
}

// Outcome returns how runs end at a state, or nil if none does.
func (t *Table) Outcome(state uint32) *model.Outcome {
	if end := t.States[state].End; end != 0 {
		return &t.Outcomes[end-1]
	}
	return nil
}

// RunsOf returns how many times sampled runs took an edge.
func (t *Table) RunsOf(edge uint32) uint64 {
	if t.Runs == nil {
		return 0
	}
	return t.Runs[edge]
}

// A Tree holds figures that were counted by running every schedule. The graph of a
// program that is not isolated cannot give them, as it may merge states that differ.
type Tree struct {
	Schedules     uint64
	Probabilities []float64 // for each outcome
}

// Origin says which search made a graph.
type Origin struct {
	Name      string
	Args      []model.Arg
	Isolated  bool
	FIFO      bool
	AnyTimers bool
	Clocked   bool
	MaxSteps  int

	// These are not saved, and serve to run parts of the graph again.
	MaxStall  time.Duration
	Variation model.Variation

	Exhaustive bool
	Plan       Seeds   // if sampled: the seeds asked for, over all shards
	Shards     int     // if sampled: into how many shards Plan was split, or 1
	Seeds      []Seeds // if sampled: those that were run, sorted, with no two touching
	Limit      Limit   // what ended the search early, if anything
}

// Seeds are the seeds from First to First+Count-1.
type Seeds struct{ First, Count uint64 }

// Shard returns the i-th of n nearly equal parts.
func (s Seeds) Shard(i, n int) Seeds {
	size, extra := s.Count/uint64(n), s.Count%uint64(n)
	part := Seeds{s.First + uint64(i)*size + min(uint64(i), extra), size}
	if uint64(i) < extra {
		part.Count++
	}
	return part
}

// A Limit is something that ends a search early. It is spelled as the flag that sets it.
type Limit string

// The limits.
const (
	MaxSteps  Limit = "max-steps" // ends a search early only if it is exhaustive
	MaxStates Limit = "max-states"
	MaxMemory Limit = "max-memory"
	Timeout   Limit = "timeout"
	Interrupt Limit = "interrupt"
)

// MarshalJSON spells no limit as null.
func (l Limit) MarshalJSON() ([]byte, error) {
	if l == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(l))
}

// Words returns "the limit --timeout", or "an interrupt".
func (l Limit) Words() string {
	if l == Interrupt {
		return "an interrupt"
	}
	return "the limit --" + string(l)
}
