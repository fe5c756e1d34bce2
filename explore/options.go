package explore

import (
	"github.com/ravel/ravel/internal/model"
)

// A Program is a sim.Program or an asyncio.Program.
type Program = model.Program

// Options say how to search. The zero value asks for an exhaustive search with
// the default parameters and limits. To limit time, use the context.
type Options struct {
	Params    map[string]string // the program's parameters, as on the command line
	FIFO      bool              // only the longest runnable task may go next
	AnyTimers bool              // durations are unknown, so any pending timer may fire

	Seeds         uint64 // sample this many schedules; 0 searches exhaustively
	FirstSeed     uint64
	Shard, Shards int  // run only this part of the seeds, counted from 0; Shards 0 means all
	PCT           bool // Check samples by task priorities, which finds rare orders sooner

	Workers   int    // default: one for each core
	MaxSteps  int    // of one run; default 10,000
	MaxStates int    // default 20 million
	MaxMemory uint64 // in bytes; default: most of what the machine or container has

	NoGraph  bool // the caller wants only figures, so a search may save the memory
	NoReduce bool // Check does without partial-order reduction
	Live     bool // run the program's code for every step, even if it is isolated

	// Progress is called about ten times a second, from one goroutine.
	Progress func(Progress)
}

// Progress says how far a search has come.
type Progress struct {
	States int
	Seeds  uint64 // run so far
}
