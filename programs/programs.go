// Package programs holds ravel's built-in programs. They use only the public API
// of package sim, so each is also an example of how to write one. A program with
// a bug has a parameter, fixed, that repairs it.
package programs

import "github.com/ravel/ravel/sim"

// All returns the built-in programs.
func All() []sim.Program {
	return []sim.Program{
		fibProgram("fib1", "Fibonacci that awaits each call before it makes the next", fib1),
		fibProgram("fib2", "Fibonacci that makes both calls, then awaits them", fib2),
		fibProgram("fib2-mixed", "fib2 at the root, with fib1 below it", fib2Mixed),
		twoPhase(),
		lostUpdate(),
		philosophers(),
		timeoutLeak(),
		readReentry(),
		sendAfterClose(),
		depositRetry(),
		quorum(),
		renameNoSync(),
		livelock(),
		peterson(),
		paxos(),
		raftElection(),
	}
}
