package driver

import "github.com/ravel/ravel/internal/model"

// A machine walks the memo, and learns what is not there.
type machine struct {
	learner
	at    *node
	state model.State // of that node
	last  *edge
	now   int64
}

// Reset implements [model.Machine].
func (m *machine) Reset() (err error) {
	setup := m.memo.start()
	if setup == nil || m.program.live {
		if setup, err = m.learnSetup(); err != nil {
			return err
		}
	}
	m.now = 0
	m.advance(setup)
	return nil
}

// Step implements [model.Machine].
func (m *machine) Step(move int, pick model.Picker) error {
	var e *edge
	var picks []model.Pick
	var err error
	if !m.program.live {
		e, picks, err = m.memo.lookUp(m.at, move, pick)
	}
	if e == nil && err == nil {
		e, err = m.learn(m.at, move, picks, pick, noMore)
	}
	if err == nil {
		m.advance(e)
	}
	return err
}

func (m *machine) advance(e *edge) {
	m.at, m.state, m.last = e.to, e.to.state, e
	m.now += e.elapsed
}

// State implements [model.Machine].
func (m *machine) State() *model.State { return &m.state }

// Actor implements [model.Machine].
func (m *machine) Actor(move int) string { return m.actor(m.at, move) }

// Key implements [model.Machine].
func (m *machine) Key() uint64 { return m.last.key }

// Describe implements [model.Machine].
func (m *machine) Describe() model.Step { return *m.last.step }

// Outcome implements [model.Machine].
func (m *machine) Outcome() (model.Outcome, error) { return m.at.outcome, nil }

// Now implements [model.Machine]. A tick is a millisecond.
func (m *machine) Now() int64 { return m.now }
