package explore

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A search is an opened program, with the limits that hold for all work on it.
type search struct {
	Options
	settings model.Settings
	model    model.Model
	info     model.Info
	judge    *judge // nil unless this is a check

	machines []model.Machine // by worker; all but the first are made when they are needed
	halt     atomic.Pointer[table.Limit]

	states atomic.Int64 // for Progress
	seeds  atomic.Uint64
}

// conduct opens a program and works on it. States count absolute time only if the
// program reads the clock, which shows as it runs; the work then starts over.
func conduct(ctx context.Context, p Program, o Options, settings model.Settings, work func(*search) error) error {
	settings.Params, settings.FIFO, settings.AnyTimers, settings.Live = o.Params, o.FIFO, o.AnyTimers, o.Live
	err := conductOnce(ctx, p, o, settings, work)
	if errors.Is(err, model.ErrClock) {
		settings.Clocked = true
		err = conductOnce(ctx, p, o, settings, work)
	}
	return err
}

func conductOnce(ctx context.Context, p Program, o Options, settings model.Settings, work func(*search) error) error {
	settings.Context = ctx
	m, err := p.Open(settings)
	if err != nil {
		return err
	}
	defer m.Close()
	s := &search{Options: o, settings: settings, model: m, info: m.Info()}
	if s.info.Serial {
		s.Workers = 1
	}
	s.machines = make([]model.Machine, s.Workers)
	if _, err := s.machine(0); err != nil {
		return err
	}
	if settings.Check {
		s.judge = newJudge(s.info.Properties)
	}

	var guards sync.WaitGroup
	finished := make(chan struct{})
	defer guards.Wait()
	defer close(finished)
	s.heed(ctx)
	guards.Go(func() { s.guard(ctx, finished) })
	return model.Watch(s.poll, func() error { return work(s) })
}

func (s *search) poll() error {
	if s.Progress != nil {
		s.Progress(Progress{States: int(s.states.Load()), Seeds: s.seeds.Load()})
	}
	err := s.model.Stuck()
	if err != nil {
		s.stop(table.Interrupt) // for the workers that are not stuck
	}
	return err
}

// stop asks all work to end. The first reason stands.
func (s *search) stop(why table.Limit) { s.halt.CompareAndSwap(nil, &why) }

func (s *search) stopped() bool { return s.halt.Load() != nil }

// stoppedBy returns why the search was stopped from outside, if it was.
func (s *search) stoppedBy() table.Limit {
	if why := s.halt.Load(); why != nil {
		return *why
	}
	return ""
}

func (s *search) machine(worker int) (m model.Machine, err error) {
	if s.machines[worker] == nil {
		s.machines[worker], err = s.model.NewMachine()
	}
	return s.machines[worker], err
}

// merges reports whether a search may take equal states to have equal futures.
func (s *search) merges() bool { return s.info.Isolated && !s.Live }

func (s *search) title() string { return model.Title(s.info.Name, s.info.Args) }

func (s *search) origin() table.Origin {
	return table.Origin{
		Name: s.info.Name, Args: s.info.Args, Isolated: s.info.Isolated,
		FIFO: s.FIFO, AnyTimers: s.AnyTimers, Clocked: s.settings.Clocked, MaxSteps: s.MaxSteps,
	}
}

// start returns the set-up and the initial state.
func (s *search) start() (model.Step, table.State, error) {
	m := s.machines[0]
	if err := m.Reset(); err != nil {
		return model.Step{}, table.State{}, err
	}
	return m.Describe(), stateOf(m.State()), nil
}

func stateOf(s *model.State) table.State {
	return table.State{ID: s.ID, Moves: uint32(s.Moves), Held: s.Held}
}
