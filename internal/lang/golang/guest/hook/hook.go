// Package hook lists what the edited standard library tells the scheduler. Every
// edited package imports it, so a change here rebuilds them all.
package hook

import "unsafe"

// Call tells the scheduler of an operation, and returns its answer. For a step it
// returns once the operation has its turn, and will not block. It returns 0 at once
// on a goroutine that belongs to the runtime or to the scheduler.
//
//go:linkname Call runtime.ravelCall
func Call(op Op, p, q unsafe.Pointer, n, m uint64) uint64

// Enter adds a call to the stack that the race detector keeps, and Leave takes it off.
//
//go:linkname Enter runtime.ravelEnter
func Enter(pc uint64)

// Leave undoes [Enter].
//
//go:linkname Leave runtime.ravelExit
func Leave()

// An Op is a kind of operation. Its comment says what the arguments of [Call] are.
type Op uint8

// The operations that are steps.
const (
	Start Op = iota // of a goroutine
	Exit            // n: the status

	Send       // p: the channel; q: the value; n: 1 if it blocks; the answer is as for Select
	Receive    // as Send
	Select     // p: the cases; n: sends<<32 | receives; m: 1 if it blocks; the answer is the case, or Default
	Close      // p: the channel
	Len        // p: the channel
	Cancel     // p: the context's Done channel; q: its parent's
	ContextErr // p: the context's Done channel

	Lock    // p: the Mutex
	Unlock  // p: the Mutex
	TryLock // p: the Mutex

	ReadLock     // p: the RWMutex's count of readers, as for the next six
	ReadUnlock   //
	TryReadLock  // the answer is Default if it is to fail
	WriteAsk     // from here on new readers wait
	WriteLock    //
	WriteUnlock  //
	TryWriteLock // as TryReadLock

	CondJoin  // p: the Cond's count of tickets that were notified, as for the next three
	CondWake  // n: the ticket
	Signal    //
	Broadcast //

	GroupAdd  // p: the WaitGroup's state; n: the delta
	GroupWait // p: the WaitGroup's state
	Once      // p: the Once's mutex; q: its flag

	Load           // p: the atomic variable, and the answer is the user's program counter; as for the next four
	Store          //
	Update         // Add, And, Or, or a swap on an atomic.Value
	Swap           // n: the new value; m: its width
	CompareAndSwap // n: the old value; m: its width
	MapRead        // p: the sync.Map
	MapWrite       // p: the sync.Map

	Yield      //
	Sleep      // n: the duration
	StopTimer  // p: the timer; the answer is 1 if it was pending
	ResetTimer // as StopTimer; n: the duration; m: the period
	Fire       // the start of a function given to time.AfterFunc

	Print     // p: the slice of bytes; n: 1 for the output of an example; m: the descriptor; the answer is 1
	ReadFile  // p: the open file or os.Root, if there is one; n: Uses, Moves or Closes; as for the next
	WriteFile // m: not 0 in a wait for a lock on a file; the answer is 1
	Log       // p: the lock of a logger that does not write to a file

	TestLog // p: the test, as for the next; logging after a test has ended is a panic
	TestEnd // p is nil at the end of what an example prints

	BubbleRun  // p: the function given to synctest
	BubbleWait //

	SharedRead      // p: an object of the standard library; n: 1 for a setting, which is seldom changed
	SharedWrite     // p: as for SharedRead; n: 1 for a seeded generator
	CountGoroutines // n: 1 if their stacks are wanted; the answer is their number
	Birth           // the goroutine is about to start another
	End             // the goroutine has left its function

	IO // p: an [IOCall]; n: its [IOKind]
)

// The operations that are part of a step.
const (
	Go        Op = iota + 64 // p: the new goroutine; q: its function
	Return                   // the goroutine ends
	Label                    // p: a name for the next goroutine that this one starts
	NewTimer                 // p: the timer; q: its channel or function; n: the duration; m: the period
	Now                      // the answer is in nanoseconds since 1970
	Draw                     // n: the number of values; the answer is 1 + the value, or 0 if they are too many
	Random                   // the answer is 64 bits; n: 1 if programs do not depend on them
	Seed                     // n: the seed of a generator; the answer is 1 if it is a reading of the clock
	Reseed                   // such a generator is used; the answer is what to change its seed by, or 0 for not yet
	Serial                   // the answer is a number that is the same in equivalent schedules
	MapOrder                 // n: the size of the map; m: 1 if its order is that of hashes; the answer is 1 + where a loop starts
	MapGrown                 // a loop has come to an entry that was added after it began; the answer is 1 if it is to end
	MapStore                 // n: the hash of a key that holds an address, and is being stored
	MapSort                  // p: n hashes of such keys, to be replaced by their indexes in the order of a loop; m: its start
	MapListed                // a loop has gone through such keys; the answer is 1 if it is to go on with those that were added
	Siblings                 // a context cancels several children; the answer is what to shuffle them by, or 0
	PoolGet                  // p: the pool; q: where to put the item; the answer is 1
	PoolPut                  // p: the pool; q: the item; the answer is 1
	Cores                    // n: the new number, or 0; m: 1 for the number that cannot be set; the answer is the old one
	Observe                  // the goroutine reads the figures of the heap
	Dirty                    // the process is no longer as it was at its start
	Finalizer                // p: the object; q: the call, or nil to drop one; n: not 0 for a cleanup; the answer is its number
	Collect                  // runtime.GC is called
	Fail                     // p: the message
	Panic                    // p: the message
	Unserved                 // a dial has failed, to an address at which the program has never listened
	Refuse                   // p: what the program does, such as "opens a socket"; n: 1 if no line is to blame
	Serve                    // p: the function to explore; q: for a test, a func(string) bool that excuses leaks
	Result                   // p: why the test was skipped
	Round                    // TestMain runs the tests
	Parallel                 // a top test calls Parallel
	Printed                  // p: where to put the string that the run has printed
	ReadWeak                 // a weak pointer is followed
)

// Default is the answer to a channel operation that is not to happen.
const Default = 1<<64 - 1

// MaxStarts is how many entries of a map, or items of a pool, a search tries as the first. The rest are sampled.
const MaxStarts = 8
