package explore

import (
	"slices"
	"strings"

	"github.com/ravel/ravel/internal/model"
)

// The budget of a shrinker.
const (
	shrinkAttempts = 3000
	shrinkSteps    = 1_000_000
)

// A shrinker edits a counterexample, runs it, and keeps it if it is simpler and
// still breaks something. An edit that cannot be run is no improvement, and no error.
type shrinker struct {
	*runner
	best     *counterexample
	same     bool // it must break the same thing
	attempts int
	steps    int
	improved bool
}

// shrink returns a simpler counterexample, and adds it to the sketch, if there is one.
func (s *search) shrink(c *counterexample, k *sketch) *counterexample {
	r := s.firstRunner()
	if k != nil {
		r.labels = &labeller{catalog: &k.Catalog}
	}
	h := &shrinker{runner: r, best: c}
	h.try(c.choices)
	h.repeat(h.dropActors, h.dropRanges, h.lowerPicks, h.joinRuns)
	h.searchNearby()
	h.repeat(h.lowerPicks, h.joinRuns)
	if k != nil && len(h.best.hops) == len(h.best.choices) {
		k.maxStates += len(h.best.hops)
		k.add(k.start, h.best.hops, h.best.outcome, nil)
	}
	return h.best
}

// tidy makes a shortest counterexample easier to read, with fewer switches and faults.
func (s *search) tidy(c *counterexample) *counterexample {
	if c.loop > 0 {
		return c
	}
	h := &shrinker{runner: s.firstRunner(), best: c, same: true}
	h.repeat(h.lowerPicks, h.joinRuns)
	return h.best
}

func (h *shrinker) repeat(passes ...func()) {
	for h.attempts, h.steps, h.improved = 0, 0, true; h.improved && !h.spent(); {
		h.improved = false
		for _, pass := range passes {
			pass()
		}
	}
}

func (h *shrinker) spent() bool {
	return h.attempts >= shrinkAttempts || h.steps >= shrinkSteps || h.stopped()
}

// try reports whether a schedule has led to a simpler counterexample.
func (h *shrinker) try(choices []model.Choice) bool {
	c, _ := h.attempt(&improviser{follower: follower{choices: choices}}, len(h.best.choices))
	h.attempts, h.steps = h.attempts+1, h.steps+h.Steps
	if c == nil || h.same && c.violation != h.best.violation {
		return false
	}
	order := slices.Compare(cost(c.choices), cost(h.best.choices))
	if order < 0 || order == 0 && len(h.best.hops) < len(c.hops) {
		h.best = c
	}
	h.improved = h.improved || order < 0
	return order < 0
}

// cost ranks schedules: by steps, then faults, then switches, then the values picked.
func cost(choices []model.Choice) []int {
	faults, switches, picked := 0, 0, 0
	for i, c := range choices {
		if i > 0 && c.Actor != choices[i-1].Actor {
			switches++
		}
		for _, p := range c.Picks {
			if p.Fault != 0 {
				faults += int(p.Value)
			} else if p.Value != 0 {
				picked++
			}
		}
	}
	return []int{len(choices), faults, switches, picked}
}

// dropActors leaves out all the steps of one task and its descendants.
func (h *shrinker) dropActors() {
	tried := map[string]bool{}
	for _, c := range h.best.choices {
		if !tried[c.Actor] && !h.spent() {
			tried[c.Actor] = true
			h.try(slices.DeleteFunc(slices.Clone(h.best.choices), func(d model.Choice) bool {
				return strings.HasPrefix(d.Actor+".", c.Actor+".")
			}))
		}
	}
}

// dropRanges leaves out ever shorter stretches of steps.
func (h *shrinker) dropRanges() {
	for size := len(h.best.choices); size > 0; size /= 2 {
		for end := len(h.best.choices); end > 0 && !h.spent(); end = min(end-size, len(h.best.choices)) {
			h.try(slices.Delete(slices.Clone(h.best.choices), max(end-size, 0), end))
		}
	}
}

func (h *shrinker) lowerPicks() {
	for i := 0; i < len(h.best.choices); i++ {
		for k := 0; i < len(h.best.choices) && k < len(h.best.choices[i].Picks) && !h.spent(); k++ {
			if h.best.choices[i].Picks[k].Value != 0 {
				edited := slices.Clone(h.best.choices)
				edited[i].Picks = slices.Clone(edited[i].Picks)
				edited[i].Picks[k].Value = 0
				h.try(edited)
			}
		}
	}
}

// joinRuns swaps a stretch of one actor's steps with those between it and its next stretch.
func (h *shrinker) joinRuns() {
	for start := 0; start < len(h.best.choices) && !h.spent(); {
		c := h.best.choices
		skip := func(i int, same bool) int {
			for i < len(c) && (c[i].Actor == c[start].Actor) == same {
				i++
			}
			return i
		}
		gap := skip(start, true)
		again := skip(gap, false)
		end := skip(again, true)
		joined := again < end && (h.try(slices.Concat(c[:gap], c[again:end], c[gap:again], c[end:])) ||
			h.try(slices.Concat(c[:start], c[gap:again], c[start:gap], c[again:])))
		if !joined {
			start = gap
		}
	}
}

// searchNearby tries every shorter schedule, as far as a small budget goes. Edits
// cannot get from one way of failing to a shorter one that shares nothing with it.
func (h *shrinker) searchNearby() {
	steps := len(h.best.choices)
	var shorter *counterexample
	if h.merges() {
		if b, err := h.searchBreadth(plan{maxStates: surroundings, maxSteps: steps}); err == nil && b.first.found() {
			shorter, _ = b.counterexample()
		}
	} else if t, err := h.newTree(); err == nil {
		t.maxSteps, t.maxNodes = steps-1, glance
		if t.run() == nil {
			shorter = t.found
		}
	}
	if shorter != nil {
		h.try(shorter.choices)
	}
}
