package check

import (
	"cmp"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// A reduced or symbolic search has no graph of all orders for live runs to follow. This file
// makes up schedules in its place, and runs each both memoised and live.

const (
	orderSteps   = 400 // the most in one schedule
	maxStaleRuns = 100 // so many in a row that show no new pair of steps end the sample
	priorities   = 1 << 30
)

// confirmOrders runs schedules that put each step right after as many others as the budget allows.
// That is where a step is most likely to see what another has left in a plain variable.
func (c *checker) confirmOrders(live model.Machine, budget int) error {
	choose := &pairSeeker{seen: map[uint64]bool{}}
	choose.random.Seed(0)
	for stale := 0; budget > 0 && stale < maxStaleRuns && c.space.Session().StoppedBy() == ""; stale++ {
		pairs := len(choose.seen)
		choose.next, choose.last = map[string]*turn{}, 0
		run, _, err := c.space.Runner().Record(choose, min(orderSteps, c.space.Limits.MaxSteps))
		if err == nil {
			err = c.confirmSchedule(live, run.Choices)
		}
		if err != nil {
			return err
		}
		budget -= 1 + len(run.Choices)
		if len(choose.seen) > pairs {
			stale = 0
		}
	}
	return nil
}

// confirmSchedule returns an error unless a schedule leads through the same states memoised and live.
func (c *checker) confirmSchedule(live model.Machine, choices []model.Choice) error {
	c.result.Live.Runs++
	memoised := c.space.Runner().Run.Machine
	first, second := search.Replayer{Choices: choices}, search.Replayer{Choices: choices}
	err := cmp.Or(memoised.Reset(), live.Reset())
	for err == nil {
		move := first.MoveOn(memoised)
		if move == search.GiveUp {
			break
		}
		if err := cmp.Or(memoised.Step(move, &first), live.Step(second.MoveOn(live), &second)); err != nil {
			return err
		}
		want, wantErr := model.PointOf(memoised, memoised.State().Moves == 0)
		instead, liveErr := differs(live, want)
		err = cmp.Or(wantErr, liveErr)
		if err == nil && instead != "" {
			err = contradiction(c.space, new(memoised.Describe()), first.Next, instead)
		}
	}
	return err
}

// A pairSeeker is a [search.Strategy]. It prefers a step that has never come right after the last one. Otherwise
// it goes by random priorities, which change only when their actor moves, so that one can get far ahead of another.
type pairSeeker struct {
	random model.Random
	seen   map[uint64]bool  // hashes of two turns
	next   map[string]*turn // by actor
	last   uint64           // the id of the turn that was just taken
}

// A turn is an actor's next step in a run.
type turn struct {
	id       uint64 // a hash of the actor, and of how many steps it has taken
	priority int64
}

func (p *pairSeeker) Move(run *model.Run) (best int) {
	var chosen *turn
	highest := int64(-1)
	for move := range run.Open() {
		actor := run.Machine.Actor(move)
		t := p.next[actor]
		if t == nil {
			t = &turn{hash.String(actor), p.random.Below(priorities)}
			p.next[actor] = t
		}
		priority := t.priority
		if !p.seen[hash.Join(p.last, t.id)] {
			priority += priorities
		}
		if priority > highest {
			best, chosen, highest = move, t, priority
		}
	}
	p.seen[hash.Join(p.last, chosen.id)], p.last = true, chosen.id
	*chosen = turn{hash.Join(chosen.id, 1), p.random.Below(priorities)}
	return best
}

// Pick makes a fault as likely as none.
func (p *pairSeeker) Pick(question model.Pick) int64 { return p.random.Below(question.Of) }
