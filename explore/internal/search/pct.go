package search

import (
	"slices"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// pct is probabilistic concurrency testing (Burckhardt and others, ASPLOS 2010).
// Actors get random priorities, and the highest that can move does. At d-1 random
// steps, the one that moves drops below all others. A bug that needs d orderings
// among n tasks and k steps is then hit with a chance of at least 1/(n·k^(d-1)).
type pct struct {
	model.Random
	length  int // k, as estimated
	salt    uint64
	drops   []int
	dropped map[string]int64
}

// pctDepths is the largest d. Seeds take turns at each.
const pctDepths = 3

// newPCT estimates the length of a run from the first seeds, which every shard agrees on.
func (s *Space) newPCT() (_ func() Seeded, err error) {
	r, length, choose := s.Runner(), 1, Uniform()
	for seed := uint64(0); seed < 8 && err == nil; seed++ {
		choose.Seed(seed)
		var end End
		end, err = r.Play(choose, s.Limits.MaxSteps)
		length = max(length, end.Steps)
	}
	return func() Seeded { return &pct{length: length, dropped: map[string]int64{}} }, err
}

func (p *pct) Seed(seed uint64) {
	p.Random.Seed(seed)
	p.salt, p.drops = hash.Join(seed, 1), p.drops[:0]
	clear(p.dropped)
	for range seed % pctDepths {
		p.drops = append(p.drops, int(p.Below(int64(p.length))))
	}
}

func (p *pct) Move(run *model.Run) int {
	if run.Steps >= 2*p.length {
		return p.Random.Move(run) // a task that spins is starving the one it waits for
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
