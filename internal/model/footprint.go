package model

// A Footprinter is a machine whose state is made of slots, one for each task and variable,
// and that can say which of them a step has used. Slots have the same numbers on all machines
// of one model. A step's effect depends only on what its footprint reads, and on its picks.
//
// So two steps of different actors commute unless one Writes or Wakes a slot that the
// other reads or writes, one Finishes a task whose end the other reads, one fails, or both use the
// clock. A write changes the answer to ReadsDone only if the step also Finishes that
// task, and the answer to ReadsExists only if it also read that the slot was empty.
// The run queue of fifo order is not covered.
type Footprinter interface {
	// Footprint appends the accesses of the last step, or within Transitions.Look those of the
	// newest transition. Reads and picks come first, in the order in which they were made.
	// A task starts by reading its own slot, and a rule with the reads of its guard.
	Footprint(dst []Access) []Access
	// GuardFootprint appends what the guard of a rule reads in the state before the
	// last step, or in a state that was just loaded. Rules are numbered as they were declared.
	GuardFootprint(dst []Access, rule int) []Access
	// Rules returns how many rules the program has.
	Rules() int
}

// An Access is one entry of a footprint.
type Access struct {
	Kind AccessKind
	Slot int32
	// Value is the word that Writes leaves in the slot, or the value that Picks chose.
	Value uint32
}

// AccessKind says how a step uses a slot.
type AccessKind uint8

// The kinds of access.
const (
	ReadsValue  AccessKind = iota // the step depends on all of the slot
	ReadsDone                     // only on whether its task is done
	ReadsExists                   // only on whether it is filled
	Picks                         // the step makes a choice; there is no slot
	Writes
	Finishes  // the slot's task ends, which wakes whichever tasks are blocked on it
	Wakes     // the slot changes only because the step finishes a task that it awaits
	UsesClock // the step reads the time, or sets, stops or fires a timer; there is no slot
)

// FailureSlot is filled by the step that fails a run. No step follows that one.
const FailureSlot = 0

// A SlotMachine can take one actor's steps from any reachable state of a program that has
// no timers, given as the words of its slots. The word of an empty slot is 0.
type SlotMachine interface {
	Footprinter
	// Outline is Describe without Text, Vars, and the results in the Detail of tasks, which are costly to put into words.
	Outline() Step
	// Unsupported returns an error once any machine has seen the program do what Try cannot.
	Unsupported() error
	// InitialWords returns the words of the filled slots of the initial state.
	InitialWords() ([]uint32, error)
	// Content says what a word stands for.
	Content(word uint32) Content
	// Try takes a step from a state, once for each combination of picks, and calls look after each.
	// It reports false if the mover is a rule whose guard does not hold. The words are in the order of their slots.
	Try(words []uint32, by Mover, look func()) (enabled bool, err error)
	// Property starts to evaluate one of Info.Properties, and Result the value of a run that has returned.
	Property(i int) (Query, error)
	Result() (Query, error)
	// Answer gives a query the word of the slot that it reads.
	Answer(q Query, word uint32) (Query, error)
	// Holders returns the slots of the tasks that hold a lock, given the words of a waiter and of the lock.
	Holders(waiter, lock uint32) []int32
}

// A Mover is a task or a rule.
type Mover struct {
	IsRule bool
	Index  int32 // the task's slot, or the rule's number
}

// A Content is what one slot holds.
type Content struct {
	Slot int32
	ID   uint64 // words with equal IDs stand for the same content

	Runnable, Blocked, Done, Daemon bool

	Awaits  []int32 // if it is blocked: the tasks whose end wakes it
	Woken   uint32  // and its word after that
	Lock    int32   // and the slot of the lock that it waits for, or 0
	Failure string  // the message, in the FailureSlot
}

// A Query is a point in the evaluation of a function of the state.
type Query struct {
	ID   uint32 // queries with equal IDs go on alike
	Slot int32  // that it reads next, unless it is done

	Done bool
	True bool   // the value of a property
	Text string // the value of the result function
}
