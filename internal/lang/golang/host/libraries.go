package host

import (
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
)

// What the work of trusted libraries costs, beside the steps of a run. See runCost.
const (
	foldedCost    = 10
	handshakeCost = 6000
)

func (r *runner) libraryCost() int {
	cost := foldedCost * int(r.run.Folded)
	if r.run.Trusted&wire.TLS.Set() != 0 {
		cost += handshakeCost
	}
	return cost
}

func (m *Model) keepTrusted(libraries wire.Libraries) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.trusted |= libraries
}
