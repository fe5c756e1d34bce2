// Package host lets searches run a built Go program: it implements [model.Model]
// and [model.Planner] on top of the program's processes.
package host

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ravel/ravel/internal/child"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/lang/golang/host/process"
	"github.com/ravel/ravel/internal/lang/golang/narrate"
	"github.com/ravel/ravel/internal/model"
)

// A Model is a program that was opened under some settings.
type Model struct {
	*shared
	config process.Config
	learns bool // see [model.Settings.Learn]
	// fresh is set if each run gets a new process: to confirm a failure, or since a
	// process that was used again has not behaved as a new one.
	fresh    atomic.Bool
	stallsAt atomic.Int32 // the line at which the test is known to get stuck; see Plan.StallsAt in package planned

	inspector *inspector // nil unless steps are to have the values of variables

	// These are guarded by the mutex.
	trusted   wire.Libraries          // the trusted libraries that have run
	compared  bool                    // a process's first run has been compared with a repetition of it
	confirmed map[model.Outcome]bool  // failures that were seen in a new process
	notes     [wire.NoteKinds]*string // for each kind of note, the earliest line that has caused it
	busy      *string                 // the line at which a run that was cut took most of its last steps
	loops     map[string]narrate.Loop // the loops that kept runs going to their limit, by file and line
	failure   *string                 // the message with which the first run of a process has failed
}

// shared is what the models of one program have in common.
type shared struct {
	ctx     context.Context
	cancel  context.CancelFunc
	info    model.Info
	program narrate.Program
	sources narrate.Sources
	folder  *child.Folder

	servesItself atomic.Bool // see refuseOutsideServer

	mutex     sync.Mutex
	processes child.Set[owned]
}

// owned is a process, and the model that has started it.
type owned struct {
	*process.Process
	owner *Model
}

// Open returns a model. It starts no process yet.
func Open(info model.Info, config process.Config, settings model.Settings) (model.Model, error) {
	folder, err := child.NewFolder()
	if err != nil {
		return nil, err
	}
	config.Scratch, config.RealStart = folder.Path, time.Now().UnixNano()
	s := &shared{info: info, folder: folder}
	s.ctx, s.cancel = context.WithCancel(settings.Context)
	s.program = narrate.Program{Root: "main", Test: config.Test != "", Standard: config.Binary.Standard, Module: config.Binary.Module}
	if s.program.Test {
		s.program.Root = topTest(config.Test)
	}
	return (&Model{shared: s, config: config}).reopen(settings)
}

func (m *Model) reopen(settings model.Settings) (model.Model, error) {
	again := &Model{shared: m.shared, config: m.config, confirmed: map[model.Outcome]bool{}}
	again.config.FIFO, again.config.AnyTimers = settings.FIFO, settings.AnyTimers
	again.config.Variation = settings.Variation
	again.config.Start, again.config.MaxStall = startOfTime(settings.Variation), int64(settings.MaxStall)
	if settings.AnyTimers {
		again.config.MaxStall = 0
	}
	again.config.Points, again.learns = pointsOf(settings.Variation.Points)|pointsOf(settings.Details), settings.Learn
	again.config.KeepsOutput = settings.Lines
	again.fresh.Store(settings.Lines)
	again.inspector = newInspector(settings)
	return again, nil
}

// Info implements [model.Model].
func (m *Model) Info() model.Info {
	info := m.info
	info.Capabilities = model.Capabilities{
		Mergeable:  true,
		Plans:      true,
		Stalls:     true,
		Tick:       time.Nanosecond,
		Reopen:     m.reopen,
		Release:    m.release,
		Code:       m.config.Binary.Code,
		Observe:    m.observe,
		RunForReal: m.runForReal,
		Debug:      m.debug,
	}
	return info
}

// NewMachine implements [model.Model].
func (m *Model) NewMachine() (model.Machine, error) { return &machine{runner: runner{model: m}}, nil }

// Stuck implements [model.Model]. A process notices that by itself.
func (m *Model) Stuck() error { return nil }

// Close implements [model.Model].
func (m *Model) Close() {
	m.cancel()
	m.processes.EndAll()
	m.folder.Remove()
	m.config.Binary.Release()
}

// release ends the processes that this model has started.
func (m *Model) release() { m.processes.End(func(p owned) bool { return p.owner == m }) }

func (m *Model) start(config process.Config) (*process.Process, error) {
	if m.ctx.Err() != nil {
		return nil, context.Cause(m.ctx)
	}
	p, err := process.Start(m.ctx, config)
	if err != nil {
		return nil, errors.Join(err, context.Cause(m.ctx))
	}
	m.processes.Add(owned{p, m})
	return p, nil
}

func (m *Model) stop(p *process.Process) {
	m.processes.End(func(other owned) bool { return other.Process == p })
}

// keep remembers the earliest of some lines, so that the order of runs does not matter.
func (m *Model) keep(kept **string, where string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if *kept == nil || where < **kept {
		*kept = &where
	}
}

// observe tells what the runs so far have relied on.
func (m *Model) observe() (seen model.Observation) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	note := func(kind model.NoteKind, text string) { seen.Notes = append(seen.Notes, model.Notes(kind, text)...) }
	if m.busy != nil {
		note(model.CutCaveat, "runs that reach the limit on steps, as in the loop at "+*m.busy)
	}
	if m.trusted != 0 {
		note(model.Assumption, narrate.Trust(m.trusted))
		seen.Uses |= model.VariedSeed
	}
	seen.Notes = append(seen.Notes, m.unfinishedRuns()...)
	for kind, where := range m.notes {
		if where != nil {
			note(model.Assumption, narrate.Assumption(wire.NoteKind(kind), *where))
			note(model.Caveat, narrate.Caveat(wire.NoteKind(kind), *where))
			seen.Uses |= narrate.Varies(wire.NoteKind(kind))
		}
	}
	seen.Finalizes = m.notes[wire.SetFinalizer] != nil
	seen.SlowsLoops = m.notes[wire.KeptClockWaiting] != nil
	m.observeTime(&seen)
	return seen
}
