package kernel

import (
	"errors"
	"time"

	"github.com/ravel/ravel/internal/model"
)

// A Standalone runs one seeded schedule, live, for code that is outside any search.
// That code, the host, acts as the set-up, before the first run and between runs.
type Standalone struct {
	Engine *Engine
	Trace  *model.TraceWriter // if set, gets every step
	Digest model.Digest
	Seed   uint64

	machine *machine
	host    *thread
	run     model.Run
	random  model.Random
	lastEnd *signature // of the state in which the last run stopped
	err     error      // if set, every later run returns it
}

// NewStandalone returns a simulation with nothing in it.
func NewStandalone(seed uint64, timeout time.Duration) *Standalone {
	p := newProgram(Config{StepTimeout: timeout}, model.Settings{Clocked: true})
	m := p.newMachine(nil)
	s := &Standalone{Engine: m.engine, Seed: seed, machine: m, run: model.Run{Machine: m}}
	s.random.Seed(seed)
	s.host = m.engine.newThread(p.newSetup(m.engine), m)
	s.host.goid.Store(anyGoroutine)
	s.returnToHost()
	return s
}

// HandleHash lets values hold a scheduler, which hashes as it would in a search.
func (*Standalone) HandleHash() uint64 { return 0 }

// String keeps a printed value from showing the simulation's fields.
func (*Standalone) String() string { return "sim" }

func (s *Standalone) returnToHost() {
	s.machine.begin(s.host.actor, &s.random)
	s.Engine.current.Store(s.host)
}

// A Stop is why a run stopped.
type Stop struct {
	Outcome model.Outcome // Limit, if it can go on
	AtTime  bool          // the limit was that on time
	Steps   int
	Now     int64
	Blocked []model.Task
}

// Run takes steps until the run ends, or up to a limit.
func (s *Standalone) Run(maxSteps, timeLimit int64) (Stop, error) {
	if s.err != nil {
		return Stop{}, s.err
	}
	if !s.Engine.current.CompareAndSwap(s.host, nil) {
		panic("sim: RunUntilQuiescent was called while the scheduler is running")
	}
	stop := new(Stop)
	s.err = model.Watch(s.machine.program.Stuck, func() error { return s.steps(stop, maxSteps, timeLimit) })
	if s.err != nil {
		return Stop{}, s.err
	}
	s.returnToHost()
	return *stop, nil
}

func (s *Standalone) steps(stop *Stop, maxSteps, timeLimit int64) (err error) {
	defer s.Engine.stopIdle()
	m := s.machine
	// Unless the host changed something, a run in parts is the same as a run in one.
	if s.lastEnd == nil || *s.lastEnd != s.signature() {
		if err := m.updateState(); err != nil {
			return err
		}
		s.run.Resume()
		s.record()
	}
	for s.run.Open() > 0 && int64(stop.Steps) < maxSteps {
		if clockMayMove := s.run.Open() > len(m.tasks)+len(m.enabled); clockMayMove && m.clock.timers[0].deadline > timeLimit {
			stop.AtTime = true
			break
		}
		if err := s.run.Step(s.random.Move(&s.run), &s.random); err != nil {
			return err
		}
		stop.Steps++
		s.record()
	}
	s.lastEnd = new(s.signature())
	stop.Outcome, stop.Now, stop.Blocked = model.Outcome{Kind: model.Limit}, m.Now(), m.blockedTasks()
	(&model.Step{Tasks: stop.Blocked}).Mask()
	if s.run.Open() == 0 {
		stop.Outcome, err = m.Outcome()
	}
	return err
}

// A signature changes whenever the host changes what can happen next.
type signature struct {
	id    uint64
	rules int
}

func (s *Standalone) signature() signature {
	return signature{s.machine.id(), len(s.machine.declared.rules)}
}

func (s *Standalone) record() {
	s.Digest.Add(s.machine)
	if s.Trace != nil {
		s.Trace.Event(s.run.LastEvent())
	}
}

// Close unwinds the tasks that have not finished.
func (s *Standalone) Close() {
	s.machine.program.machines = []*machine{s.machine}
	s.machine.program.Close()
	s.err = errors.New("the scheduler is closed")
}
