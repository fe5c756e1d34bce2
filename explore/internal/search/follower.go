package search

import (
	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/planned"
)

// A turn is a stretch of steps that one actor takes.
type turn struct {
	actor    string         // the actor that is moving
	recorded []model.Choice // the recorded choices, of which the picks are used
	marks    []byte         // the marks of the first of those choices
	steps    int
	goesOn   bool // after those steps it takes more, until it blocks
}

// spareSteps returns how many steps an edit is taken to have added to a turn, at most.
func spareSteps(steps int) int { return 2*steps + 16 }

func turnsOf(choices []model.Choice, marks []byte) (turns []turn) {
	for i, c := range choices {
		if len(turns) == 0 || turns[len(turns)-1].actor != c.Actor {
			turns = append(turns, turn{actor: c.Actor})
		}
		last := &turns[len(turns)-1]
		last.recorded, last.steps = append(last.recorded, c), last.steps+1
		if i < len(marks) {
			last.marks = append(last.marks, marks[i])
		}
	}
	return turns
}

func (t turn) most() int {
	if t.goesOn {
		return t.steps + spareSteps(t.steps)
	}
	return t.steps
}

// choicesOf returns the choices of some turns, if each of them can take all its steps.
func choicesOf(turns []turn) (choices []model.Choice) {
	for _, t := range turns {
		for step := range t.most() {
			c := model.Choice{Actor: t.actor}
			if step < len(t.recorded) {
				c.Picks = t.recorded[step].Picks
			}
			choices = append(choices, c)
		}
	}
	return choices
}

func hashOfChoices(choices []model.Choice) (key uint64) {
	for _, c := range choices {
		key = hash.Join(key, hash.String(c.Actor))
		for _, pick := range c.Picks {
			key = hash.Join(key, uint64(pick.Value))
		}
	}
	return key
}

// A follower is the strategy that takes some turns as far as the program lets it, and then finishes the run.
// While an actor cannot take its turn, tasks that have none may move, as it may be waiting for one that is new.
type follower struct {
	turns  []turn
	next   int // the index of the current turn
	taken  int // how many steps its actor has taken in that turn
	waited int // how many steps other actors have taken in that turn

	picks    map[string][]model.Pick // for each actor that has a turn, those that it has yet to make
	actor    string                  // that is moving
	finisher Strategy
}

func (r *Runner) newFollower(turns []turn, seed uint64) *follower {
	f := &follower{turns: turns, picks: map[string][]model.Pick{}}
	for _, t := range turns {
		for _, c := range t.recorded {
			f.picks[t.actor] = append(f.picks[t.actor], c.Picks...)
		}
	}
	if r.space.Info.Plans { // any other way to finish would cost a run for each step
		f.finisher = asPlanned{r.Run.Machine.(model.Planner)}
	} else {
		choose := Uniform()
		choose.Seed(seed)
		f.finisher = choose
	}
	return f
}

func (f *follower) plan() (planned.Plan, bool) {
	return planned.Plan{Prefix: model.Prefix(choicesOf(f.turns))}, false
}

// Move implements [Strategy].
func (f *follower) Move(run *model.Run) int {
	for ; f.next < len(f.turns); f.next, f.taken, f.waited = f.next+1, 0, 0 {
		if move := f.moveInTurn(run, f.turns[f.next]); move != GiveUp {
			f.actor = run.Machine.Actor(move)
			return move
		}
	}
	return f.finisher.Move(run)
}

func (f *follower) moveInTurn(run *model.Run, t turn) int {
	if f.taken >= t.most() {
		return GiveUp
	}
	if move := model.MoveOf(run.Machine, run.Open(), t.actor); move != GiveUp {
		f.taken++
		return move
	}
	if f.waited++; f.waited > spareSteps(t.steps) {
		return GiveUp
	}
	for move := range run.Open() {
		actor := run.Machine.Actor(move)
		_, hasTurn := f.picks[actor]
		isNewSleep := actor == model.ClockPlace && run.Open() == 1 && f.taken < t.steps
		if isTask(actor) && !hasTurn || isNewSleep {
			return move
		}
	}
	return GiveUp
}

// Pick implements [Strategy]. An actor makes its recorded picks in order, whichever steps ask for them now.
func (f *follower) Pick(question model.Pick) int64 {
	if f.next == len(f.turns) {
		return f.finisher.Pick(question)
	}
	left := f.picks[f.actor]
	if len(left) == 0 {
		return 0
	}
	f.picks[f.actor] = left[1:]
	if left[0].Value >= question.Of {
		return 0
	}
	return left[0].Value
}
