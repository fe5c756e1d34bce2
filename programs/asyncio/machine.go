package asyncio

import (
	"errors"
	"fmt"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/text"
)

// A machine walks the memo, and turns to its process for what is not there.
type machine struct {
	*search
	at   *node
	last *edge
	now  int64

	process *process
	stands  *node  // where the process's run is, if it has one
	trail   *trail // how it came there
}

// Reset implements [model.Machine].
func (m *machine) Reset() error {
	setup := m.memo.start()
	if setup == nil || m.live {
		r, err := m.replay(nil)
		if err != nil {
			return err
		}
		if setup, err = m.memo.addSetup(r); err != nil {
			return err
		} else if setup == nil {
			return m.strayed()
		}
		m.stands = setup.to
	}
	m.at, m.last, m.now = setup.to, setup, setup.elapsed
	return nil
}

// Step implements [model.Machine].
func (m *machine) Step(move int, pick model.Picker) error {
	var e *edge
	var picks []model.Pick
	var err error
	if !m.live {
		e, picks, err = m.memo.recall(m.at, move, pick)
	}
	if e == nil && err == nil {
		e, err = m.learn(m.at, move, picks, pick)
	}
	if err == nil {
		m.at, m.last, m.now = e.to, e, m.now+e.elapsed
	}
	return err
}

// State implements [model.Machine].
func (m *machine) State() *model.State { return &m.at.state }

// Actor implements [model.Machine].
func (m *machine) Actor(move int) string { return m.at.actors[move] }

// Key implements [model.Machine].
func (m *machine) Key() uint64 { return m.last.key }

// Describe implements [model.Machine].
func (m *machine) Describe() model.Step { return *m.last.step }

// Outcome implements [model.Machine].
func (m *machine) Outcome() (model.Outcome, error) { return m.at.outcome, nil }

// Now implements [model.Machine]. A tick is a millisecond.
func (m *machine) Now() int64 { return m.now }

// learn has the process make a move, whose first picks are given.
func (m *machine) learn(from *node, move int, picks []model.Pick, pick model.Picker) (*edge, error) {
	if m.stands != from {
		if err := m.revisit(from, m.memo.trailTo(from)); err != nil {
			return nil, err
		}
	}
	actor := from.actors[move]
	r, err := m.exchange(1, "task "+actor, request{Step: &choice{actor, values(picks)}})
	for err == nil && r.Ask != nil {
		question := *r.Ask
		question.Value = pick.Pick(question)
		picks = append(picks, question)
		r, err = m.exchange(1, "task "+actor, request{Answer: &question.Value})
	}
	if err != nil {
		m.memo.addError(from, move, picks, err)
		return nil, err
	}
	m.trail = m.trail.then(actor, picks)
	e, err := m.memo.addEdge(from, move, picks, r, m.trail)
	if err != nil {
		return nil, err
	} else if e == nil {
		return nil, m.strayed()
	}
	m.stands = e.to
	if e.to.state.Moves == 0 && m.memo.wantsCheck() {
		err = m.revisit(e.to, m.trail)
	}
	return e, err
}

// revisit repeats a run, which must come to the same state as before.
func (m *machine) revisit(n *node, t *trail) error {
	r, err := m.replay(t)
	if err != nil {
		return err
	} else if r.ID != n.state.ID {
		return m.strayed()
	}
	m.stands = n
	return nil
}

func (m *machine) replay(t *trail) (*reply, error) {
	if m.process == nil {
		p, err := m.acquire()
		if err != nil {
			return nil, err
		}
		m.process = p
	}
	m.trail = t
	return m.exchange(t.len()+1, "a repeated run", request{Start: t.starting(m.args)})
}

func (m *machine) exchange(steps int, who string, message request) (*reply, error) {
	m.stands = nil
	r, err := m.process.exchange(steps, who, message)
	if err != nil {
		m.process = nil
	}
	if errors.Is(err, errStrayed) {
		err = m.strayed()
	}
	return r, err
}

func (m *machine) strayed() error {
	return fmt.Errorf("%s is not deterministic: the same schedule of %s, run twice, led to different states; "+
		"it may depend on id(), the process, a file, or state in a module outside its folder",
		m.opening.Path, text.Count(m.trail.len(), "step"))
}
