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
	count := session.Budgets().Variations
	if !clean.Info.Plans {
		count = session.Budgets().CostlyVariations
	}
	for i := range count {
		if session.StoppedBy() != "" {
			break
		}
		o := clean.Options
		o.Mode.Variation = vary(o.Mode.Variation, uses, i)
		r, err := withChecker(session, o, func(c *checker) error {
			c.space.Limits.MaxSteps = clean.Limits.MaxSteps
			return c.sampleVariation(count, i)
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

// sampleVariation runs the i-th of some equal parts of a sample.
func (c *checker) sampleVariation(parts, i int) error {
	r := c.result
	plan := r.Options.Sample
	if r.Options.Sampled() {
		plan.Seeds = plan.Seeds.Shard(i, parts)
	} else {
		plan.Seeds.Count = uint64(affordable(c.space, c.space.Budgets.VariationSeeds))
		plan.Seeds.First = uint64(i) * plan.Seeds.Count
	}
	sample, err := c.space.Sample(plan)
	if err != nil || sample.Found == nil {
		return err
	}
	r.Seeds, r.Found = sample.Seeds(), c.shrink(sample.Found)
	return c.concludeViolated()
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
