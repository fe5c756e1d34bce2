package search

import (
	"slices"
	"sync/atomic"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// A Strategy makes the choices of one run.
type Strategy interface {
	// Move picks one of the open moves, or returns GiveUp.
	Move(*model.Run) int
	model.Picker
}

// GiveUp is the move that leaves a run unfinished. [model.MoveOf] returns it for an actor that cannot move.
const GiveUp = -1

// A Runner runs whole schedules on one machine.
type Runner struct {
	Run model.Run

	space     *Space
	stop      *atomic.Bool // ends a run early
	labels    *labeller    // if set, the runner notes each step in taken
	taken     []takenStep
	unnoted   int    // how many of a run's first steps are left out of taken
	ahead     int    // how many of the following seeds the runner will be asked for
	runsAhead bool   // it tells a planner of those seeds, so that their runs can start early
	watch     func() // if set, is called after the set-up and after each step
}

// A takenStep is a step of a run, and the state that it led to.
type takenStep struct {
	id    uint64
	step  uint32
	moves uint32 // twice the number of the state's moves, plus one if a timer is held
}

func (t takenStep) state() table.State {
	return table.State{ID: t.id, Moves: t.moves / 2, TimerWaiting: t.moves%2 == 1}
}

// An End is how a run ended. A run has no outcome if it stopped at a violation,
// was given up, or was stopped with the session.
type End struct {
	Outcome        model.Outcome
	Broke          Violation
	Steps          int
	State          uint64 // the id of the last one, if the program is a planner
	Cost           int    // about how long the run took, in the time of one step
	PropertiesSeen uint64 // see Judge.Add
}

// A Counterexample is a schedule that breaks something.
type Counterexample struct {
	Violation Violation
	Choices   []model.Choice
	Loop      int // how many of the last choices repeat for ever

	// These are set if the runner was noting steps for a graph.
	taken   []takenStep
	outcome model.Outcome
}

func (s *Space) newRunner(m model.Machine) *Runner {
	return &Runner{space: s, Run: model.Run{Machine: m}, stop: &s.session.guard.stopped}
}

// workerRunner returns a runner on the machine of one worker.
func (s *Space) workerRunner(worker int) (*Runner, error) {
	m, err := s.runners.of(worker)
	return s.newRunner(m), err
}

// Runner returns a runner for work that is not shared among workers.
func (s *Space) Runner() *Runner { return s.newRunner(s.runners.list[0]) }

// ReportRunner returns a runner for runs that explain a result. It goes on through
// the grace period of a stopped session.
func (s *Space) ReportRunner() *Runner {
	r := s.Runner()
	r.stop = &s.session.guard.expired
	return r
}

// Stopped reports whether the runner's runs now end at once.
func (r *Runner) Stopped() bool { return r.stop.Load() }

// NoteFor makes the runner note its steps, so that its runs can be added to a graph.
func (r *Runner) NoteFor(g *RunGraph) { r.labels = &labeller{catalog: &g.builder.Catalog} }

// Play runs one schedule of at most the given number of steps.
func (r *Runner) Play(choose Strategy, maxSteps int) (End, error) {
	var end End
	choose, err := r.announce(choose, maxSteps)
	if err == nil {
		err = r.play(choose, maxSteps, &end)
		end.Steps, end.Cost = r.Run.Steps, r.cost()
	}
	if err == nil && r.space.Info.Plans {
		end.State = r.Run.Machine.State().ID
	}
	return end, r.space.session.guard.unlessExpired(err)
}

// PlaySeed runs the uniform schedule of a seed.
func (r *Runner) PlaySeed(seed uint64, maxSteps int) (End, error) {
	choose := Uniform()
	choose.Seed(seed)
	return r.Play(choose, maxSteps)
}

// EachSeed runs one seed after another, for as long as goOn returns true and the runner is
// not stopped. Every sample is taken by this loop.
func (r *Runner) EachSeed(choose Seeded, seeds table.Seeds, maxSteps int, goOn func(End) bool) error {
	for i := uint64(0); i < seeds.Count && !r.Stopped(); i++ {
		choose.Seed(seeds.First + i)
		if r.runsAhead {
			r.ahead = int(seeds.Count - i - 1)
		}
		end, err := r.playForEnd(choose, maxSteps)
		if !r.space.HasSampled() && err == nil && !r.Stopped() {
			r.space.sampled.Store(true)
		}
		if err != nil || !goOn(end) {
			return err
		}
	}
	return nil
}

// repeat runs a failing seed again, to note its choices. It returns nil only if the
// grace period of a stopped session has left no time for that.
func (r *Runner) repeat(choose Seeded, seed uint64, steps int) (*Counterexample, error) {
	again := *r
	again.taken, again.ahead, again.stop = nil, 0, &r.space.session.guard.expired
	choose.Seed(seed)
	failing, end, err := again.Record(choose, steps)
	switch {
	case err != nil || again.Stopped():
		return nil, err
	case !end.Broke.Found():
		return nil, Unrepeatable(r.space.Title())
	}
	return failing, nil
}

func (r *Runner) play(choose Strategy, maxSteps int, end *End) (err error) {
	run, judge := &r.Run, r.space.Judge
	for err = run.Reset(); err == nil; {
		if r.watch != nil {
			r.watch()
		}
		if run.Open() == 0 {
			end.Outcome, err = run.Machine.Outcome()
			if err == nil && judge != nil && !r.breaks(end) {
				end.Broke = judge.Run(end.PropertiesSeen)
			}
			return err
		}
		if judge != nil && r.breaks(end) || r.Stopped() {
			return nil
		}
		if run.Steps == maxSteps {
			end.Outcome.Kind = model.Limit
			return nil
		}
		move := choose.Move(run)
		if move == GiveUp {
			return nil
		}
		err = run.Step(move, choose)
		if err == nil && r.labels != nil && run.Steps > r.unnoted {
			r.note()
		}
	}
	return err
}

func (r *Runner) breaks(end *End) bool {
	holds := r.Run.Machine.State().Holds
	end.PropertiesSeen = r.space.Judge.Add(end.PropertiesSeen, holds)
	end.Broke = r.space.Judge.State(holds, &end.Outcome)
	return end.Broke.Found()
}

func (r *Runner) note() {
	s := r.Run.Machine.State()
	t := takenStep{id: s.ID, step: r.labels.last(r.Run.Machine), moves: uint32(s.Moves) * 2}
	if s.TimerWaiting {
		t.moves++
	}
	r.taken = append(r.taken, t)
}

// Record is Play that also returns the run as a counterexample, whether or not it broke anything.
func (r *Runner) Record(choose Strategy, maxSteps int) (*Counterexample, End, error) {
	choose, err := r.announce(choose, maxSteps)
	if err != nil {
		return new(Counterexample), End{}, r.space.session.guard.unlessExpired(err)
	}
	notes := recorder{Strategy: choose}
	r.taken = r.taken[:0]
	end, err := r.Play(&notes, maxSteps)
	return &Counterexample{Violation: end.Broke, Choices: notes.choices, taken: slices.Clone(r.taken), outcome: end.Outcome}, end, err
}

// A Description is a run with the words of each step.
type Description struct {
	Schedule *Counterexample
	End      End
	Events   []model.Event // the set-up, and then the steps
	Digest   model.Digest
}

// Describe is Record with the words of each step. After an error it has the steps up to there.
func (r *Runner) Describe(choose Strategy, maxSteps int) (d Description, err error) {
	r.watch = func() {
		d.Events = append(d.Events, r.Run.LastEvent())
		d.Digest.Add(r.Run.Machine)
	}
	defer func() { r.watch = nil }()
	d.Schedule, d.End, err = r.Record(choose, maxSteps)
	model.BoundOutput(d.Events)
	return d, err
}

// Recall describes a schedule that the space has run before. It heeds no limit, as
// a model answers at once what it knows, and fails at once when it is out of time.
func (s *Space) Recall(c *Counterexample) []model.Event {
	r := s.Runner()
	r.stop = new(atomic.Bool)
	d, _ := r.Describe(&Replayer{Choices: c.Choices, FireEarly: true}, len(c.Choices))
	return d.Events
}

// Mark marks the counterexample in a graph, if all of it is there.
func (c *Counterexample) Mark(t *table.Table) {
	mark := &table.Mark{Loop: c.Loop, Note: c.Violation.Kind + ": " + c.Violation.Message}
	if stall := c.Violation.Stall; stall > 0 {
		mark.Note += ", after a stall of " + text.Duration(stall)
	}
	at := uint32(0)
	for i, choice := range c.Choices {
		isChosen := func(e table.Edge) bool { return model.CompareChoices(t.Steps[e.Step].Choice, choice) == 0 }
		// One choice can have two edges, as a goroutine is found to spin only in a later round of its loop.
		k := slices.IndexFunc(t.Out(at), func(e table.Edge) bool {
			return isChosen(e) && i < len(c.taken) && t.States[e.To].ID == c.taken[i].id
		})
		if k < 0 && t.Isolated {
			k = slices.IndexFunc(t.Out(at), isChosen)
		}
		if k < 0 {
			return
		}
		mark.Edges, at = append(mark.Edges, t.First[at]+uint32(k)), t.Out(at)[k].To
	}
	t.Mark = mark
}
