package search

import (
	"slices"

	"github.com/ravel/ravel/internal/model"
)

// A detour is a schedule that leaves a run which is in the graph already, by its last choice.
type detour struct {
	before []model.Choice
	choice model.Choice // with its first picks; the others are left to the run
	// lastPick follows those picks, unless it is the zero Pick. Detours share the ones before it until they are taken.
	lastPick model.Pick
}

// Surround adds the runs around a failing one to a planner's graph, until one of them ends well.
//
// It goes depth first from the failure backwards. So when it finds a good end, the graph has all
// that can follow the later steps of the failing run, and can show which step was the last
// chance. It draws no conclusion itself, and just stops at its budget or at an error.
func (s *Space) Surround(g *RunGraph, found *Counterexample) {
	runner := s.Runner()
	runner.NoteFor(g)
	var actors [][]string // that could move, in each state of the last run
	runner.watch = func() { actors = append(actors, arrival(runner, nil).actors) }

	visited := map[uint64]bool{}
	var pending []detour
	prefix, fixed := found.Choices, detour{}
	for runs, cost := 0, 0; runs < s.Budgets.SurroundRuns && cost < s.Budgets.PictureCost; runs++ {
		actors = actors[:0]
		run, end, err := runner.Record(&LenientReplayer{Replayer: Replayer{Choices: prefix}}, 2*len(found.Choices)+s.Budgets.SurroundSteps)
		if err != nil || runner.Stopped() {
			return
		}
		g.Add(run)
		if end.Outcome.Kind == model.Returned {
			return
		}
		cost += end.Cost

		for i := len(fixed.before); i < len(run.Choices); i++ {
			if runs > 0 && i == len(fixed.before) { // the other actors of this state are pending already
				pending = append(pending, otherPicks(run.Choices, i, len(fixed.choice.Picks))...)
				continue
			}
			state := g.start
			if i > 0 {
				state = run.taken[i-1].id
			}
			if visited[state] {
				break
			}
			visited[state] = true
			pending = append(pending, otherActors(run.Choices, i, actors[i])...)
			pending = append(pending, otherPicks(run.Choices, i, 0)...)
		}
		if len(pending) == 0 {
			return
		}
		fixed, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if fixed.lastPick.Of > 0 {
			fixed.choice.Picks = append(slices.Clip(fixed.choice.Picks), fixed.lastPick)
		}
		prefix = append(slices.Clip(fixed.before), fixed.choice)
	}
}

func otherActors(choices []model.Choice, step int, actors []string) (detours []detour) {
	for _, actor := range actors {
		if actor != choices[step].Actor {
			detours = append(detours, detour{before: choices[:step], choice: model.Choice{Actor: actor}})
		}
	}
	return detours
}

// otherPicks returns the detours that keep the first picks of a step, and change a later one.
func otherPicks(choices []model.Choice, step, kept int) (detours []detour) {
	made := choices[step]
	for i := kept; i < len(made.Picks); i++ {
		other := made.Picks[i]
		for other.Value = 0; other.Value < other.Of && !other.Wide; other.Value++ {
			if other.Value != made.Picks[i].Value {
				detours = append(detours, detour{choices[:step], model.Choice{Actor: made.Actor, Picks: made.Picks[:i]}, other})
			}
		}
	}
	return detours
}
