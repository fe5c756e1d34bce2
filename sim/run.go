package sim

import (
	"io"
	"math"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/sim/internal/kernel"
)

// New returns an empty scheduler whose choices follow from a seed. Spawn tasks,
// call [Scheduler.RunUntilQuiescent], and Close it at the end.
func New(seed uint64) *Scheduler {
	standalone := kernel.NewStandalone(seed, kernel.StepTimeout)
	return &Scheduler{standalone.Engine, standalone}
}

// NoLimit is a limit on steps or time that is never reached.
const NoLimit = math.MaxInt64

// A Reason is why a scheduler stopped.
type Reason string

// The reasons to stop.
const (
	Quiescent Reason = "quiescent"  // nothing is left to happen
	Failed    Reason = "failed"     // a task, rule or action failed or panicked
	StepLimit Reason = "step limit" // it has taken maxSteps steps
	TimeLimit Reason = "time limit" // the next timer lies past timeLimit
)

// A Report says why a scheduler stopped, and where.
type Report struct {
	Reason  Reason
	Steps   int           // taken by this call
	Now     int64         // the virtual time
	Value   string        // Quiescent: the run's result. Failed: the message
	Blocked []BlockedTask // in the order of the spawn tree
	Digest  string        // equal for two runs that took the same steps through the same states
}

// A BlockedTask is a task that waits.
type BlockedTask struct {
	Name   string
	Waits  string // "awaits fib(2)"
	Daemon bool
}

// RunUntilQuiescent takes steps until nothing is left to happen, the run fails, or
// it meets a limit. It can be called again to go on, also after more tasks were spawned.
//
// An error means that the program misused the simulator, that the trace could not
// be written, or that a task ran for 10 seconds without a scheduling point.
// Nothing else depends on wall time.
func (s *Scheduler) RunUntilQuiescent(maxSteps, timeLimit int64) (Report, error) {
	standalone := s.requireStandalone("RunUntilQuiescent")
	stop, err := standalone.Run(maxSteps, timeLimit)
	if err != nil {
		return Report{}, err
	}
	r := Report{Reason: Quiescent, Steps: stop.Steps, Now: stop.Now, Value: stop.Outcome.Value, Digest: standalone.Digest.String()}
	switch {
	case stop.Outcome.Kind == model.Failed:
		r.Reason = Failed
	case stop.AtTime:
		r.Reason = TimeLimit
	case stop.Outcome.Kind == model.Limit:
		r.Reason = StepLimit
	}
	for _, task := range stop.Blocked {
		r.Blocked = append(r.Blocked, BlockedTask{task.Name, task.Detail, task.Daemon})
	}
	if standalone.Trace != nil {
		err = standalone.Trace.Stop(stop.Outcome, r.Digest)
	}
	return r, err
}

// Trace writes every later step to w, in the JSON Lines form of "ravel run".
func (s *Scheduler) Trace(w io.Writer) {
	standalone := s.requireStandalone("Trace")
	standalone.Trace = model.NewTraceWriter(w, "", standalone.Seed)
}

// Close unwinds the tasks that have not finished, so that no goroutine is left.
// Their deferred calls run, each up to its first call on the simulator.
func (s *Scheduler) Close() { s.requireStandalone("Close").Close() }

func (s *Scheduler) requireStandalone(call string) *kernel.Standalone {
	if s.standalone == nil {
		s.engine.Misuse("calls " + call + ", which is only for a scheduler from New")
	}
	return s.standalone
}
