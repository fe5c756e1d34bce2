package model

import (
	"math/bits"
	"math/rand/v2"

	"github.com/ravel/ravel/internal/hash"
)

// Random makes the choices of a seeded schedule. A seed means the same schedule
// in every release, so it draws on nothing but the PCG stream, which Go keeps fixed.
type Random struct{ stream rand.PCG }

// Seed starts the schedule of a seed.
func (r *Random) Seed(seed uint64) { r.stream.Seed(seed, hash.Join(seed, 0)) }

// Below returns a number from 0 to n-1.
func (r *Random) Below(n int64) int64 {
	high, _ := bits.Mul64(r.stream.Uint64(), uint64(n))
	return int64(high)
}

// Move picks one of a run's open moves, uniformly.
func (r *Random) Move(run *Run) int { return int(r.Below(int64(run.open))) }

// Pick implements [Picker].
func (r *Random) Pick(question Pick) int64 {
	const scale = 1 << 53
	switch {
	case question.Fault == 0:
		return r.Below(question.Of)
	case float64(r.Below(scale)) < question.Fault*scale:
		return 1
	}
	return 0
}

// An Odometer is a [Picker] that goes through every way to answer a series of
// questions, where each question may depend on the answers before it. A wide
// draw gets one value, which follows from Salt.
type Odometer struct {
	Salt  uint64
	picks []Pick
	asked int
	// Diverged is set if the same answers once led to another question.
	Diverged bool
}

// Restart goes back to the first answers.
func (o *Odometer) Restart(salt uint64) { *o = Odometer{Salt: salt, picks: o.picks[:0]} }

// Pick implements [Picker].
func (o *Odometer) Pick(question Pick) int64 {
	if o.asked == len(o.picks) {
		if question.Wide {
			question.Value = int64(hash.Join(o.Salt, uint64(o.asked)) % uint64(question.Of))
		}
		o.picks = append(o.picks, question)
	}
	planned := o.picks[o.asked]
	o.asked++
	if planned.Of != question.Of {
		o.Diverged = true
		return 0
	}
	return planned.Value
}

// Chance returns the probability of the current answers under random scheduling.
func (o *Odometer) Chance() float64 { return Choice{Picks: o.picks}.Chance() }

// Drop forgets the last questions asked, so that Next passes over their other answers.
func (o *Odometer) Drop(questions int) {
	o.picks, o.asked = o.picks[:len(o.picks)-questions], o.asked-questions
}

// Next moves on to the next answers. After the last it reports false, and starts over.
func (o *Odometer) Next() bool {
	o.Diverged = o.Diverged || o.asked < len(o.picks)
	o.asked = 0
	for n := len(o.picks); n > 0; n-- {
		if last := &o.picks[n-1]; !last.Wide && last.Value+1 < last.Of {
			last.Value++
			o.picks = o.picks[:n]
			return true
		}
	}
	o.picks = o.picks[:0]
	return false
}
