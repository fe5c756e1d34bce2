package table

import (
	"math"
	"math/big"
)

// A scheduleCount carries the number of paths and their probability from the
// start of an acyclic table to its ends. Only the states that have been reached
// and not yet passed hold a tally, and tallies are used again.
type scheduleCount struct {
	table   *Table
	chance  []float64 // for each step, of its picks
	tallyOf []uint32  // for each state, an index into tallies, or 0
	tallies []tally
	free    []uint32
	room    int // for more words of big integers; below 0, the count has given up

	total         big.Int
	probabilities []float64 // for each outcome
}

type tally struct {
	paths       big.Int
	probability float64
}

// Tallies may hold this many words, and some more for each state. Only a graph
// that is both vastly deep and wide needs more, as a forged file can be.
const (
	freeWords     = 8 << 20
	wordsPerState = 8
)

func newScheduleCount(t *Table) *scheduleCount {
	c := &scheduleCount{
		table: t, chance: make([]float64, len(t.Steps)), tallyOf: make([]uint32, len(t.States)),
		tallies: make([]tally, 1), probabilities: make([]float64, len(t.Outcomes)),
		room: freeWords + wordsPerState*len(t.States),
	}
	for i := range t.Steps {
		c.chance[i] = t.Steps[i].Chance()
	}
	c.reach(0)
	start := &c.tallies[c.tallyOf[0]]
	start.paths.SetInt64(1)
	start.probability = 1
	return c
}

// reach gives a state an empty tally, unless it has one.
func (c *scheduleCount) reach(state uint32) {
	switch last := len(c.free) - 1; {
	case c.tallyOf[state] != 0:
	case last >= 0:
		c.tallyOf[state], c.free = c.free[last], c.free[:last]
	default:
		c.tallyOf[state], c.tallies = uint32(len(c.tallies)), append(c.tallies, tally{})
	}
}

// pass hands a state's tally on along its edges, or to its outcome.
func (c *scheduleCount) pass(state uint32, out []Edge) {
	if c.room < 0 {
		return
	}
	for _, e := range out {
		c.reach(e.To)
	}
	s, from := c.table.States[state], &c.tallies[c.tallyOf[state]]
	if len(out) == 0 && s.End != 0 {
		c.total.Add(&c.total, &from.paths)
		c.probabilities[s.End-1] += from.probability
	}
	share := from.probability / float64(max(s.Moves, 1))
	for _, e := range out {
		to := &c.tallies[c.tallyOf[e.To]]
		c.room += cap(to.paths.Bits())
		to.paths.Add(&to.paths, &from.paths)
		if c.room -= cap(to.paths.Bits()); c.room < 0 {
			return
		}
		to.probability += float64(share * c.chance[e.Step]) // not fused, so all platforms agree
	}
	from.paths.SetInt64(0)
	from.probability = 0
	c.free = append(c.free, c.tallyOf[state])
}

// exact reports whether the count went through, and its probabilities add up to 1.
func (c *scheduleCount) exact() bool {
	sum := 0.0
	for _, p := range c.probabilities {
		sum += p
	}
	return c.room >= 0 && math.Abs(sum-1) < 1e-6
}
