package driver

import (
	"maps"
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/model"
)

// maxQuietSteps is how many quiet steps may follow each other before they count as going on for ever.
const maxQuietSteps = 200

// quietMove returns a move that is enough for a reduced search because it stays inside a trusted
// library, or else -1. Quiet moves that go round for ever would keep the search from all others,
// as when a library polls for a task to end, so there is none at the start of such a chain.
func (m *machine) quietMove() (int, error) {
	start := m.at
	defer func() { m.at = start }()
	move, first, err := m.firstQuiet()
	if first == nil {
		return -1, err
	}
	seen := map[*node]bool{start: true}
	for e := first; e != nil; {
		if seen[e.to] || len(seen) > maxQuietSteps {
			return -1, nil
		}
		m.at, seen[e.to] = e.to, true
		if _, e, err = m.firstQuiet(); err != nil {
			return -1, err
		}
	}
	m.memo.noteTrust(first.quiet)
	return move, nil
}

// firstQuiet tries the candidates of the present state in turn.
func (m *machine) firstQuiet() (int, *edge, error) {
	for _, move := range m.at.candidates {
		e, err := m.follow(move, &model.Odometer{Salt: m.at.state.ID}, reducedMoves)
		if err != nil {
			return -1, nil, err
		}
		if e.quiet != "" && len(e.step.Picks) == 0 {
			return move, e, nil
		}
	}
	return -1, nil, nil
}

func (m *memo) noteTrust(library string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.trusted == nil {
		m.trusted = map[string]bool{}
	}
	m.trusted[library] = true
}

// trustNotes says which libraries a search has trusted.
func (m *memo) trustNotes() []model.Note {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	if len(m.trusted) == 0 {
		return nil
	}
	libraries := strings.Join(slices.Sorted(maps.Keys(m.trusted)), ", ")
	return model.Notes(model.Assumption, "the steps inside trusted libraries, which ran in one order, do not race: "+libraries+" (see --include)")
}
