// Package sim is a deterministic simulator for concurrent programs.
//
// A program is a set-up function that makes tasks. Only one task runs at a time,
// from where it stopped to its next scheduling point: [Async], [Future.Await],
// [Task.Yield], [Task.Sleep], [Task.Suspend], a call on a lock or channel, or its
// return. That is one step. Which task takes the next step is a choice, and so is
// every value from [Scheduler.Choose]. A run depends on nothing but those choices.
//
// There are two ways to run one. [New] returns a [Scheduler] that makes the choices from a
// seed, for use on its own. A [Program] is for package explore, which tries many
// schedules or all of them.
//
// # Sharing state
//
// Tasks share state through a [Var] or an object built on Vars. Values are copied
// on their way into and out of Vars, channels and results, so they may hold
// pointers, slices, maps and the simulator's own handles, but no functions, Go
// channels or cycles. Errors are not copied, and must not be changed. Declare
// those that are compared by identity at package level.
//
// Tasks may also share plain Go variables, unless the program declares itself
// [Program.Isolated]. They must never use real goroutines, time or randomness.
//
// # Objects
//
// [Chan], [Select], [Mutex], [RWMutex], [Semaphore], [WaitGroup] and [Cond] behave as
// Go's do. [Promise], [Group] and [Timeout] add settable futures and structured
// cancellation. Packages network, disk and node add the faults of real machines.
// Each object is a small handle, made by its New function, that can be copied,
// stored in Vars and sent on channels.
//
// A call on an object ends the step first, and takes effect when the task is next
// picked, so others can run between a check and the call. A call that never blocks
// takes a [Scope]. In the set-up, a rule or an action, which pass the scheduler, it
// takes effect at once. So it does within [Abstract], if it is given the scheduler.
//
// A cancellation interrupts a call that could block, and that call then has had
// no effect. It never interrupts one that releases others, such as Unlock or Close.
//
// # Building your own objects
//
// [Task.Suspend] and [Scheduler.MakeRunnable] block and wake a task, and Vars hold
// the object's state. A Var with an empty name stays out of traces. [Task.Before]
// ends the step ahead of a call, [Scheduler.Note] says what the call did, and [Abstract]
// keeps what it read out of the caller's history. A [Hazard] is a fault with a budget.
package sim
