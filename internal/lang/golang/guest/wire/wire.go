// Package wire is what ravel and a hooked program say to each other. Both are built
// from this source and run on one machine, so lists are sent as they are in memory.
//
// The program reads messages from descriptor 3 and writes them to descriptor 4. It
// reads one [Setup], and then answers each [Request] with a [Run] for each seed.
package wire

import (
	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/planned"
)

// The descriptors.
const (
	RequestFile = 3
	AnswerFile  = 4
)

// Setup is what holds for all the runs of a process.
type Setup struct {
	Rules
	Module   []byte   // the folder of the user's module
	Standard []byte   // the folder of the standard library
	Regions  []Region // of package variables, in order

	Folder    []byte // the only one in which the process may write
	RealStart int64  // when ravel started, in nanoseconds since 1970

	Failure []byte // under a debugger, what to tell it at the failure
}

// Rules say how a program runs.
type Rules struct {
	Test      bool // it is a test, and not a main package
	FIFO      bool
	AnyTimers bool
	MaxStall  int64 // in nanoseconds; 0 if runs do not stall
	Start     int64 // what the clock shows at first, in nanoseconds since 1970

	Seed       uint64 // if not 0, the runs vary what Go leaves to chance
	Points     Points
	Processors int // what GOMAXPROCS and NumCPU return

	Included Libraries // those that are not trusted

	KeepsOutput bool // runs fill in Effect.Written
	Debugger    int  // if not 0, a child of this process is to attach before the program starts
	Inspected   bool // see [Pause]
}

// A Region is a part of the program's data, as an offset from the symbol runtime.noptrdata.
type Region struct {
	From, To int64
	Named    bool // it is a variable outside the standard library; otherwise it has no symbol
}

// A Request asks for the run of a plan, and of the seeds that are ahead of it. The
// answers end after the first run that has not returned.
type Request struct {
	planned.Plan
	// The plan's Known is sent as the number of states that the process is to keep from earlier requests,
	// and those that follow them.
	StopsAtKnown bool
	KeptStates   int
	NewStates    []uint64
}

// A Run is a schedule, with what is needed to put it into words.
type Run struct {
	planned.Run
	Ending
	Calls     []Call   // one for each of Waits
	Effects   []Effect // one for each of Steps
	Tasks     []Task
	Notes     []Note
	Held      []int32 // tasks; see Effect
	Traceback []int32 // sites, innermost first
	Stacks    []int32 // the same, for Task.Stack
	Sites     []Site  // those that this process has not sent before; they are numbered from 0
	Text      []byte  // what the spans of text point into
}

// Ending says how a run ended.
type Ending struct {
	Message     planned.Span
	Output      planned.Span // what a main package printed before its main function started
	Stall       int64        // the length of the run's stall, or 0
	Work        int32        // steps taken, with those that are not listed
	Line        int32        // at which the first task is stalled
	Status      int32        // of a main package
	Rounds      int32        // how often TestMain had run the tests, if the run is Booting
	Hashed      int32        // about how many words were read to hash its states
	Folded      int32        // operations that were part of a stretch, and no steps
	Trusted     Libraries    // those whose code has run
	End         End
	Needs       Points // for a search of this program to be complete
	InBubble    bool   // the deadlock is one for which synctest panics
	Exited      bool   // by os.Exit, or by returning from main
	MustRestart bool   // the process cannot make another run, and has exited
	Booting     bool   // it ended before the tests or the main function began
	Parallel    bool   // go test runs the test together with others
}

// End is the way in which a run ended.
type End uint8

// The ends.
const (
	Returned End = iota
	Failed       // by the test's own word
	Panicked
	Raced    // the race detector has written its report to standard error
	Deadlock // nothing can move
	Stalled  // others went on for as long as was tried, and the first task never moved
	Leaked   // nothing can move after the test has returned
	Lingered // goroutines went on for as long as was tried after the test had returned
	Cut      // by the limit on steps
	Asleep   // every option is asleep
	Refused
)

// IsFailure reports whether a run that ends so has broken something.
func (e End) IsFailure() bool { return Failed <= e && e <= Lingered }

// Limits on how long a program gets to come to an end.
const (
	// Grace is how much virtual time goroutines have after their test has returned, in nanoseconds.
	Grace = 10 * 60 * 1e9
	// Guard is model.Guard, in nanoseconds.
	Guard = 1e9
	// StallRounds is how often a stall that is searched goes on to a deadline from one place in the program.
	StallRounds = 4
	// BusyPolls is for how many polls a goroutine may keep the clock from moving.
	BusyPolls = 200
	// BusySteps is for how many steps of any kind it may.
	BusySteps = 1500
	// MaxReadings is how often a goroutine may read the clock before time has to pass.
	MaxReadings = 1000
	// ExactTicks is how often a very fast ticker ticks before it starts to drop ticks.
	ExactTicks = 100
	// Lookahead is the most steps that are taken to see whether a run is stuck.
	Lookahead = 100_000
	// LongRun is the number of steps from which a run that was cut is put down to a loop.
	LongRun = 100
	// Cores is the number of processors in a search, which is the same on any machine.
	Cores = 2
)

// A Call is the operation that a task waits to do.
type Call struct {
	Amount int64 // a duration, delta or exit status
	Site   int32
	Object int32
	Size   int32 // of a read or a write, in bytes
	Sends  int32 // of a select: the cases before this number are sends
	Cases  int32
	Nil    uint32 // has a bit for each of the first cases whose channel is nil
	Op     hook.Op
	Spins  bool // the task has come back to it with nothing changed

	Library    Library // that makes the call, if one does
	Trusted    bool    // a step that starts with it is a stretch of operations in trusted libraries
	Enters     bool    // the user's code has just called that library, or returned to it
	Handler    int32   // the site of the last function of the user's that a library has called in this task, or 0
	InUserCode bool    // the stack has a frame of the user's
}

// An Effect is what a step did that its call does not tell.
type Effect struct {
	Stall  int64        // for a move of a stall, its length so far
	Held   planned.Span // and the tasks that it holds up
	Output planned.Span // of a step that prints, which is part of the state
	NoOp   bool         // it failed to lock or swap, or found its work done already

	TakesOlder bool // it received a value that was in the channel before the run began

	Written planned.Span // all that it printed or logged: at most the first and the last KeptOutput bytes
}

// KeptOutput is model.MaxStepOutput.
const KeptOutput = 8 << 10

// OutputLeftOut is the start of Effect.Written if the run has no room left for it.
const OutputLeftOut = -1

// A Task is a goroutine.
type Task struct {
	Parent, Child int32 // it is that task's nth child, or the nth of the first tasks
	Born, Ended   int32 // steps; Ended is 0 while it lives
	Function      int32 // the site of the function that it runs
	Site          int32 // where it was started
	Label         planned.Span
	Stack         planned.Span // where it is, if it took many of the steps of a long run that was cut
	Daemon        bool
	EndsLater     bool    // it ended in the steps that were taken to see whether the run is stuck
	Library       Library // that started it, if one did
	Handler       bool    // its Function is the last of the user's that the library has called
}

// A Site is a place in the program.
type Site struct {
	User   Frame        // the innermost call in the user's module, or else outside the standard library
	Direct bool         // that call is the operation itself
	Callee planned.Span // the function that it calls
}

// A Frame is a line of a function.
type Frame struct {
	Function, File planned.Span
	Line           int32
}

// A Note is something that a verdict must mention.
type Note struct {
	Site int32
	Step int32
	Kind NoteKind
}

// NoteKind says what a note is of.
type NoteKind uint8

// The kinds of note.
const (
	Spun NoteKind = iota
	RangedOverMap
	DrewWide
	ReadClock
	ReadCores
	UsedPool
	SetFinalizer
	KeptClockWaiting
	StartedEarly
	SetGuard
	SetDeadline // one that a stall can pass
	StallRepeated
	FailedInStall // the step's pick says whether the run goes on
	DroppedTicks
	WaitedOnClock
	RacedToClock
	ReadDate // the standard library has read the clock, as it does to check a certificate
	StartedOwnEarly
	CancelledSiblings
	SeededHash
	SharedGenerator
	DialledNobody
	RanFinalizers

	// These say how a step differs from the usual.
	StartedElsewhere
	FollowedHashes
	ShuffledMap
	SkippedNewEntry
	FoundPoolEmpty
	GotOtherItem

	NoteKinds
)
