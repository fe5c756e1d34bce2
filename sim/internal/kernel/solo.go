package kernel

import (
	"errors"
	"time"

	"github.com/ravel/ravel/internal/model"
)

// A Solo runs one seeded schedule, live, for code that is outside any search.
// That code acts as the set-up, before the first run and between runs.
type Solo struct {
	Engine *Engine
	Trace  *model.TraceWriter // if set, gets every step
	Digest model.Digest
	Seed   uint64

	machine *machine
	outside *thread
	run     model.Run
	random  model.Random
	left    *footprint // by the last run
	err     error      // that ended it for good
}

// NewSolo returns a simulation with nothing in it.
func NewSolo(seed uint64, patience time.Duration) *Solo {
	p := newProgram(Config{Patience: patience}, model.Settings{Clocked: true})
	m := p.newMachine(nil)
	s := &Solo{Engine: m.engine, Seed: seed, machine: m, run: model.Run{Machine: m}}
	s.random.Seed(seed)
	s.outside = m.engine.newThread(p.newSetup(m.engine), m)
	s.outside.goid.Store(anyGoroutine)
	s.stepOutside()
	return s
}

// HandleHash lets values hold a scheduler, which hashes as it would in a search.
func (*Solo) HandleHash() uint64 { return 0 }

// String keeps a printed value from showing the simulation's insides.
func (*Solo) String() string { return "sim" }

func (s *Solo) stepOutside() {
	s.machine.begin(s.outside.actor, &s.random)
	s.Engine.current.Store(s.outside)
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
func (s *Solo) Run(maxSteps, timeLimit int64) (Stop, error) {
	if s.err != nil {
		return Stop{}, s.err
	}
	if !s.Engine.current.CompareAndSwap(s.outside, nil) {
		panic("sim: RunUntilQuiescent was called while the scheduler is running")
	}
	stop := new(Stop)
	s.err = model.Watch(s.machine.Stuck, func() error { return s.steps(stop, maxSteps, timeLimit) })
	if s.err != nil {
		return Stop{}, s.err
	}
	s.stepOutside()
	return *stop, nil
}

func (s *Solo) steps(stop *Stop, maxSteps, timeLimit int64) (err error) {
	defer s.Engine.rest()
	m := s.machine
	// Unless the outside changed something, a run in parts is the same as a run in one.
	if s.left == nil || *s.left != s.footprint() {
		if err := m.settle(); err != nil {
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
	s.left = new(s.footprint())
	stop.Outcome, stop.Now, stop.Blocked = model.Outcome{Kind: model.Limit}, m.Now(), m.blockedTasks()
	if s.run.Open() == 0 {
		stop.Outcome, err = m.Outcome()
	}
	return err
}

// A footprint changes whenever the outside changes what can happen next.
type footprint struct {
	id    uint64
	rules int
}

func (s *Solo) footprint() footprint { return footprint{s.machine.id(), len(s.machine.rules)} }

func (s *Solo) record() {
	s.Digest.Add(s.machine)
	if s.Trace != nil {
		s.Trace.Event(s.run.LastEvent())
	}
}

// Close unwinds the tasks that have not finished.
func (s *Solo) Close() {
	s.machine.machines = []*machine{s.machine}
	s.machine.Close()
	s.err = errors.New("the scheduler is closed")
}
