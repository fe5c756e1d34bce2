package search

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/planned"
	"github.com/ravel/ravel/internal/table"
)

// A Space is a program's states in one mode, with the machines that walk them.
type Space struct {
	Info    model.Info
	Mode    Mode
	Limits  Limits // the session's, unless a phase lowers them
	Budgets Budgets
	Judge   Judge // if set, searches look for violations
	// JudgeLoop, if set beside Judge, says what a planner breaks by a run that ends in a fair loop with no way out.
	JudgeLoop func(*Counterexample) (Violation, error)
	// Merge says which states of a planner are one, in a graph that is built from whole runs.
	Merge planned.Merge
	// Outlines lets a breadth-first search leave the words out of its graph's steps. See [Space.Word].
	Outlines bool
	// Midway, if set, is called once by a search that is getting long. An error ends the search.
	Midway func() error

	session  *Session
	model    model.Model
	machines machineSet
	runners  *machineSet // those that run whole schedules: the same, unless RunLive was called

	pctLengths runLengths  // zero until they are measured
	sampled    atomic.Bool // some seed has been run to its end
}

// A Violation is what broke. The zero value is none.
type Violation struct {
	Kind, Message string
	Cause         model.Cause
	Stall         time.Duration // the length of the run's stall
	Unseen        bool          // see [model.Outcome]
}

// IsLike reports whether two violations differ at most in the lengths of their stalls.
func (v Violation) IsLike(other Violation) bool {
	return v.Kind == other.Kind && v.Message == other.Message
}

// IsAssertion reports whether the failure is an assertion of the test, and not a crash or a hang.
func (v Violation) IsAssertion() bool { return v.Cause == model.Assertion }

// IsExcusedBy reports whether an assertion has failed after a longer stall than the given one.
func (v Violation) IsExcusedBy(longest time.Duration) bool {
	return v.IsAssertion() && v.Stall > longest
}

// Found reports whether anything broke.
func (v Violation) Found() bool { return v.Kind != "" }

// A Judge knows what breaks a program's properties.
type Judge interface {
	// State judges a state in which the given properties hold. Its outcome is zero unless runs end there.
	State(holds uint64, end *model.Outcome) Violation
	// Add returns what a run has seen of the properties after one more state: in the main, which have held.
	Add(held, holds uint64) uint64
	// Run judges a run that has ended, by what it has seen.
	Run(held uint64) Violation
}

func newSpace(s *Session, mode Mode, m model.Model) (*Space, error) {
	space := &Space{Info: m.Info(), Mode: mode, Limits: s.config.Limits, Budgets: DefaultBudgets(), session: s, model: m}
	space.Merge = planned.ByMemory
	if space.Info.Serial {
		space.Limits.Workers = 1
	}
	space.machines = machineSet{make([]model.Machine, space.Limits.Workers), m.NewMachine}
	space.runners = &space.machines
	_, err := space.machines.of(0)
	return space, err
}

// Session returns the session that the space belongs to.
func (s *Space) Session() *Session { return s.session }

// Title returns the program's name, with each parameter that is not at its default.
func (s *Space) Title() string { return model.Title(s.Info.Name, s.Info.Args) }

// VisitsStates reports whether an exhaustive search can visit each state once. If
// not, it must run every schedule from the start.
func (s *Space) VisitsStates() bool { return s.Info.Mergeable && s.Info.Jumps && !s.Mode.Live }

// ReachMidway calls Midway, unless that was done before.
func (s *Space) ReachMidway() error {
	midway := s.Midway
	if midway == nil {
		return nil
	}
	s.Midway = nil
	return midway()
}

// Observe returns what the runs so far have relied on, as far as the model can tell.
func (s *Space) Observe() model.Observation {
	if s.Info.Observe == nil {
		return model.Observation{}
	}
	return s.Info.Observe()
}

// HasSampled reports whether any seed was run before the session was stopped.
func (s *Space) HasSampled() bool { return s.sampled.Load() }

// Unrepeatable returns the error for a program that did two things on one schedule.
func Unrepeatable(program string) error {
	return fmt.Errorf("%s did something else on the same choices: look for state that outlives a run, "+
		"a loop over a map or a set, or real time or randomness", program)
}

func (s *Space) stopped() bool { return s.session.guard.stopped.Load() }

// A machineSet has a machine for each worker. All but the first are made when they are needed.
type machineSet struct {
	list []model.Machine
	make func() (model.Machine, error)
}

func (set *machineSet) of(worker int) (m model.Machine, err error) {
	if set.list[worker] == nil {
		set.list[worker], err = set.make()
	}
	return set.list[worker], err
}

// LiveMachine returns a machine that runs the program's code for every step, if the
// space's own machines repeat some steps from the memo. Otherwise it returns nil.
func (s *Space) LiveMachine() (model.LiveMachine, error) {
	if s.Info.NewLiveMachine != nil && s.VisitsStates() {
		return s.Info.NewLiveMachine()
	}
	return nil, nil
}

// RunLive makes all further whole runs use such machines.
func (s *Space) RunLive() (err error) {
	if s.Info.NewLiveMachine != nil && s.VisitsStates() {
		newMachine := func() (model.Machine, error) { return s.Info.NewLiveMachine() }
		s.runners = &machineSet{make([]model.Machine, s.Limits.Workers), newMachine}
		_, err = s.runners.of(0)
	}
	return err
}

func (s *Space) origin() table.Origin {
	return table.Origin{
		Name: s.Info.Name, Args: s.Info.Args, Isolated: s.Info.Mergeable, Exhaustive: true,
		FIFO: s.Mode.FIFO, AnyTimers: s.Mode.AnyTimers, Clocked: s.session.clocked, MaxSteps: s.Limits.MaxSteps,
		MaxStall: s.Mode.MaxStall, Variation: s.Mode.Variation,
	}
}

// start returns the set-up and the initial state.
func (s *Space) start() (model.Step, table.State, error) {
	m := s.machines.list[0]
	if err := m.Reset(); err != nil {
		if s.session.guard.expired.Load() {
			err = fmt.Errorf("%s was stopped before its first step: %w", s.Title(), err)
		}
		return model.Step{}, table.State{}, err
	}
	state := m.State()
	return m.Describe(), table.State{ID: state.ID, Moves: uint32(state.Moves), TimerWaiting: state.TimerWaiting}, nil
}
