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
	err := newCrew(p.Workers, func(i int) worker {
		return &sampler{sampling: p, index: i, choose: newStrategy()}
	}).do(p.part.Count)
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
	index   int
	runner  *runner
	choose  seeded
	endings []ending
	failing *counterexample // the last run, if it broke something
}

func (w *sampler) produce(from, to uint64) error {
	if w.runner == nil {
		m, err := w.machine(w.index)
		if err != nil {
			return err
		}
		if w.runner = w.newRunner(m); w.sketch != nil {
			w.runner.labels.catalog = &w.sketch.Catalog
		}
	}
	w.runner.hops, w.endings = w.runner.hops[:0], w.endings[:0]
	for job := from; job < to && !w.stopped(); job++ {
		w.choose.Seed(w.part.First + job)
		end, err := w.runner.play(w.choose, w.MaxSteps)
		if err != nil {
			return err
		}
		if w.endings = append(w.endings, end); end.broke.found() {
			return w.repeat(w.part.First+job, end)
		}
	}
	return nil
}

// repeat runs a failing seed again, to note its choices.
func (w *sampler) repeat(seed uint64, first ending) (err error) {
	again := *w.runner
	again.hops = nil
	w.choose.Seed(seed)
	w.failing, err = again.attempt(w.choose, first.steps)
	if err == nil && w.failing == nil && !w.stopped() {
		return errNotRepeatable(w.title())
	}
	return err
}

func (w *sampler) merge() bool {
	if w.limit = w.stoppedBy(); w.limit != "" {
		return false
	}
	hops := w.runner.hops
	for _, end := range w.endings {
		if w.sketch != nil {
			if !w.addRun(hops[:end.steps], end.outcome) {
				w.limit = table.MaxStates
				return false
			}
			hops = hops[end.steps:]
		}
		w.ran++
		if end.outcome.Kind == model.Limit {
			w.cut++
		}
	}
	w.seeds.Store(w.ran)
	if w.sketch != nil {
		w.states.Store(int64(w.sketch.States()))
	}
	w.found = w.failing
	return w.found == nil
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
