package sched

import "slices"

// A staller decides where a random run stalls. If a stall were one more option among equals,
// nearly every run would stall at its first timer, and only until the next deadline.
type staller struct {
	odds   int64 // it begins at one step in so many; 0 if the run is not to stall
	moves  int   // how often the clock may still move in it
	victim *task // the one that is held back while the others run on, before the clock first moves
	runOn  int   // for how many more steps they may
}

// planStall draws how early and how long a random run's stall is. Each order of magnitude is about as likely as the next.
func (c *chooser) planStall() {
	const oddsBits, movesBits = 8, 8
	c.staller.odds = 2 << c.stream.below(oddsBits)
	c.staller.moves = 1 + int(c.stream.below(1<<c.stream.below(movesBits)))
}

// chooseForStall returns the option that brings a random run's stall about, or -1 to leave the choice to the policy.
func (r *run) chooseForStall() int {
	s, stall := &r.staller, slices.IndexFunc(r.options, option.stalls)
	if s.odds == 0 || s.moves == 0 || !r.Steps[r.step].MayStall {
		return -1
	}
	if r.stall.began == 0 && s.runOn == 0 {
		if r.stream.below(s.odds) != 0 {
			return -1
		}
		r.chooseVictim()
	}
	const holdsMore = 8 // one time in so many, the tasks that a move has woken are held up as well
	other := r.chooseUnheld()
	if r.stall.began == 0 {
		s.runOn--
		if s.runOn > 0 && other >= 0 {
			return other
		}
		s.runOn = 0
	} else if other >= 0 && (stall < 0 || r.stream.below(holdsMore) != 0) {
		return other
	}
	if stall >= 0 {
		s.moves--
	}
	return stall
}

// chooseVictim decides between a pause of the whole process and one task that is slow.
func (r *run) chooseVictim() {
	const patience = 200
	s := &r.staller
	s.victim, s.runOn = nil, 1
	if r.stream.below(3) != 0 {
		s.victim, s.runOn = r.options[r.stream.below(int64(len(r.options)))].task, patience
	}
}

// chooseUnheld draws one of the options that leave the victim, and all who are held up, where they are.
func (r *run) chooseUnheld() (chosen int) {
	chosen = -1
	var seen int64
	for i, o := range r.options {
		held := func(t *task) bool {
			return t != nil && (t == r.staller.victim || slices.ContainsFunc(r.stall.held, func(h option) bool { return h.task == t }))
		}
		if o.task == nil || held(o.task) || held(o.partner) {
			continue
		}
		if seen++; r.stream.below(seen) == 0 {
			chosen = i
		}
	}
	return chosen
}
