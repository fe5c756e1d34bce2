package explore

import (
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A seeded strategy runs the schedule that a seed stands for.
type seeded interface {
	strategy
	Seed(uint64)
}

func uniform() seeded { return new(model.Random) }

// A sampling runs seeds in order. A check's ends at the first that breaks something.
type sampling struct {
	*search
	part   table.Seeds
	sketch *sketch // nil if no graph is wanted

	ran   uint64
	cut   uint64 // runs that reached MaxSteps
	found *counterexample
	limit table.Limit
}

func (s *search) newSampling(withGraph bool) (p *sampling, err error) {
	all := table.Seeds{First: s.FirstSeed, Count: s.Seeds}
	p = &sampling{search: s, part: all.Shard(s.Shard, s.Shards)}
	if withGraph {
		origin := s.origin()
		origin.Plan, origin.Shards = all, s.Shards
		p.sketch, err = s.newSketch(origin)
	}
	return p, err
}

func (p *sampling) run(newStrategy func() seeded) error {
	hire := func(i int) worker[runs] { return &sampler{sampling: p, index: i, choose: newStrategy()} }
	err := newCrew(p.Workers, hire, p.merge).do(p.part.Count)
	if p.sketch != nil {
		p.sketch.origin.Limit = p.limit
		if p.ran > 0 {
			p.sketch.origin.Seeds = []table.Seeds{{First: p.part.First, Count: p.ran}}
		}
	}
	return err
}

// A sampler is a worker whose jobs are seeds.
type sampler struct {
	*sampling
	index  int
	runner *runner
	choose seeded
}

// runs are what a sampler found.
type runs struct {
	hops    []hop
	endings []ending
	failing *counterexample // the last run, if it broke something
}

func (w *sampler) produce(found *runs, from, to uint64) error {
	*found = runs{hops: found.hops[:0], endings: found.endings[:0]}
	if w.runner == nil {
		m, err := w.machine(w.index)
		if err != nil {
			return err
		}
		if w.runner = w.newRunner(m); w.sketch != nil {
			w.runner.labels = &labeller{catalog: &w.sketch.Catalog}
		}
	}
	w.runner.hops = found.hops
	for job := from; job < to && !w.stopped(); job++ {
		w.choose.Seed(w.part.First + job)
		end, err := w.runner.play(w.choose, w.MaxSteps)
		if err != nil {
			return err
		}
		if found.hops, found.endings = w.runner.hops, append(found.endings, end); end.broke.found() {
			found.failing, err = w.repeat(w.part.First+job, end)
			return err
		}
	}
	return nil
}

// repeat runs a failing seed again, to note its choices.
func (w *sampler) repeat(seed uint64, first ending) (*counterexample, error) {
	again := *w.runner
	again.hops = nil
	w.choose.Seed(seed)
	failing, err := again.attempt(w.choose, first.steps)
	if err == nil && failing == nil && !w.stopped() {
		return nil, errNotRepeatable(w.title())
	}
	return failing, err
}

func (p *sampling) merge(found *runs) bool {
	if p.limit = p.stoppedBy(); p.limit != "" {
		return false
	}
	hops := found.hops
	for _, end := range found.endings {
		if p.sketch != nil {
			if !p.addRun(hops[:end.steps], end.outcome) {
				p.limit = table.MaxStates
				return false
			}
			hops = hops[end.steps:]
		}
		p.ran++
		if end.outcome.Kind == model.Limit {
			p.cut++
		}
	}
	p.seeds.Store(p.ran)
	if p.sketch != nil {
		p.states.Store(int64(p.sketch.States()))
	}
	p.found = found.failing
	return p.found == nil
}

func (p *sampling) addRun(hops []hop, end model.Outcome) bool {
	seed := p.part.First + p.ran
	if !p.sketch.origin.KeepsPath(seed) || len(hops) > table.PathSteps {
		return p.sketch.add(p.sketch.start, hops, end, nil)
	}
	path := table.Path{Seed: seed}
	added := p.sketch.add(p.sketch.start, hops, end, &path)
	if added {
		p.sketch.AddPath(path)
	}
	return added
}
