package symbolic

import (
	"slices"

	"github.com/ravel/ravel/explore/internal/symbolic/diagram"
	"github.com/ravel/ravel/internal/model"
)

// Findings are what [Check] found.
type Findings struct {
	Size           Size
	Steps          []model.Step // one for each move that was learned
	PropertiesSeen uint64       // the Sometimes properties that hold in some state

	Broken  bool
	Choices []model.Choice // if something is broken: a run that shows it
	Loop    int            // if tasks are stuck while the program goes on: how many of the last choices repeat for ever

	// If nothing is broken, Runs are some schedules that together take Covered of the Steps.
	Runs    [][]model.Choice
	Covered int
	// Endless then says that from some states no run can end, and Unfinished that a task that is no daemon cannot finish there.
	Endless, Unfinished bool
}

// Check looks for a state in which a step fails, tasks are stuck, or an Always or AtEnd property does not hold.
func Check(m model.SlotMachine, properties []model.Property, limits Limits) (*Findings, error) {
	f := &Findings{Size: initialSize()}
	limit, err := attempt(func() {
		p := newProgram(m, &budget{limits: limits})
		p.onMove = func(learned *move) {
			f.Steps = append(f.Steps, m.Outline())
			learned.choice = f.Steps[len(f.Steps)-1].Choice
		}
		s := f.Size.measure(p)
		returned, deadlocked := s.ends()
		bad := s.forest.Union(s.forest.Union(deadlocked, s.aboutToFail()), s.judge(properties, returned, &f.PropertiesSeen))
		if bad != diagram.Empty {
			f.Choices, f.Broken = choicesOf(s.runTo(bad)), true
			return
		}
		endless := s.endless(returned)
		if stuck := s.stuck(endless); stuck != diagram.Empty {
			stem, loop := s.lassoIn(stuck)
			f.Choices, f.Loop, f.Broken = choicesOf(slices.Concat(stem, loop)), len(loop), true
		} else {
			f.Runs, f.Covered = p.coveringRuns()
			f.Endless, f.Unfinished = endless != diagram.Empty, s.cannotFinish(endless)
		}
	})
	f.Size.Limit = limit
	return f, err
}

func choicesOf(moves []*move) []model.Choice {
	choices := make([]model.Choice, len(moves))
	for i, m := range moves {
		choices[i] = m.choice
	}
	return choices
}

func (s *space) aboutToFail() diagram.Set {
	var guards []diagram.Move
	for _, m := range s.program.moves {
		if m.fails {
			guards = append(guards, s.compileMove(&move{reads: m.reads}))
		}
	}
	return s.forest.Image(s.reached, s.forest.Relation(guards), diagram.Everything)
}

// judge returns the states that break an Always or AtEnd property, and notes the Sometimes properties that hold.
func (s *space) judge(properties []model.Property, returned diagram.Set, held *uint64) (bad diagram.Set) {
	for i, property := range properties {
		states := s.reached
		if property.Kind == model.AtEnd {
			states = returned
		}
		start := func() (model.Query, error) { return s.program.machine.Property(i) }
		s.evaluate(states, start, func(q model.Query, part diagram.Set) {
			if sought := property.Kind == model.Sometimes || property.Kind == model.Premise; sought && q.True {
				*held |= 1 << i
			} else if !sought && !q.True {
				bad = s.forest.Union(bad, part)
			}
		})
	}
	return bad
}
