package model

import "slices"

// A Run follows one schedule on a machine. It adds the two rules that depend on
// the path taken, and not on the state alone:
//
//   - Once the run has come back to a state while the clock stood still, and every
//     task that can move there has moved on the way, the held timer may fire. Otherwise
//     a busy loop would hide all that follows it.
//   - The run is over once every choice of an idle state has led back to that state.
type Run struct {
	Machine Machine
	Steps   int // taken so far

	open  int
	seen  map[uint64]int // the states with a held timer since the clock last moved, and the step that first led to each
	moved map[string]int // the last step of each actor in those states
	loops []Choice       // the choices that have changed nothing since the last that did
	picks recorder
}

// Reset starts a new run.
func (r *Run) Reset() error {
	if err := r.Machine.Reset(); err != nil {
		return err
	}
	r.Steps = 0
	r.Resume()
	return nil
}

// Resume carries on from a state that was changed by something other than a step.
func (r *Run) Resume() {
	r.seen, r.loops = nil, r.loops[:0]
	r.arrive(r.Machine.State())
}

// Open returns the number of moves to choose from. It is 0 when the run is over.
func (r *Run) Open() int { return r.open }

// Step makes a move from 0 to Open()-1.
func (r *Run) Step(move int, pick Picker) error {
	from := r.Machine.State()
	r.Steps++
	if from.Idle {
		return r.stepIdle(*from, move, pick)
	}
	if move == from.Moves {
		r.seen = nil
	} else if from.TimerWaiting {
		r.moved[r.Machine.Actor(move)] = r.Steps
	}
	if err := r.Machine.Step(move, pick); err != nil {
		return err
	}
	r.arrive(r.Machine.State())
	return nil
}

func (r *Run) arrive(s *State) {
	r.open = s.Moves
	if !s.TimerWaiting {
		r.seen = nil
		return
	}
	if r.seen == nil || s.Unsure {
		r.seen, r.moved = map[uint64]int{}, map[string]int{}
	}
	first, again := r.seen[s.ID]
	if !again {
		r.seen[s.ID] = r.Steps
		return
	}
	for move := range s.Moves {
		if actor := r.Machine.Actor(move); r.moved[actor] <= first && HoldsClock(actor) {
			return
		}
	}
	r.open++
}

func (r *Run) stepIdle(from State, move int, pick Picker) error {
	actor := r.Machine.Actor(move)
	r.picks = recorder{Picker: pick}
	if err := r.Machine.Step(move, &r.picks); err != nil {
		return err
	}
	to := r.Machine.State()
	r.arrive(to)
	if to.ID != from.ID {
		r.loops = r.loops[:0]
		return nil
	}
	choice := Choice{Actor: actor, Picks: r.picks.made}
	if i, found := slices.BinarySearchFunc(r.loops, choice, CompareChoices); !found {
		r.loops = slices.Insert(r.loops, i, choice)
	}
	if len(r.loops) >= to.Moves && Untaken(to.Moves, r.loops) == 0 {
		r.open = 0
	}
	return nil
}

// A recorder notes the picks that another picker makes.
type recorder struct {
	Picker
	made []Pick
}

func (r *recorder) Pick(question Pick) int64 {
	question.Value = r.Picker.Pick(question)
	r.made = append(r.made, question)
	return question.Value
}
