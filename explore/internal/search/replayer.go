package search

import "github.com/ravel/ravel/internal/model"

// A Replayer is the strategy that makes given choices. It gives up at the end of
// them, or at one whose actor cannot move. A pick that it has no fitting value
// for gets 0, which is never a fault.
type Replayer struct {
	Choices   []model.Choice
	Next      int  // the index of the choice to make next
	FireEarly bool // it may fire a held timer without having been round a loop

	picks []model.Pick
}

// Move implements [Strategy].
func (r *Replayer) Move(run *model.Run) int {
	if r.FireEarly && run.Open() > 0 {
		return r.MoveOn(run.Machine)
	}
	return r.moveAmong(run.Machine, run.Open())
}

// MoveOn is Move for a bare machine, on which a held timer may always fire.
func (r *Replayer) MoveOn(m model.Machine) int { return r.moveAmong(m, m.State().MovesWithTimer()) }

func (r *Replayer) moveAmong(m model.Machine, moves int) int {
	if r.Next == len(r.Choices) {
		return GiveUp
	}
	move := model.MoveOf(m, moves, r.Choices[r.Next].Actor)
	if move != GiveUp {
		r.picks = r.Choices[r.Next].Picks
		r.Next++
	}
	return move
}

// Pick implements [Strategy].
func (r *Replayer) Pick(question model.Pick) int64 {
	if len(r.picks) == 0 {
		return 0
	}
	value := r.picks[0].Value
	r.picks = r.picks[1:]
	if value >= question.Of {
		return 0
	}
	return value
}

// A LenientReplayer never gives up. It passes over the choices that it cannot
// make, and after the last one switches actors as seldom as it can.
type LenientReplayer struct {
	Replayer
	lastActor string
}

// Move implements [Strategy].
func (r *LenientReplayer) Move(run *model.Run) int {
	move := r.Replayer.Move(run)
	for ; move == GiveUp && r.Next < len(r.Choices); move = r.Replayer.Move(run) {
		r.Next++
	}
	if move == GiveUp {
		move, r.picks = max(model.MoveOf(run.Machine, run.Open(), r.lastActor), 0), nil
	}
	r.lastActor = run.Machine.Actor(move)
	return move
}

// A recorder notes the choices that another strategy makes.
type recorder struct {
	Strategy
	choices []model.Choice
}

func (r *recorder) Move(run *model.Run) int {
	move := r.Strategy.Move(run)
	if move != GiveUp {
		r.choices = append(r.choices, model.Choice{Actor: run.Machine.Actor(move)})
	}
	return move
}

func (r *recorder) Pick(question model.Pick) int64 {
	question.Value = r.Strategy.Pick(question)
	last := &r.choices[len(r.choices)-1]
	last.Picks = append(last.Picks, question)
	return question.Value
}
