package explore

import "github.com/ravel/ravel/internal/model"

// A follower is the strategy that makes given choices. It gives up at the end of
// them, or at one whose actor cannot move. A pick that it has no fitting value
// for gets 0, which is never a fault.
type follower struct {
	choices []model.Choice
	next    int
	picks   []model.Pick
	eager   bool // it fires a held timer without having been round a loop
}

func (f *follower) Move(run *model.Run) int {
	if f.next == len(f.choices) {
		return giveUp
	}
	move := moveOf(run, f.choices[f.next].Actor)
	if s := run.Machine.State(); f.eager && s.Held && run.Machine.Actor(s.Moves) == f.choices[f.next].Actor {
		move = s.Moves
	}
	if move != giveUp {
		f.picks = f.choices[f.next].Picks
		f.next++
	}
	return move
}

func (f *follower) Pick(question model.Pick) int64 {
	if len(f.picks) == 0 {
		return 0
	}
	value := f.picks[0].Value
	if f.picks = f.picks[1:]; value >= question.Of {
		return 0
	}
	return value
}

func moveOf(run *model.Run, actor string) int {
	for move := range run.Open() {
		if run.Machine.Actor(move) == actor {
			return move
		}
	}
	return giveUp
}

// An improviser is a follower that never gives up. It passes over the choices
// that it cannot make, and after the last one switches as seldom as it can.
type improviser struct {
	follower
	last string
}

func (f *improviser) Move(run *model.Run) int {
	move := f.follower.Move(run)
	for ; move == giveUp && f.next < len(f.choices); move = f.follower.Move(run) {
		f.next++
	}
	if move == giveUp {
		move, f.picks = max(moveOf(run, f.last), 0), nil
	}
	f.last = run.Machine.Actor(move)
	return move
}
