// Package explain makes a result easier to act on. It shrinks a failing schedule, works out
// how likely that is and when it could last have been avoided, and finds what makes a space
// large. It never changes a verdict.
package explain

import (
	"slices"
	"strings"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/model"
)

// A shrinker edits a counterexample, runs it, and keeps it if it is simpler and
// still breaks something. An edit that cannot be run is no improvement, and no error.
type shrinker struct {
	space    *search.Space
	runner   *search.Runner
	best     *search.Counterexample
	same     bool // it must break the same thing
	attempts int
	steps    int
	improved bool
}

// Shrink returns a simpler counterexample. Edits cannot get from one way of failing to a
// shorter one that shares nothing with it, so it also asks for one of under so many steps.
func Shrink(space *search.Space, found *search.Counterexample, shorter func(steps int) *search.Counterexample) *search.Counterexample {
	s := &shrinker{space: space, runner: space.Runner(), best: found}
	s.repeat(s.dropActors, s.dropRanges, s.lowerPicks, s.joinRuns)
	if other := shorter(len(s.best.Choices)); other != nil {
		s.try(other.Choices)
	}
	s.repeat(s.lowerPicks, s.joinRuns)
	return s.best
}

// Tidy makes a shortest counterexample easier to read, with fewer switches and faults.
func Tidy(space *search.Space, found *search.Counterexample) *search.Counterexample {
	if found.Loop > 0 {
		return found
	}
	s := &shrinker{space: space, runner: space.Runner(), best: found, same: true}
	s.repeat(s.lowerPicks, s.joinRuns)
	return s.best
}

func (s *shrinker) repeat(passes ...func()) {
	for s.attempts, s.steps, s.improved = 0, 0, true; s.improved && !s.spent(); {
		s.improved = false
		for _, pass := range passes {
			pass()
		}
	}
}

func (s *shrinker) spent() bool {
	budgets := s.space.Budgets
	return s.attempts >= budgets.ShrinkAttempts || s.steps >= min(budgets.ShrinkSteps, s.space.Limits.MaxStates) || s.runner.Stopped()
}

// try reports whether a schedule has led to a simpler counterexample.
func (s *shrinker) try(choices []model.Choice) bool {
	c, end, err := s.runner.Record(&search.LenientReplayer{Replayer: search.Replayer{Choices: choices}}, len(s.best.Choices))
	s.attempts, s.steps = s.attempts+1, s.steps+end.Cost
	if err != nil || !c.Violation.Found() || s.same && c.Violation != s.best.Violation {
		return false
	}
	simpler := slices.Compare(cost(c.Choices), cost(s.best.Choices)) < 0
	if simpler {
		s.best, s.improved = c, true
	}
	return simpler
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
func (s *shrinker) dropActors() {
	tried := map[string]bool{}
	for _, c := range s.best.Choices {
		if !tried[c.Actor] && !s.spent() {
			tried[c.Actor] = true
			s.try(slices.DeleteFunc(slices.Clone(s.best.Choices), func(d model.Choice) bool {
				return strings.HasPrefix(d.Actor+".", c.Actor+".")
			}))
		}
	}
}

// dropRanges leaves out ever shorter stretches of steps.
func (s *shrinker) dropRanges() {
	for size := len(s.best.Choices); size > 0; size /= 2 {
		for end := len(s.best.Choices); end > 0 && !s.spent(); end = min(end-size, len(s.best.Choices)) {
			s.try(slices.Delete(slices.Clone(s.best.Choices), max(end-size, 0), end))
		}
	}
}

func (s *shrinker) lowerPicks() {
	for i := 0; i < len(s.best.Choices); i++ {
		for k := 0; i < len(s.best.Choices) && k < len(s.best.Choices[i].Picks) && !s.spent(); k++ {
			if s.best.Choices[i].Picks[k].Value != 0 {
				edited := slices.Clone(s.best.Choices)
				edited[i].Picks = slices.Clone(edited[i].Picks)
				edited[i].Picks[k].Value = 0
				s.try(edited)
			}
		}
	}
}

// joinRuns swaps a stretch of one actor's steps with those between it and its next stretch.
func (s *shrinker) joinRuns() {
	for start := 0; start < len(s.best.Choices) && !s.spent(); {
		c := s.best.Choices
		skip := func(i int, same bool) int {
			for i < len(c) && (c[i].Actor == c[start].Actor) == same {
				i++
			}
			return i
		}
		gap := skip(start, true)
		again := skip(gap, false)
		end := skip(again, true)
		joined := again < end && (s.try(slices.Concat(c[:gap], c[again:end], c[gap:again], c[end:])) ||
			s.try(slices.Concat(c[:start], c[gap:again], c[start:gap], c[again:])))
		if !joined {
			start = gap
		}
	}
}
