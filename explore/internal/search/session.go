// Package search runs a program's schedules: by seeds, breadth first over states, depth
// first over the tree of schedules, or one for each order of steps that conflict. It knows
// nothing of verdicts.
//
// A [Session] holds the limits of one command and what it has learned of the
// program. A [Space] is that program opened in one mode, and has the searches.
//
//   - [Sample] takes any program, and makes one run for each seed.
//   - [BFS] takes one that is mergeable and jumps. It keeps a hash of each state, and edges only if they are needed.
//   - [DPOR] takes a planner, makes one run for each order of conflicting steps, and keeps no states.
//   - [Merged] takes a planner, whose runs go on until they meet a known state, hashed from memory.
//   - [ReplayBFS] finds a planner's shortest schedule, by history, with one run for each transition.
//   - [DFS] takes any other program, and runs each schedule from the start.
//
// All but BFS can pause, and a [Portfolio] shares time among them. BFS may have to start over, so it
// runs to its end, and advances a sample between its levels.
//
// Workers take batches of seeds or states, and the first worker merges the batches in order. So the output
// is the same for any number of workers, and a limit on states cuts at the same place. In a BFS that worker
// reads little more than hashes, and each of the others keeps the snapshots of its own new states, as memory
// that passes between cores is slow. The live runs before a proof are planned from the graph alone, and then
// shared out in the same way.
package search

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/ravel/ravel/internal/child"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A Config says which program a session works on, and within which limits.
type Config struct {
	Program  model.Program
	Params   map[string]string
	Limits   Limits
	Progress func(states int, seeds uint64) // may be nil
}

// A Mode says how the program runs. See [model.Settings].
type Mode struct {
	FIFO, AnyTimers, Live, Check, Lines, Values bool

	MaxStall  time.Duration
	Variation model.Variation // its Points are those that the session has learned, unless the mode is Recorded
	Recorded  bool            // the mode is that of a schedule which is replayed
}

// A Session is all the work of one command on one program. Its phases run one
// after another, under the same limits.
type Session struct {
	config   Config
	guard    *guard
	timeout  time.Duration // 0 for none
	watching bool          // some space is open, and reports progress

	clocked    bool        // the program was seen to read the clock
	points     string      // the scheduling points that were learned
	details    string      // what the hash of a state was seen to need, beyond the usual
	reusable   model.Model // the first model that was opened, if it can be reopened
	unused     model.Model // a model that was opened in unusedMode to read the program's own options, and has not run yet
	unusedMode Mode
	openErr    error // why the program could not be opened for its own options

	states atomic.Int64
	seeds  atomic.Uint64
}

// Run does some work in a new session. Once the context ends or memory runs short,
// each search returns what it has found.
func Run(ctx context.Context, config Config, work func(*Session) error) error {
	ctx, children := child.Metered(ctx)
	s := &Session{config: config, guard: startGuard(ctx, config.Limits.MaxMemory, children)}
	if deadline, ok := ctx.Deadline(); ok {
		s.timeout = time.Until(deadline)
	}
	defer s.guard.close()
	defer func() {
		if s.reusable != nil {
			s.reusable.Close()
		}
	}()
	return work(s)
}

// StoppedBy returns the limit on time or memory, or the interrupt, that has stopped the session, if any.
func (s *Session) StoppedBy() table.Limit { return s.guard.reason() }

// Timeout returns the time that the session had at its start, or 0 if there is no limit.
func (s *Session) Timeout() time.Duration { return s.timeout }

// Context ends when a stopped session has used up its grace period.
func (s *Session) Context() context.Context { return s.guard.ctx }

// Points returns the scheduling points that were learned so far.
func (s *Session) Points() string { return s.points }

// OwnMode returns a mode with the order and timers that the program sets for itself, if any.
// If the program cannot be opened, [Session.With] says why.
func (s *Session) OwnMode(mode Mode) Mode {
	m, err := s.open(mode)
	if errors.Is(err, model.ErrClock) { // its set-up reads the clock
		s.clocked = true
		return mode
	}
	s.openErr = err
	if err != nil {
		return mode
	}
	s.unused, s.unusedMode = m, mode
	own := m.Info().Own
	s.clocked = own.Clocked
	mode.FIFO = own.Order == "fifo" || own.Order == "" && mode.FIFO
	mode.AnyTimers = own.Timers == "any" || own.Timers == "" && mode.AnyTimers
	return mode
}

// With opens the program in a mode and works on it. The work starts over whenever a run shows that
// states must count absolute time or other details, or that more places must be scheduling points.
func (s *Session) With(mode Mode, work func(*Space) error) error {
	for {
		if !mode.Recorded {
			mode.Variation.Points = s.points
		}
		err := s.withOnce(mode, work)
		learned, hasLearned := errors.AsType[model.NewPointsError](err)
		finer, isFiner := errors.AsType[model.NewDetailsError](err)
		switch {
		case isFiner && finer.Details != s.details:
			s.details = finer.Details
		case errors.Is(err, model.ErrClock) && !s.clocked:
			s.clocked = true
		case hasLearned && !mode.Recorded && learned.Points != mode.Variation.Points:
			s.points = learned.Points
		default:
			return err
		}
	}
}

// MustStartOver reports whether an error is one that has to reach [Session.With].
func MustStartOver(err error) bool {
	_, hasLearned := errors.AsType[model.NewPointsError](err)
	_, isFiner := errors.AsType[model.NewDetailsError](err)
	return hasLearned || isFiner || errors.Is(err, model.ErrClock)
}

func (s *Session) withOnce(mode Mode, work func(*Space) error) error {
	m, err := s.open(mode)
	if err != nil {
		return err
	}
	if s.reusable == nil {
		defer m.Close()
	} else if release := m.Info().Release; release != nil {
		defer release()
	}
	space, err := newSpace(s, mode, m)
	if err != nil {
		return err
	}
	outermost := !s.watching
	s.watching = true
	defer func() { s.watching = !outermost }()
	poll := func() error {
		if outermost && s.config.Progress != nil {
			s.config.Progress(int(s.states.Load()), s.seeds.Load())
		}
		err := m.Stuck()
		if err != nil {
			s.guard.stop(table.Interrupt) // for the workers that are not stuck
		}
		return err
	}
	return model.Watch(poll, func() error { return work(space) })
}

func (s *Session) open(mode Mode) (model.Model, error) {
	if s.openErr != nil {
		return nil, s.openErr
	}
	settings := model.Settings{
		Params: s.config.Params, FIFO: mode.FIFO, AnyTimers: mode.AnyTimers, Clocked: s.clocked,
		Check: mode.Check, Live: mode.Live, Lines: mode.Lines, Values: mode.Values,
		MaxStall: mode.MaxStall, Variation: mode.Variation, Learn: !mode.Recorded, Details: s.details,
		MaxStates: s.config.Limits.MaxStates, Context: s.guard.ctx,
	}
	if s.reusable != nil {
		return s.reusable.Info().Reopen(settings)
	}
	if m := s.unused; m != nil {
		s.unused = nil
		if mode == s.unusedMode && !s.clocked {
			return m, nil
		}
		m.Close()
	}
	m, err := s.config.Program.Open(settings)
	if err == nil && m.Info().Reopen != nil {
		s.reusable = m
	}
	return m, err
}
