package driver

import (
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/secret"
)

// protocolVersion is that of the messages in this file. The package comment shows an exchange.
const protocolVersion = 1

// A request has Open, or Answer, or one or both of Start and Step, which are served in that order.
type request struct {
	Open   *opening  `json:"open,omitempty"`
	Start  *starting `json:"start,omitempty"`
	Step   *choice   `json:"step,omitempty"`
	Answer *int64    `json:"answer,omitempty"` // to the question in the last reply, from 0 to its Of-1

	// Beside Step, these invite the driver to run ahead, which saves replays and round trips. It may ignore them.

	// Ahead is how many more moves it may make that no driver has made. It announces each by Next.
	Ahead int `json:"ahead,omitempty"`
	// Reduce tells it to consider no other move in a state that has an Ample one.
	Reduce bool `json:"reduce,omitempty"`
	// Reuse tells it to send Regions and Needs, and to make no move unasked that ravel can reuse.
	Reuse bool `json:"reuse,omitempty"`
	// Made lists the moves that are made already, beyond those sent before and the driver's own.
	// Each is its state's id xor its index in Moves.
	Made []uint64 `json:"made,omitempty"`
}

// An opening is the first request. In place of a start, it may come again to open another test of the same file.
type opening struct {
	Version  int     `json:"version"`  // of this protocol; a driver refuses another
	Path     string  `json:"path"`     // as the user typed it
	Entry    string  `json:"entry"`    // the function to start at, if the user named one
	Patience float64 `json:"patience"` // the seconds that a step may take
	Options  any     `json:"options"`  // what only this language has
	Real     bool    `json:"real"`     // this process is for real runs, and its reply is empty

	// Secrets are the variables of the environment to mask, before a text is cut short.
	Secrets []secret.Secret `json:"secrets"`
	Debug   *debugging      `json:"debug,omitempty"`
}

// A process that is opened for debugging has ravel's standard input and output as its descriptors 3 and 4.
// It gets one start, and runs that schedule under a debugger. Each reply with Say is a line for the user.
// Any other reply, or exit status 0, means that they have left.
type debugging struct {
	Address string `json:"address"` // to listen on for an editor, or "" for the terminal
}

// A mode holds the settings that may change between the runs of one process.
type mode struct {
	FIFO      bool `json:"fifo"`      // --order fifo
	AnyTimers bool `json:"anyTimers"` // --timers any
	Clocked   bool `json:"clocked"`   // absolute time counts in every id, and the program may read the clock
	Lines     bool `json:"lines"`     // steps will be shown to people, so they may have more detail, but the same ids
	Check     bool `json:"check"`     // ids and outcomes may leave out what cannot change a verdict, such as output
	Learn     bool `json:"learn"`     // the driver may reply with new Points

	MaxStall  time.Duration   `json:"maxStall"`  // the longest stall to offer, or 0 for none
	Variation model.Variation `json:"variation"` // a part that is 0 stands for the value that a search fixes
}

// A starting abandons any run, begins a new one, and repeats a schedule. The reply is the
// state at its end, with a Step only if the schedule is empty.
type starting struct {
	// Mode is sent with the first run, and whenever it changes. The driver then forgets which moves were made.
	Mode    *mode             `json:"mode,omitempty"`
	Args    map[string]string `json:"args"`              // the parameters that are not at their defaults
	Actors  []string          `json:"actors"`            // who takes each step
	Picks   []int64           `json:"picks"`             // the answers to all questions of those steps, in order
	Trusted bool              `json:"trusted,omitempty"` // no reply is wanted, as a Step comes in the same request
	// Real asks for a real run. It is what another process has sent as Real when it opened the
	// program. The reply has only the Outcome and MustRestart.
	Real json.RawMessage `json:"real,omitempty"`
}

// A choice asks for one step. The driver asks each question that Picks leaves open, and then sends the next state.
type choice struct {
	Actor string  `json:"actor"`           // for a task, its place in the spawn tree
	Picks []int64 `json:"picks,omitempty"` // the answers to the step's first questions
}

// A reply is an error, an opened file, a question or a state.
type reply struct {
	// Each of these three can come in place of any other reply, and the driver then exits.

	Error    string `json:"error"`    // the program cannot be explored; the user sees this text
	Clock    bool   `json:"clock"`    // it read the clock without Clocked, so ravel searches again with that
	Diverged bool   `json:"diverged"` // the schedule cannot be repeated, as the program is not deterministic

	// Points comes in place of a state, if the run has shown that more places must be scheduling points.
	// It names the old ones too, and only the driver reads it. The driver then waits for a start,
	// and ravel searches again with those points.
	Points string `json:"points"`

	// These answer an opening.

	Params []parameter `json:"params"`
	model.Capabilities
	Assumes      []string         `json:"assumes"`      // what a proof rests on, the riskiest first
	Own          model.OwnOptions `json:"own"`          // what a test sets for itself
	Unrepeatable string           `json:"unrepeatable"` // what may make two runs of one schedule differ
	Skipped      string           `json:"skipped"`      // why a test has nothing to explore; no start follows
	Tests        []ListedTest     `json:"tests"`        // if the options ask for a list
	Runtime      string           `json:"runtime"`      // comes with Tests, and differs whenever the interpreter does
	Real         json.RawMessage  `json:"real"`         // describes the program for real runs, if the driver can make them

	// MustRestart says that a real run has left threads behind, so that the process cannot make another.
	MustRestart bool `json:"spent"`

	Ask *model.Pick `json:"ask"` // a question, of which only Of and Wide are sent
	Say string      `json:"say"` // see [debugging]

	// The rest is a state.

	ID uint64 `json:"id"`
	// Partial says that the id leaves something out, so ravel joins it with the step's choices and the state before.
	Partial bool `json:"partial"`
	// Moves are the actors that may go next. There are none at an end.
	Moves []string `json:"moves"`
	// Edit takes the place of Moves if there are many. The id must then be partial.
	Edit *moveEdit `json:"edit"`
	// TimerWaiting says that the clock waits for the runnable tasks. On a cycle ravel may move [heldActor] all the same.
	TimerWaiting bool `json:"held"`
	// Outcome is sent at an end.
	Outcome outcome `json:"outcome"`
	// MayStall says that this run has set a timer that a stall could overtake.
	MayStall bool `json:"mayStall"`
	// Uses is the sum of the parts of the variation that matter to this run: seed 1, processors 2, phase 4, date 8.
	Uses model.Varied `json:"uses"`
	// Code has a hash of each of the user's files that the driver has loaded since its last state.
	Code model.Code `json:"code"`
	// Ample is the index of a move that is independent of all that other moves can lead to, and that
	// lies on no cycle of such moves.
	Ample *int `json:"ample"`
	// Candidates are the indices of the moves that begin inside a trusted library.
	Candidates []int `json:"candidates"`
	// Quiet names that library, if the step that led here never left it. A check then needs no other
	// move of the state before.
	Quiet string `json:"quiet"`
	// Regions divides the state. Its hashes add up to the id, modulo 2⁶⁴. A task's region is named by
	// its place, and the one named "" is shared.
	Regions map[string]uint64 `json:"regions"`
	// Needs has the hashes, from before the step and 0 for none, of all regions that the step could read or
	// has changed. Wherever those recur, ravel makes the step itself, with the same words and the same changes
	// to those regions, the moves and the candidates. It does so only between states that have two moves or
	// more, and never for a step with picks.
	Needs map[string]uint64 `json:"needs"`
	// Next is the index of the move that the driver now makes unasked. Its questions and its state follow.
	Next *int `json:"next"`
	// Elapsed is the milliseconds of virtual time that the step took.
	Elapsed int64 `json:"elapsed"`
	// Step is the [sentStep] that led here. It is decoded once for all transitions that share it.
	Step json.RawMessage `json:"step"`
	// Output is what the step printed or logged, under Lines: at most the first and the last 8,192 characters, joined.
	Output string `json:"output"`
}

// A sentStep is a [model.Step] with what only a driver sends. A callback has the kind "rule".
type sentStep struct {
	model.Step
	LeadsUp bool  `json:"leadsUp"` // the text says only which call comes next, so a report may leave the step out
	Risks   []int `json:"risks"`   // a number for each of its Assumes; the highest is shown first
}

// An outcome is a [model.Outcome] of which every field is sent.
type outcome struct {
	Kind   model.OutcomeKind `json:"kind"` // "returned", "failed" or "deadlock"
	Value  string            `json:"value"`
	Cause  model.Cause       `json:"cause"`  // "assertion" or "panic"
	Stall  time.Duration     `json:"stall"`  // the length of the run's stall
	Unseen bool              `json:"unseen"` // the language's own runner would only log the failure
}

type parameter struct {
	Name    string `json:"name"`
	Type    string `json:"type"` // "bool", "int", "float" or "str"
	Default string `json:"default"`
}

func (p parameter) value() (any, error) {
	switch p.Type {
	case "bool":
		return strconv.ParseBool(p.Default)
	case "int":
		return strconv.Atoi(p.Default)
	case "float":
		return strconv.ParseFloat(p.Default, 64)
	}
	return p.Default, nil
}

// heldActor makes the move that a state with a held timer has on a cycle.
const heldActor = "clock"

// errDiverged says that the same choices have not led to the same state.
var errDiverged = errors.New("diverged")

// mask takes out any secret that the driver has missed. The step is masked as it is decoded.
func (r *reply) mask() {
	r.Error, r.Skipped, r.Outcome.Value = secret.Mask(r.Error), secret.Mask(r.Skipped), secret.Mask(r.Outcome.Value)
	for i, test := range r.Tests {
		r.Tests[i].Error, r.Tests[i].Skipped = secret.Mask(test.Error), secret.Mask(test.Skipped)
	}
}

func (r *reply) err() error {
	switch {
	case r.Clock:
		return model.ErrClock
	case r.Points != "":
		return model.NewPointsError{Points: r.Points}
	case r.Diverged:
		return errDiverged
	case r.Error != "":
		return errors.New(r.Error)
	}
	return nil
}
