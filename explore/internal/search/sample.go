package search

import (
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A Seeded strategy runs the schedule that a seed stands for.
type Seeded interface {
	Strategy
	Seed(uint64)
}

// Uniform returns the strategy under which each open move is as likely as any other.
func Uniform() Seeded { return new(uniform) }

// A SamplePlan says which seeds to run, and how.
type SamplePlan struct {
	Seeds         table.Seeds // of all shards
	Shard, Shards int
	PCT           bool
	KeepGraph     bool
}

// A Sample is the search that runs one seed after another, on all workers.
type Sample struct {
	Progress
	First   uint64    // the seed of the first run
	Longest int       // the most steps of a run that was not cut
	Graph   *RunGraph // nil unless a plan keeps it
	Visit   func(End) // if set, is called for each run, in the order of the seeds

	space       *Space
	pct         bool
	newStrategy func() Seeded
	next        uint64 // the seed of job 0
}

// NewSample returns a sample that has yet to run its first seed.
func (s *Space) NewSample(first uint64, pct bool) *Sample {
	return &Sample{First: first, space: s, pct: pct, newStrategy: Uniform}
}

// Sample runs the seeds of a plan.
func (s *Space) Sample(plan SamplePlan) (_ *Sample, err error) {
	part := plan.Seeds.Shard(plan.Shard, max(plan.Shards, 1))
	p := s.NewSample(part.First, plan.PCT)
	if plan.KeepGraph {
		origin := s.origin()
		origin.Exhaustive, origin.Plan, origin.Shards = false, plan.Seeds, max(plan.Shards, 1)
		if p.Graph, err = s.newRunGraph(origin); err != nil {
			return nil, err
		}
	}
	err = p.Advance(int(min(part.Count, ToTheEnd)))
	if g := p.Graph; g != nil {
		g.origin.Limit = p.Limit
		if p.Runs > 0 {
			g.origin.Seeds = []table.Seeds{p.Seeds()}
		}
	}
	return p, err
}

// Seeds returns those that were run.
func (p *Sample) Seeds() table.Seeds { return table.Seeds{First: p.First, Count: p.Runs} }

// Advance implements [Search].
func (p *Sample) Advance(seeds int) (err error) {
	if p.pct {
		if p.newStrategy, err = p.space.newPCT(); err != nil {
			return err
		}
	}
	p.next = p.First + p.Runs
	newWorker := func(i int) worker[runs] { return &sampler{sample: p, index: i, choose: p.newStrategy()} }
	return newOrderedPool(p.space.Limits.Workers, newWorker, p.merge).do(uint64(seeds))
}

// A sampler is a worker whose jobs are seeds.
type sampler struct {
	sample *Sample
	index  int
	runner *Runner
	choose Seeded
}

// runs are what a sampler found.
type runs struct {
	taken   []takenStep
	ends    []End
	failing *Counterexample // the last run, if it broke something
}

func (w *sampler) produce(found *runs, from, to uint64) (err error) {
	p := w.sample
	*found = runs{taken: found.taken[:0], ends: found.ends[:0]}
	if w.runner == nil {
		if w.runner, err = p.space.workerRunner(w.index); err != nil {
			return err
		}
		w.runner.runsAhead = true
		if p.Graph != nil {
			w.runner.NoteFor(p.Graph)
		}
	}
	w.runner.taken = found.taken
	var last End
	seeds := table.Seeds{First: p.next + from, Count: to - from}
	err = w.runner.EachSeed(w.choose, seeds, p.space.Limits.MaxSteps, func(end End) bool {
		last, found.taken, found.ends = end, w.runner.taken, append(found.ends, end)
		return !end.Broke.Found()
	})
	if last.Broke.Found() {
		found.failing, err = w.runner.repeat(w.choose, seeds.First+uint64(len(found.ends)-1), last.Steps)
	}
	return err
}

func (p *Sample) merge(found *runs) bool {
	session := p.space.session
	if stopped := session.StoppedBy(); stopped != "" && found.failing == nil {
		p.Limit = stopped
		return false
	}
	taken := found.taken
	for _, end := range found.ends {
		if p.Graph != nil {
			if !p.Graph.addSeed(p.First+p.Runs, taken[:end.Steps], end.Outcome) {
				p.Limit = table.MaxStates
				return false
			}
			taken = taken[end.Steps:]
		}
		p.Runs, p.Cost = p.Runs+1, p.Cost+end.Cost
		if p.Visit != nil {
			p.Visit(end)
		}
		if end.Outcome.Kind == model.Limit {
			p.Cut++
		} else {
			p.Longest = max(p.Longest, end.Steps)
		}
	}
	session.seeds.Store(p.Runs)
	if p.Graph != nil {
		session.states.Store(int64(p.Graph.builder.States()))
	}
	p.Found = found.failing
	return p.Found == nil
}

// addSeed adds the run of a seed, and keeps its path if the filter wants it.
func (g *RunGraph) addSeed(seed uint64, taken []takenStep, end model.Outcome) bool {
	if !g.paths.Keeps(&g.origin, seed, len(taken), end) {
		return g.add(g.start, taken, end, nil)
	}
	path := table.Path{Seed: seed}
	added := g.add(g.start, taken, end, &path)
	if added {
		g.builder.AddPath(path)
	}
	return added
}
