package check

import (
	"time"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// sampleVariations runs seeds under other values of what a clean search has fixed, and its
// runs have used. It returns the result of a violation, if there is one.
func sampleVariations(session *search.Session, clean *Result, uses model.Varied) (*Result, error) {
	if uses&^model.VariedDate == 0 {
		return nil, nil
	}
	count := search.DefaultBudgets().Variations
	if !clean.Info.Plans {
		count = search.DefaultBudgets().CostlyVariations
	}
	for i := range count {
		if session.StoppedBy() != "" {
			break
		}
		o := clean.Options
		o.Mode.Variation = vary(o.Mode.Variation, uses, i)
		r, err := withChecker(session, o, func(c *checker) error {
			c.space.Limits.MaxSteps = clean.Limits.MaxSteps
			cut, err := c.sampleVariation(count, i)
			if cut {
				hint := "runs with other hash seeds, processors or times of day were sampled less than usual, to stay within --timeout"
				clean.Scope.Hints = appendNew(clean.Scope.Hints, []string{hint})
			}
			return err
		})
		if err != nil && session.StoppedBy() == "" {
			return nil, err
		}
		if err == nil && r.Found != nil {
			return r, nil
		}
	}
	return nil, nil
}

// sampleVariation runs the i-th of some equal parts of a sample. It reports whether time ran short.
func (c *checker) sampleVariation(parts, i int) (cut bool, err error) {
	r, budgets := c.result, c.space.Budgets
	var sample *search.Sample
	if plan := r.Options.Sample; r.Options.Sampled() {
		plan.Seeds = plan.Seeds.Shard(i, parts)
		sample, err = c.space.Sample(plan)
	} else {
		seeds := budgets.CostlyVariationSeeds
		if r.Info.Plans {
			seeds = affordable(c.space, budgets.VariationSeeds)
		}
		sample = c.space.NewSample(uint64(i*seeds), false)
		allowed := c.space.Session().Timeout() / time.Duration(budgets.VariationShare*parts)
		cut, err = advanceWithin(sample, seeds, allowed)
	}
	if err != nil || sample.Found == nil {
		return cut, err
	}
	r.Seeds, r.Found = sample.Seeds(), c.shrink(sample.Found)
	return false, c.concludeViolated()
}

// advanceWithin runs seeds in growing batches, and starts no more once some time has passed, unless that is 0.
func advanceWithin(sample *search.Sample, seeds int, allowed time.Duration) (cut bool, err error) {
	start := time.Now()
	for done := 0; done < seeds && !sample.Over() && err == nil; done = int(sample.Runs) {
		if done > 0 && allowed > 0 && time.Since(start) > allowed {
			return true, nil
		}
		err = sample.Advance(min(max(done, 2), seeds-done))
	}
	return false, err
}

// vary returns the i-th variation of the parts that are in use.
func vary(v model.Variation, uses model.Varied, i int) model.Variation {
	if uses&model.VariedSeed != 0 {
		v.Seed = uint64(i + 1)
	}
	if uses&model.VariedProcessors != 0 {
		processors := [...]int{8, 1, 4, 3}
		v.Processors = processors[i%len(processors)]
	}
	if uses&model.VariedPhase != 0 {
		v.Phase = time.Duration(hash.Join(uint64(i), 0) % uint64(24*time.Hour))
	}
	return v
}
