package model

import "time"

// A Choice is the choices of one step.
type Choice struct {
	// Actor tells the moves of a state apart, and is the same in every schedule.
	// For a task it is its place in the spawn tree: "1" is the root, and "1.2"
	// the root's second child.
	Actor string `json:"actor"`
	Picks []Pick `json:"picks,omitempty"`
}

// Chance returns the probability of the picks under random scheduling.
func (c Choice) Chance() float64 {
	chance := 1.0
	for _, p := range c.Picks {
		chance *= p.Chance()
	}
	return chance
}

// A Pick is one choice within a step: a value from 0 to Of-1.
type Pick struct {
	Value int64   `json:"value"`
	Of    int64   `json:"of"`
	Wide  bool    `json:"wide,omitempty"`  // a random draw with too many values to try them all
	Fault float64 `json:"fault,omitempty"` // if not 0, then Of is 2, and value 1 is a fault with this probability
}

// MaxChoices is the widest random draw that is still tried value by value.
const MaxChoices = 16

// Chance returns the probability of this value under random scheduling.
func (p Pick) Chance() float64 {
	switch {
	case p.Fault == 0:
		return 1 / float64(p.Of)
	case p.Value == 1:
		return p.Fault
	}
	return 1 - p.Fault
}

// A Step describes a transition to people. It depends only on the source state
// and the choices, so it never holds an absolute time that the state does not.
// Its strings are the user's, unescaped.
type Step struct {
	Choice
	Kind   ActorKind `json:"kind"`
	Name   string    `json:"name"`             // the actor as people see it: "fib1(3)"
	Text   string    `json:"text"`             // what it did: "awaits fib1(2)"
	Where  string    `json:"where,omitempty"`  // the "file:line" at which the step ended
	Tasks  []Task    `json:"tasks,omitempty"`  // each task that was born or changed, as it is afterwards
	Vars   []Var     `json:"vars,omitempty"`   // each variable that was made or changed, as it is afterwards
	Caveat string    `json:"caveat,omitempty"` // why a search that takes this step is not complete, with the line

	// Output is what the step has printed or logged, as [ShownOutput] returns it. It is set only
	// under Settings.Lines, and counts in no state's id and no step's key.
	Output string `json:"output,omitempty"`

	Messages []Message `json:"messages,omitempty"` // what it sent and received, in order

	// LeadsUp is set for reports, if the Text says only which call the task is about to make.
	LeadsUp bool `json:"-"`

	// Library is set if a report is to show the step as that library's, and not as its task's.
	// Such steps that are Routine share one row if they follow one another.
	Library string `json:"-"`
	Routine bool   `json:"-"`

	Stall *Stall `json:"stall,omitempty"` // set if the clock overtakes tasks in this step

	// Traceback is set on the step that ends a failed run, if the language has
	// tracebacks: the user's own lines, outermost first, ready to print.
	Traceback []string `json:"traceback,omitempty"`
	// Excuse is set on the step that ends a failed run, if a flag would allow that failure: the flag, ready to paste.
	Excuse string `json:"-"`
	// Apart names something in the next state that was not understood, such as "a
	// weakref.ReferenceType". That state is merged with no other.
	Apart string `json:"apart,omitempty"`
	// Assumes lists what a proof rests on if its search took this step. See [Assumption].
	Assumes []string `json:"assumes,omitempty"`
	// Hints are printed with a clean verdict if the search took this step, unless
	// it also took one that has them among its WithdrawnHints.
	Hints          []string `json:"hints,omitempty"`
	WithdrawnHints []string `json:"withdrawnHints,omitempty"`

	// Duty is set if fairness is owed to this choice of the actor, such as the delivery of one message.
	Duty string `json:"-"`
}

// ActorKind says what takes a step.
type ActorKind string

// The kinds of actor.
const (
	SetupActor ActorKind = "setup"
	TaskActor  ActorKind = "task"
	RuleActor  ActorKind = "rule" // also a plain callback of an event loop
	ClockActor ActorKind = "clock"
)

// A Task is one task's part of a state. Applying the Tasks of the steps along
// any path gives the tasks of the state that it leads to.
type Task struct {
	Place  string `json:"place"`
	Name   string `json:"name"`
	Status Status `json:"status"`
	Born   bool   `json:"born,omitempty"`   // in this step
	Daemon bool   `json:"daemon,omitempty"` // may stay blocked at the end
	Failed bool   `json:"failed,omitempty"` // done: a failure has ended it
	Detail string `json:"detail,omitempty"` // blocked: "awaits fib1(2)"; done: "returned 2"
	Where  string `json:"where,omitempty"`  // blocked: the "file:line" at which it waits

	Killed bool `json:"-"` // done: it was killed, as in a crash
	Idle   bool `json:"-"` // a report leaves out its wait: it is a library's own and waits for work, or it ends after the last step

	Library string `json:"-"` // set while the task is wholly in the code of that library

	Holders []string `json:"holders,omitempty"` // blocked on a lock: the places of the tasks that hold it
}

// Status is what a task can do.
type Status string

// The statuses. A task is listed as Done in one step of a run only.
const (
	Runnable Status = "runnable"
	Blocked  Status = "blocked"
	Done     Status = "done"
)

// A Var is a shared variable's part of a state.
type Var struct {
	Key   string `json:"key"` // tells variables apart, as names may repeat
	Name  string `json:"name"`
	Value string `json:"value"`

	// Told is set for reports, if the step's Text says that it gave the variable this value.
	Told bool `json:"-"`
}

// An Outcome is how a run ended.
type Outcome struct {
	Kind  OutcomeKind `json:"kind"`
	Value string      `json:"value"`

	// These go into a verdict, and are not saved with a graph.
	Cause  Cause         `json:"-"`
	Stall  time.Duration `json:"-"` // the length of the run's stall, or 0 if it had none
	Unseen bool          `json:"-"` // the language's own runner would only log the failure, and pass the test
}

// A test that has no result may return one of these values.
const (
	TestPassed  = "passed"
	TestSkipped = "skipped" // in only some schedules
)

// Cause says more exactly why a run has failed or deadlocked. A machine need not tell.
type Cause string

// The causes. A Deadlock that has one has a whole sentence for its value.
const (
	// Assertion is a test that failed by its own word, which includes one that gave up with
	// FailNow, whatever it then leaked. It is the only failure that a long stall excuses.
	Assertion Cause = "assertion"
	Panic     Cause = "panic" // Failed: also a fatal error, or an exception that nobody retrieves
	Race      Cause = "race"  // Failed
	Leak      Cause = "leak"  // Deadlock: the test has returned, and some task never will
	Stuck     Cause = "stuck" // Deadlock: the test never moves again, though other tasks go on
)

// OutcomeKind is the way in which a run ended.
type OutcomeKind string

// The kinds of outcome.
const (
	Returned OutcomeKind = "returned"
	Failed   OutcomeKind = "failed"
	Deadlock OutcomeKind = "deadlock"
	Limit    OutcomeKind = "limit"
)
