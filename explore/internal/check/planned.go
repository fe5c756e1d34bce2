package check

import (
	"slices"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/words"
)

// A program that runs whole schedules at a time is checked in stages. Each has a sample,
// uniform and PCT, and then more of the reduced search: that search alone could stay in
// one corner for a long time, and a large sample first would hold up a small proof.
const (
	firstSeeds  = 16 // of each strategy; they double with each stage
	maxSeeds    = 1024
	runsPerSeed = 8
	maxStageRun = 32 * maxSeeds

	// Once a run has been cut there can be no proof, and the search goes on only for a while.
	maxCutRuns    = 64
	runsAfterCut  = 10_000
	shorterBudget = 300_000 // for the search for a shorter failure, in the time of a step
)

// decideByPlans checks a program whose machines are planners.
func (c *checker) decideByPlans() (*table.Table, error) {
	r := c.result
	if r.Options.NoReduce || r.Options.Mode.FIFO {
		return c.decideByLevels()
	}
	reduced := c.space.NewDPOR()
	found, cut, err := c.runStages(reduced)
	if err != nil {
		return nil, err
	}
	r.Schedules, r.States, r.Transitions, r.Reduced, r.Limit = reduced.Runs, reduced.States, max(reduced.States-1, 0), true, reduced.Limit
	if r.Limit == "" && (cut || !reduced.Over()) {
		r.Limit = c.space.Session().StoppedBy()
		if r.Limit == "" && found == nil {
			r.Limit = table.MaxSteps
		}
	}
	c.noteObserved()
	if reduced.Diverged {
		r.Caveats = append(r.Caveats, "some runs took other steps on the same choices: look for a loop over a map "+
			"with more than 8 pointers as keys, or for something outside the program that changes")
	}
	var t *table.Table
	if found != nil {
		r.Limit, r.States = "", max(r.States, len(found.Choices)+1) // a sample counts no states
		return c.shrinkPlanned(found)
	}
	if r.Info.Observe().MayStall && !r.Options.Mode.AnyTimers {
		c.sampleEarlyTimers()
	}
	if r.Options.KeepGraph && c.space.Session().StoppedBy() == "" {
		var levels *search.ReplayBFS
		if levels, err = c.pictureLevels(); err == nil {
			t = levels.Graph.Table()
		}
	}
	return t, err
}

func (c *checker) noteObserved() {
	assumes, caveats := c.space.Observed(c.result.Limit != "")
	c.result.Scope.Assumes, c.result.Caveats = slices.Concat(assumes, model.Texts(c.result.Info.Notes, model.Assumption)), append(caveats, model.Texts(c.result.Info.Notes, model.Caveat)...)
	c.result.Scope.Deadlocks = true
}

// runStages returns the first counterexample, and whether any run was cut.
func (c *checker) runStages(reduced *search.DPOR) (_ *search.Counterexample, anyCut bool, _ error) {
	var next, cut, firstCutAt uint64
	for seeds := c.affordable(firstSeeds); ; seeds *= 2 {
		for _, pct := range []bool{false, true} {
			sample, err := c.space.Sample(search.SamplePlan{Seeds: table.Seeds{First: next, Count: min(seeds, maxSeeds)}, PCT: pct})
			if err != nil {
				return nil, false, err
			} else if sample.Found != nil {
				return sample.Found, false, nil
			}
			if next == 0 && !pct && sample.Cut > 0 && c.allowLongRuns() {
				return c.runStages(reduced)
			}
			cut += sample.Cut
			// A loop that can go on for as long as others let it would be unrolled one round at a time.
			limit := c.space.Limits.MaxSteps
			if longest := min(limit, limit/10+4*sample.Longest); next == 0 && !pct || longest > reduced.MaxSteps {
				reduced.MaxSteps = longest
			}
		}
		next += min(seeds, maxSeeds)
		for runs := min(seeds*runsPerSeed, maxStageRun); runs > 0 && !reduced.Over() && cut+reduced.Cut < maxCutRuns; runs -= min(runs, maxCutRuns) {
			if err := reduced.Advance(int(min(runs, maxCutRuns))); err != nil {
				return nil, false, err
			}
		}
		if anyCut = cut+reduced.Cut > 0; !anyCut {
			firstCutAt = reduced.Runs
		}
		enough := cut >= maxCutRuns || seeds >= maxSeeds && (reduced.Cut >= maxCutRuns-cut || reduced.Runs-firstCutAt > runsAfterCut)
		_, caveats := c.space.Observed(false) // with one there is no proof either, and seeds may still find something
		if reduced.Found != nil || reduced.Over() && !anyCut && len(caveats) == 0 || reduced.Limit != "" || c.space.Session().StoppedBy() != "" ||
			enough || reduced.Over() && seeds >= maxSeeds {
			return reduced.Found, anyCut, nil
		}
	}
}

// affordable returns a number of runs, or fewer if one run is costly.
func (c *checker) affordable(runs uint64) uint64 {
	const cheap = 1500
	choose := search.Uniform()
	choose.Seed(0)
	end, _ := c.space.Runner().Play(choose, c.space.Limits.MaxSteps) // the search meets any error again
	return max(runs/uint64(1+end.Cost/cheap), 2)
}

// allowLongRuns raises the default limit on steps, if a run ends within a larger one. Loops
// of many thousands of rounds are ordinary in tests.
func (c *checker) allowLongRuns() bool {
	const defaultSteps, longSteps = 10_000, 300_000
	if c.space.Limits.MaxSteps != defaultSteps {
		return false
	}
	choose := search.Uniform()
	choose.Seed(0)
	end, err := c.space.Runner().Play(choose, longSteps)
	if err != nil || end.Outcome.Kind == model.Limit || 2*end.Steps <= defaultSteps {
		return false
	}
	c.space.Limits.MaxSteps, c.result.Limits.MaxSteps = 2*end.Steps, 2*end.Steps
	return true
}

// sampleEarlyTimers adds a hint if a program that is clean under exact timers goes wrong
// once a timer fires early, as one may on a busy machine.
func (c *checker) sampleEarlyTimers() {
	const steps = 1000
	mode, seeds := c.space.Mode, c.affordable(100)
	mode.AnyTimers = true
	_ = c.space.Session().With(mode, func(space *search.Space) error { // the verdict does not depend on it
		space.Judge, space.Limits.MaxSteps = lenientJudge{c.judge}, min(space.Limits.MaxSteps, steps)
		sample, err := space.Sample(search.SamplePlan{Seeds: table.Seeds{Count: seeds}})
		if err == nil && sample.Found != nil {
			broke := sample.Found.Violation
			c.result.Scope.Hints = append(c.result.Scope.Hints, words.EarlyTimersHint+" ("+broke.Kind+": "+broke.Message+")")
		}
		return err
	})
}

// A lenientJudge passes a test that fails by its own word, as one does that finds its time is up.
type lenientJudge struct{ *judge }

func (j lenientJudge) State(holds uint64, end *model.Outcome) search.Violation {
	if broke := j.judge.State(holds, end); broke.Kind != Failed || end.Cause == model.Panic {
		return broke
	}
	return search.Violation{}
}

// pictureLevels finds the full graph, or as much of it as pictures have a use for.
func (c *checker) pictureLevels() (*search.ReplayBFS, error) {
	const states, budget = 20_000, 10_000_000
	c.space.Judge = nil
	defer func() { c.space.Judge = c.judge }()
	levels, err := c.space.NewReplayBFS(states)
	if err != nil {
		return nil, err
	}
	levels.MaxCost = budget
	return levels, levels.Run()
}

// shrinkPlanned shrinks a counterexample, and returns a graph that has it, if one is wanted.
func (c *checker) shrinkPlanned(found *search.Counterexample) (*table.Table, error) {
	r := c.result
	if r.Found = c.shrink(found, nil); !r.Options.KeepGraph {
		return nil, nil
	}
	levels, err := c.pictureLevels()
	if err != nil {
		return nil, err
	}
	r.Found = c.addTo(levels.Graph, r.Found)
	return levels.Graph.Table(), nil
}

func (c *checker) decideByLevels() (*table.Table, error) {
	r := c.result
	levels, err := c.space.NewReplayBFS(c.space.Limits.MaxStates)
	if err == nil {
		err = levels.Run()
	}
	if err != nil {
		return nil, err
	}
	if r.Limit, r.Shortest = levels.Limit, true; levels.Found != nil {
		r.Found = c.addTo(levels.Graph, c.tidy(levels.Found))
	}
	t := levels.Graph.Table()
	r.States, r.Transitions = len(t.States), len(t.Edges)
	c.noteObserved()
	return t, nil
}

// shorterByLevels looks for a shorter failure than one of some steps, and notes if there is none.
func (c *checker) shorterByLevels(steps int) *search.Counterexample {
	levels, err := c.space.NewReplayBFS(maxExtraStates)
	if err != nil {
		return nil
	}
	levels.MaxSteps, levels.MaxCost = steps-1, shorterBudget
	if levels.Run() != nil {
		return nil
	}
	c.result.Shortest = levels.Limit == "" || levels.Limit == table.MaxSteps
	return levels.Found
}
