package model

import (
	"context"
	"time"
)

// Capabilities say what a search may do with a program. A search asks nothing else: it
// never tests what type a model or a machine has, or what language the program is in.
type Capabilities struct {
	Mergeable bool `json:"mergeable"` // states with equal ids have equal futures
	Serial    bool `json:"serial"`    // only one machine may work at a time
	MustEnd   bool `json:"mustEnd"`   // a state from which no end can be reached is a liveness failure
	Stalls    bool `json:"stalls"`    // machines offer stalls if Settings.MaxStall is set

	Jumps bool `json:"jumps"` // each machine is an [Expander]
	Plans bool `json:"-"`     // each machine is a [Planner]
	Slots bool `json:"-"`     // each machine is a [SlotMachine] and a [Reducer]
	// OnlyRules is set if the program starts with no task. Reduction then often costs more than it saves.
	OnlyRules bool `json:"-"`

	// Symmetry is nil unless the program claims some, and is opened for a check.
	Symmetry *Symmetry `json:"-"`

	// FIFORuntime names what runs the program outside ravel, if that takes tasks
	// first in, first out. It starts a sentence.
	FIFORuntime string `json:"fifoRuntime"`
	// Tick is the real time that one unit of Machine.Now stands for, if any.
	Tick time.Duration `json:"-"`

	// Each of these is nil if the program cannot do it.

	// Reopen returns the same program, with the same parameters and context, under other
	// settings, and passes on its processes. Machines of the two models never work at the
	// same time, and closing the first model closes both.
	Reopen func(Settings) (Model, error) `json:"-"`
	// Release ends the processes of this model's machines, which are not used again.
	Release func() `json:"-"`
	// NewLiveMachine is set by a model that takes its program's word that a step which it has
	// run once would do the same again. A live machine runs the code for every step, and has the
	// same ids as the others if that word is true.
	NewLiveMachine func() (LiveMachine, error) `json:"-"`
	// Code identifies the code that the runs so far have used.
	Code func() Code `json:"-"`
	// Observe tells what the runs of this model have relied on so far.
	Observe func() Observation `json:"-"`
	// RunForReal runs the program once with the scheduler and the virtual clock off. Files and
	// sockets stay private. The outcome is Returned if the language's own runner would pass the
	// run, Failed or Deadlock with the message if not, and Limit if ctx ended first. Runs are
	// numbered from 0, so that each can have another hash seed or number of processors. An error
	// says why the program cannot be run for real, and the check goes on without.
	RunForReal func(ctx context.Context, number int) (Outcome, error) `json:"-"`
	// Debug runs a schedule under a debugger, and returns when the user has left that. It stops at the
	// user's breakpoints and at the failure. Files and sockets stay private, and no limit on time applies.
	Debug func(ctx context.Context, d Debugging) error `json:"-"`
}

// An Observation is what some runs have relied on.
type Observation struct {
	Notes []Note
	// Risks rank assumptions, of steps or of notes. One with a higher risk is shown first, and one with none last.
	Risks map[string]int
	// MayStall is set once any run has set a timer that is no guard. Without one a stall
	// changes nothing, so none is searched.
	MayStall bool
	// Uses says which parts of a [Variation] could have made a difference to some run.
	Uses Varied
	// Finalizes is set if some run has set a finalizer that a real collector may run earlier.
	Finalizes bool
	// SlowsLoops is set if time was made to pass during a busy loop, which a real machine runs much faster.
	SlowsLoops bool
}

// A Note qualifies the result of a search that found nothing wrong.
type Note struct {
	Kind NoteKind
	Text string
}

// NoteKind says what a note means for the verdict.
type NoteKind uint8

// The kinds of note. Those of one kind are shown in the order given, so the riskiest comes first.
const (
	Assumption NoteKind = iota // a proof rests on it; the text completes "assuming that ..."
	Caveat                     // it was not covered, so there is no proof
	CutCaveat                  // a Caveat if a limit has ended the search, and nothing otherwise
	Hint                       // it is worth knowing
	Advice                     // a way to make the search smaller, shown if a limit has ended it
	StepAdvice                 // if the limit was on steps, shown in place of all other advice
)

// Texts returns the texts of the notes of one kind.
func Texts(notes []Note, kind NoteKind) (texts []string) {
	for _, note := range notes {
		if note.Kind == kind {
			texts = append(texts, note.Text)
		}
	}
	return texts
}

// Notes returns a note of one kind for each text that is not empty.
func Notes(kind NoteKind, texts ...string) (notes []Note) {
	for _, text := range texts {
		if text != "" {
			notes = append(notes, Note{kind, text})
		}
	}
	return notes
}
