package asyncio

import "github.com/ravel/ravel/internal/model"

// A machine walks the memo, and learns what is not there.
type machine struct {
	learner
	at   *node
	last *edge
	now  int64
}

// Reset implements [model.Machine].
func (m *machine) Reset() (err error) {
	setup := m.memo.start()
	if setup == nil || m.live {
		if setup, err = m.learnSetup(); err != nil {
			return err
		}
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
		e, err = m.learn(m.at, move, picks, pick, false)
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
