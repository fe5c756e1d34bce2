package check

import (
	"cmp"
	"fmt"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/text"
)

// stages are the portfolio for a program that runs whole schedules at a time. Each stage has
// a sample of each strategy, and then more of DPOR. DPOR alone could stay in one corner for a
// long time, and a large sample first would hold up a small proof.
type stages struct {
	space   *search.Space
	samples []*search.Sample
	dpor    *search.DPOR

	firstSeeds    int
	runsBeforeCut uint64 // that DPOR had made at the end of the last stage in which no run was cut
}

// decideInStages checks a program whose machines are planners.
func (c *checker) decideInStages() (t *table.Table, err error) {
	r, s := c.result, newStages(c.space)
	r.Limits.MaxSteps = c.space.Limits.MaxSteps
	found, err := s.portfolio().Run(s.enough)
	if err != nil {
		return nil, err
	}
	r.Schedules, r.States, r.Transitions, r.Reduced = s.dpor.Runs, s.dpor.States, max(s.dpor.States-1, 0), true
	if found == nil && (s.cutRuns() > 0 || !s.dpor.Complete) {
		r.Limit = cmp.Or(s.dpor.Limit, c.space.Session().StoppedBy(), table.MaxSteps)
	}
	c.noteObserved()
	if found != nil {
		r.States = max(r.States, len(found.Choices)+1) // a sample counts no states
		r.Found = c.shrink(found)
	} else {
		r.Caveats = append(r.Caveats, s.caveats(r.Limit)...)
	}
	if r.Options.KeepGraph && (found != nil || c.space.Session().StoppedBy() == "") {
		t, r.Found, err = c.pictureWith(r.Found)
	}
	return t, err
}

// newStages goes by the run of the first seed. If that is costly, the first stage is smaller. If it is
// long, the default limit on steps is raised, as loops of many thousands of rounds are ordinary in tests.
func newStages(space *search.Space) *stages {
	limits, budgets := &space.Limits, space.Budgets
	first, _ := space.Runner().PlaySeed(0, limits.MaxSteps) // the search meets any error again
	if !limits.StepsGiven && 2*first.Steps > limits.MaxSteps {
		whole, err := space.Runner().PlaySeed(0, budgets.LongRun)
		if err == nil && whole.Outcome.Kind != model.Limit {
			limits.MaxSteps = max(limits.MaxSteps, 2*whole.Steps)
		}
	}
	return &stages{
		space:      space,
		samples:    []*search.Sample{space.NewSample(0, false), space.NewSample(0, true)},
		dpor:       space.NewDPOR(),
		firstSeeds: budgets.Affordable(budgets.FirstSeeds, first.Cost),
	}
}

func (s *stages) portfolio() (p search.Portfolio) {
	for _, sample := range s.samples {
		p = append(p, search.Member{Search: sample, Share: s.sampleShare})
	}
	return append(p, search.Member{Search: s.dpor, Share: s.dporShare})
}

// size doubles with each stage, for longer than any share grows.
func (s *stages) size(stage int) int { return s.firstSeeds << min(stage, 20) }

func (s *stages) sampleShare(stage int) int { return min(s.size(stage), s.space.Budgets.StageSeeds) }

// dporShare also tells DPOR what the samples have shown.
func (s *stages) dporShare(stage int) int {
	limits, budgets := s.space.Limits, s.space.Budgets
	s.dpor.MaxCut = budgets.CutRuns - int(s.cutRuns()-s.dpor.Cut)
	if !limits.StepsGiven {
		// A loop that can go on for as long as others let it would be unrolled one round at a time.
		longest := 0
		for _, sample := range s.samples {
			longest = max(longest, sample.Longest)
		}
		s.dpor.MaxSteps = min(limits.MaxSteps, limits.MaxSteps/10+4*longest)
	}
	return min(s.size(stage)*budgets.RunsPerSeed, budgets.StageRuns)
}

func (s *stages) cutRuns() uint64 {
	cut := s.dpor.Cut
	for _, sample := range s.samples {
		cut += sample.Cut
	}
	return cut
}

// enough is called after each stage.
func (s *stages) enough(stage int) (bool, error) {
	if s.isDecided(stage) {
		return true, nil
	}
	if stage < s.space.Budgets.MidwayStage {
		return false, nil
	}
	return false, s.space.ReachMidway()
}

// isDecided reports whether there is a proof, or there can be none and the search has gone on for a while.
func (s *stages) isDecided(stage int) bool {
	budgets, cut := s.space.Budgets, s.cutRuns()
	if cut == 0 {
		s.runsBeforeCut = s.dpor.Runs
	}
	caveats := model.Texts(s.space.Observe().Notes, model.Caveat)
	switch {
	case s.dpor.Complete && cut == 0 && len(caveats) == 0:
		return true
	case int(cut-s.dpor.Cut) >= budgets.CutRuns: // the samples alone have so many
		return true
	case s.size(stage) < budgets.StageSeeds:
		return false
	}
	return s.dpor.Complete || int(cut) >= budgets.CutRuns || int(s.dpor.Runs-s.runsBeforeCut) > budgets.RunsAfterCut
}

// caveats name what has narrowed the search, beyond the user's limits.
func (s *stages) caveats(limit table.Limit) (caveats []string) {
	if s.dpor.Cut > 0 && s.dpor.MaxSteps < s.space.Limits.MaxSteps {
		caveats = append(caveats, fmt.Sprintf("runs of over %s, except in samples; with --max-steps, every run may take that many",
			text.Count(s.dpor.MaxSteps, "step")))
	}
	if limit == table.MaxSteps && !s.dpor.Complete {
		caveats = append(caveats, fmt.Sprintf("the rest of the search, which was given up once %s had reached the limit on steps",
			text.Count(s.cutRuns(), "run")))
	}
	if s.dpor.Diverged {
		caveats = append(caveats, "some runs took other steps on the same choices: look for an order that "+
			"depends on addresses, or for something outside the program that changes")
	}
	return caveats
}

// pictureWith finds the full graph, or as much of it as pictures have a use for. It marks
// a counterexample there, unless that is nil, and returns it in the form that was marked.
func (c *checker) pictureWith(found *search.Counterexample) (*table.Table, *search.Counterexample, error) {
	plan := c.space.PlanOf(c.space.Budgets.PictureStates)
	plan.MaxCost = c.space.Budgets.PictureCost
	if !c.space.Info.Plans || c.space.Mode.MaxStall > 0 { // stalls multiply the states
		plan.MaxStates = min(plan.MaxStates, c.space.Budgets.ExternalStates)
	}
	c.space.Judge, c.space.Midway = nil, nil
	picture, err := c.space.Enumerate(plan)
	c.space.Judge = c.judge
	switch {
	case err != nil:
		return nil, found, err
	case found == nil:
		return picture.Table(), nil, nil
	}
	found = c.space.AddRun(picture.Graph, found)
	t := picture.Table()
	found.Mark(t)
	return t, found, nil
}

// affordable returns a number of runs, or fewer if the run of the first seed is costly.
func affordable(space *search.Space, runs int) int {
	first, _ := space.Runner().PlaySeed(0, space.Limits.MaxSteps) // the search meets any error again
	return space.Budgets.Affordable(runs, first.Cost)
}
