package symbolic

import (
	"slices"

	"github.com/ravel/ravel/internal/model"
)

// Moves are far cheaper to learn from single states than from a round of saturation, and a diagram
// is smaller once no moves are missing. So followNewMoves and walk find as many as they can beforehand.

// followNewMoves learns all moves in the states to which new moves have led, until there are no new ones.
func (p *program) followNewMoves() {
	for ; len(p.unfollowed) > 0; p.unfollowed = p.unfollowed[1:] {
		next := p.unfollowed[0]
		p.unfollowed[0] = step{} // so that its state can be freed
		p.allMoves(p.apply(slices.Clone(next.from), next.move))
	}
}

// walk takes random steps from the initial state, until maxIdle in a row have taught it nothing.
// It stays with one actor for about stay steps at a time.
func (p *program) walk(random *model.Random, stay, maxIdle int) {
	var moves []*move
	s, actor := slices.Clone(p.initial), 0
	for idle := 0; idle < maxIdle && s.at(model.FailureSlot) == empty; idle++ {
		p.budget.poll()
		known, movers := len(p.moves), max(p.movers(), 1)
		if random.Below(int64(stay)) == 0 {
			actor = int(random.Below(int64(movers)))
		}
		moves = p.movesOf(moves[:0], s, p.mover(actor))
		for tried := 1; tried < movers && len(moves) == 0; tried++ {
			actor = (actor + 1) % movers
			moves = p.movesOf(moves, s, p.mover(actor))
		}
		if len(moves) == 0 {
			return
		}
		s = p.apply(s, moves[random.Below(int64(len(moves)))])
		if len(p.moves) > known {
			p.followNewMoves()
			idle = 0
		}
	}
}

// The total length of the runs that coveringRuns returns.
const (
	coverStepsPerMove = 50
	minCoverSteps     = 2000
	maxCoverSteps     = 30_000
)

// coveringRuns returns random runs that prefer the moves which none has taken yet, and how many moves they take.
func (p *program) coveringRuns() (runs [][]model.Choice, covered int) {
	var random model.Random
	taken := map[*move]bool{}
	for steps := 0; steps < min(minCoverSteps+coverStepsPerMove*len(p.moves), maxCoverSteps); steps += 1 + len(runs[len(runs)-1]) {
		var run []*move
		stay := int64(1) << (len(runs) % 4 * 2)
		for s := slices.Clone(p.initial); len(run) < min(1000, 32<<(len(runs)%6))+2*p.movers(); {
			moves := p.allMoves(s)
			if len(moves) == 0 {
				break
			}
			moves = preferring(moves, func(m *move) bool { return !taken[m] })
			if len(run) > 0 && random.Below(stay) > 0 {
				moves = preferring(moves, func(m *move) bool { return m.by == run[len(run)-1].by })
			}
			m := moves[random.Below(int64(len(moves)))]
			run, s, taken[m] = append(run, m), p.apply(s, m), true
		}
		runs = append(runs, choicesOf(run))
	}
	return runs, len(taken)
}

// preferring returns the moves that are wanted, or all if none is.
func preferring(moves []*move, wanted func(*move) bool) []*move {
	if !slices.ContainsFunc(moves, wanted) {
		return moves
	}
	return slices.DeleteFunc(moves, func(m *move) bool { return !wanted(m) })
}
