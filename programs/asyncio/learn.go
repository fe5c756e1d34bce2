package asyncio

import (
	"errors"
	"fmt"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// A learner runs the program in a process of its own, and fills in the memo.
type learner struct {
	*search
	process *process
	stands  *node  // where the process's run is, if it has one
	trail   *trail // how it came there
	told    int    // how many of the moves that were made the process knows of
	replays int
}

// An appetite says which other moves a search is going to ask for.
type appetite uint8

const (
	noMore appetite = iota
	allMoves
	reducedMoves
)

// learnSetup starts a run.
func (l *learner) learnSetup() (*edge, error) {
	if err := l.send(request{Start: l.restart(nil)}); err != nil {
		return nil, err
	}
	r, err := l.receive()
	if err != nil {
		return nil, err
	}
	setup, err := l.memo.addSetup(r)
	if err != nil {
		return nil, l.fail(err)
	}
	l.stands = setup.to
	return setup, nil
}

// learn makes a move, whose first picks are given.
//
// If more is wanted, the run then goes on through moves that nobody has made,
// which spares the search a replay and a round trip for each. An error
// of such a step waits in the memo, as the search may stop before it comes there.
func (l *learner) learn(from *node, move int, picks []model.Pick, pick model.Picker, want appetite) (*edge, error) {
	req := request{Step: &choice{from.actors[move], values(picks)}}
	if l.stands != from {
		req.Start = l.restart(l.memo.trailTo(from))
		req.Start.Trusted = l.trusts()
	}
	if want != noMore && l.memo.mayRunAhead() {
		const atLeast = 32
		req.Ahead, req.Reduce = max(atLeast, l.trail.len()), want == reducedMoves
		req.Made, l.told = l.memo.madeSince(l.told, l)
		req.Made = append(req.Made, from.key(move))
	}
	if err := l.send(req); err != nil {
		return nil, err
	}
	if req.Start != nil && !req.Start.Trusted {
		if err := l.arrive(from); err != nil {
			return nil, err
		}
	}
	l.stands = from
	e, next, err := l.record(move, picks, pick)
	for later := err; later == nil && next != nil; {
		_, next, later = l.record(*next, nil, &model.Odometer{Salt: l.stands.state.ID})
	}
	if l.stands != nil && l.stands.state.Moves == 0 && l.memo.wantsCheck() {
		err = l.repeat()
	}
	return e, err
}

// record reads what a move did, and returns the move that the process goes on with, if any.
func (l *learner) record(move int, picks []model.Pick, pick model.Picker) (e *edge, next *int, err error) {
	from := l.stands
	r, err := l.receive()
	for err == nil && r.Ask != nil {
		question := *r.Ask
		question.Value = pick.Pick(question)
		picks = append(picks, question)
		l.process.send(request{Answer: &question.Value})
		r, err = l.receive()
	}
	if err == nil {
		l.trail = l.trail.then(from.actors[move], picks)
		e, err = l.memo.addEdge(from, move, picks, r, l)
	}
	if err != nil {
		err = l.fail(err)
		l.memo.addError(from, move, picks, err)
		return nil, nil, err
	}
	l.stands = e.to
	return e, r.Next, nil
}

// trusts reports whether the next replay may go unchecked. Checking costs as much as
// a step, and a program that has passed many checks is unlikely to fail one.
func (l *learner) trusts() bool {
	const first, every = 200, 8
	l.replays++
	return l.replays > first && l.replays%every != 0 && l.trail != nil
}

// repeat makes the run again.
func (l *learner) repeat() error {
	end := l.stands
	l.process.send(request{Start: l.restart(l.trail)})
	return l.arrive(end)
}

func (l *learner) restart(t *trail) *starting {
	l.stands, l.trail = nil, t
	return t.starting(l.args)
}

// arrive reads the reply to a replay, which must come to the same state as before.
func (l *learner) arrive(n *node) error {
	r, err := l.receive()
	if err != nil {
		return err
	} else if r.ID != n.content {
		return l.fail(errStrayed)
	}
	l.stands = n
	return nil
}

func (l *learner) send(r request) (err error) {
	if l.process == nil {
		if l.process, err = l.acquire(); err != nil {
			return err
		}
	}
	l.process.send(r)
	return nil
}

func (l *learner) receive() (*reply, error) {
	r, err := l.process.receive()
	if err != nil {
		return nil, l.fail(err)
	}
	return r, nil
}

// fail gives up the process, and words the error.
func (l *learner) fail(err error) error {
	if l.process != nil {
		l.process.kill()
	}
	l.process, l.stands, l.told = nil, nil, 0
	if errors.Is(err, errStrayed) {
		return fmt.Errorf("%s is not deterministic: the same schedule of %s, run twice, led to different states; "+
			"it may depend on the order of a set of functions, a file, or state in a module outside its folder",
			l.opening.Path, text.Count(l.trail.len(), "step"))
	}
	return err
}
