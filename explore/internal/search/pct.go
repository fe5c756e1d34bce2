package search

import (
	"math/bits"
	"slices"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// pct is probabilistic concurrency testing (Burckhardt and others, ASPLOS 2010).
// Actors get random priorities, and the highest that can move does. At d-1 random
// steps, the one that moves drops below all others. A bug that needs d orderings
// among n tasks and k steps is then hit with a chance of at least 1/(n·k^(d-1)).
//
// A task that spins would starve the one it waits for. So a run turns uniform at a
// horizon, or sooner if it is already long and comes back to a state.
type pct struct {
	random  model.Random
	lengths runLengths

	seed    uint64
	salt    uint64
	drops   []int
	dropped map[string]int64
	horizon int
	seen    map[uint64]bool
}

// runLengths are estimates of k. They depend on the program alone, so every shard agrees on them.
type runLengths struct {
	Uniform  int // the longest of a few uniform runs
	Priority int // and of a few runs by priority alone, in which one task can get far ahead
	Most     int // the latest horizon
}

const (
	pctDepths     = 3 // the largest d; seeds take turns at each
	uniformPilots = 8
	pctPilots     = 24
	endlessPilots = 2 // after this many that spin, no more are run
)

func (s *Space) newPCT() (func() Seeded, error) {
	if s.pctLengths.Uniform == 0 {
		if err := s.measureRuns(); err != nil {
			return nil, err
		}
	}
	return func() Seeded { return newPCT(s.pctLengths) }, nil
}

func (s *Space) measureRuns() error {
	r, lengths := s.Runner(), runLengths{Uniform: 1, Most: s.Limits.MaxSteps / 2}
	pilots := table.Seeds{Count: uniformPilots}
	if s.Info.Plans {
		pilots.Count = 2 // each may cost a process
	}
	err := r.EachSeed(Uniform(), pilots, s.Limits.MaxSteps, func(end End) bool {
		lengths.Uniform = max(lengths.Uniform, end.Steps)
		return true
	})
	if err != nil {
		return err
	}
	lengths.Priority = lengths.Uniform
	pilot := newPCT(lengths)
	for i, endless := uint64(0), 0; i < pctPilots && endless < endlessPilots && !s.Info.Plans; i++ {
		pilot.Seed(i * pctDepths) // these seeds drop no priority
		pilot.horizon = s.Limits.MaxSteps
		end, err := r.Play(pilot, lengths.Most)
		if err != nil {
			return err
		}
		if end.Outcome.Kind == model.Limit {
			endless++
		} else {
			lengths.Priority = max(lengths.Priority, end.Steps)
		}
	}
	s.pctLengths = lengths
	return nil
}

func newPCT(lengths runLengths) *pct {
	return &pct{lengths: lengths, dropped: map[string]int64{}, seen: map[uint64]bool{}}
}

func (p *pct) Seed(seed uint64) {
	p.random.Seed(seed)
	p.seed, p.salt, p.drops = seed, hash.Join(seed, 1), p.drops[:0]
	clear(p.dropped)
	clear(p.seen)
	turn := seed / pctDepths
	for range seed % pctDepths {
		p.drops = append(p.drops, int(p.random.Below(int64([]int{p.lengths.Uniform, p.lengths.Priority}[turn%2]))))
	}
	// The pilots may have missed a long run. So of the seeds a half have a horizon at
	// least twice as far, a quarter four times, and so on.
	doublings := min(bits.TrailingZeros64(turn/2+1), 20)
	p.horizon = max(min(2*p.lengths.Priority<<doublings, p.lengths.Most), 2*p.lengths.Uniform)
}

func (p *pct) Pick(question model.Pick) int64 { return p.random.Pick(question) }

func (p *pct) Move(run *model.Run) int {
	if run.Steps >= 2*p.lengths.Uniform && run.Steps < p.horizon {
		id := run.Machine.State().ID
		if p.seen[id] {
			p.horizon = 0
		}
		p.seen[id] = true
	}
	if run.Steps >= p.horizon {
		return p.random.Move(run)
	}
	move, actor := p.highest(run)
	if i := slices.Index(p.drops, run.Steps); i >= 0 {
		p.dropped[actor] = int64(-1 - i)
		move, _ = p.highest(run)
	}
	return move
}

func (p *pct) highest(run *model.Run) (move int, actor string) {
	var best int64
	for m := range run.Open() {
		a := run.Machine.Actor(m)
		priority, dropped := p.dropped[a]
		if !dropped {
			priority = int64(hash.Join(p.salt, hash.String(a)) >> 1)
		}
		if m == 0 || priority > best {
			move, actor, best = m, a, priority
		}
	}
	return move, actor
}
