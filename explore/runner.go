package explore

import (
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A strategy makes the choices of one run.
type strategy interface {
	// Move picks one of the open moves, or returns giveUp.
	Move(*model.Run) int
	model.Picker
}

const giveUp = -1

// A runner runs whole schedules on one machine.
type runner struct {
	*search
	model.Run
	labels *labeller // if set, the runner notes each step in hops
	hops   []hop
	watch  func() // if set, is called after the set-up and after each step
}

// A hop is a step that a run took, and the state that it led to.
type hop struct {
	id    uint64
	step  uint32
	moves uint32 // times two, plus one if a timer is held
}

func (h hop) state() table.State {
	return table.State{ID: h.id, Moves: h.moves / 2, Held: h.moves%2 == 1}
}

// An ending is how a run ended. One that a check stops at a violation, or that is
// given up, has no outcome.
type ending struct {
	outcome model.Outcome
	broke   violation
	steps   int
	held    uint64 // the properties that were true in some state
}

func (s *search) newRunner(m model.Machine) *runner {
	return &runner{search: s, Run: model.Run{Machine: m}}
}

// firstRunner returns a runner for work that is not shared out.
func (s *search) firstRunner() *runner { return s.newRunner(s.machines[0]) }

// play runs one schedule of at most the given number of steps.
func (r *runner) play(choose strategy, maxSteps int) (end ending, err error) {
	for err = r.Reset(); err == nil; {
		if r.watch != nil {
			r.watch()
		}
		if r.Open() == 0 {
			end.outcome, err = r.Machine.Outcome()
			break
		}
		if r.judge != nil && r.breaks(&end) || r.stopped() {
			break
		}
		if r.Steps == maxSteps {
			end.outcome.Kind = model.Limit
			break
		}
		move := choose.Move(&r.Run)
		if move == giveUp {
			break
		}
		if err = r.Step(move, choose); err == nil && r.labels != nil {
			r.note()
		}
	}
	if err == nil && r.judge != nil && r.Open() == 0 && !r.breaks(&end) {
		end.broke = r.judge.unmet(model.Eventually, end.held)
	}
	end.steps = r.Steps
	return end, err
}

func (r *runner) breaks(end *ending) bool {
	holds := r.Machine.State().Holds
	end.held |= holds
	end.broke = r.judge.state(holds, &end.outcome)
	return end.broke.found()
}

func (r *runner) note() {
	s := r.Machine.State()
	h := hop{id: s.ID, step: r.labels.last(r.Machine), moves: uint32(s.Moves) * 2}
	if s.Held {
		h.moves++
	}
	r.hops = append(r.hops, h)
}
