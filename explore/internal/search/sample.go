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

// A Sample is what some seeds found. Under a judge it ends at the first that breaks something.
type Sample struct {
	Seeds   table.Seeds // those that were run
	Cut     uint64      // runs that reached the limit on steps
	Longest int         // the most steps of a run that did not
	Found   *Counterexample
	Limit   table.Limit
	Graph   *RunGraph // nil unless the plan keeps it
}

// A sampling is a sample that is being taken.
type sampling struct {
	space  *Space
	first  uint64 // the seed of job 0
	result Sample
}

// Sample runs seeds on all workers.
func (s *Space) Sample(plan SamplePlan) (_ *Sample, err error) {
	part := plan.Seeds.Shard(plan.Shard, max(plan.Shards, 1))
	p := &sampling{space: s, first: part.First, result: Sample{Seeds: table.Seeds{First: part.First}}}
	if plan.KeepGraph {
		origin := s.origin()
		origin.Exhaustive, origin.Plan, origin.Shards = false, plan.Seeds, max(plan.Shards, 1)
		p.result.Graph, err = s.newRunGraph(origin)
	}
	newStrategy := Uniform
	if err == nil && plan.PCT {
		newStrategy, err = s.newPCT()
	}
	if err != nil {
		return nil, err
	}
	newWorker := func(i int) worker[runs] { return &sampler{sampling: p, index: i, choose: newStrategy()} }
	err = newOrderedPool(s.Limits.Workers, newWorker, p.merge).do(part.Count)
	if g := p.result.Graph; g != nil {
		if g.origin.Limit = p.result.Limit; p.result.Seeds.Count > 0 {
			g.origin.Seeds = []table.Seeds{p.result.Seeds}
		}
	}
	return &p.result, err
}

// A sampler is a worker whose jobs are seeds.
type sampler struct {
	sampling *sampling
	index    int
	runner   *Runner
	choose   Seeded
}

// runs are what a sampler found.
type runs struct {
	taken   []takenStep
	ends    []End
	failing *Counterexample // the last run, if it broke something
}

func (w *sampler) produce(found *runs, from, to uint64) error {
	space, first := w.sampling.space, w.sampling.first
	*found = runs{taken: found.taken[:0], ends: found.ends[:0]}
	if w.runner == nil {
		m, err := space.runners.of(w.index)
		if err != nil {
			return err
		}
		if w.runner = space.newRunner(m); w.sampling.result.Graph != nil {
			w.runner.NoteFor(w.sampling.result.Graph)
		}
	}
	w.runner.taken = found.taken
	maxSteps := space.Limits.MaxSteps
	for job := from; job < to && !space.stopped(); job++ {
		w.choose.Seed(first + job)
		w.runner.ahead = int(to - job - 1)
		end, err := w.runner.Play(w.choose, maxSteps)
		if err != nil {
			return err
		}
		if found.taken, found.ends = w.runner.taken, append(found.ends, end); end.Broke.Found() {
			found.failing, err = w.repeat(first+job, end.Steps)
			return err
		}
	}
	return nil
}

// repeat runs a failing seed again, to note its choices.
func (w *sampler) repeat(seed uint64, steps int) (*Counterexample, error) {
	again := *w.runner
	again.taken, again.ahead = nil, 0
	w.choose.Seed(seed)
	failing, end, err := again.Record(w.choose, steps)
	switch {
	case err != nil || again.Stopped():
		return nil, err
	case !end.Broke.Found():
		return nil, Unrepeatable(w.sampling.space.Title())
	}
	return failing, nil
}

func (p *sampling) merge(found *runs) bool {
	session, result := p.space.session, &p.result
	if result.Limit = session.StoppedBy(); result.Limit != "" {
		return false
	}
	taken := found.taken
	for _, end := range found.ends {
		if result.Graph != nil {
			if !result.Graph.addSeed(p.first+result.Seeds.Count, taken[:end.Steps], end.Outcome) {
				result.Limit = table.MaxStates
				return false
			}
			taken = taken[end.Steps:]
		}
		result.Seeds.Count++
		if end.Outcome.Kind == model.Limit {
			result.Cut++
		} else {
			result.Longest = max(result.Longest, end.Steps)
		}
	}
	session.seeds.Store(result.Seeds.Count)
	if result.Graph != nil {
		session.states.Store(int64(result.Graph.builder.States()))
	}
	result.Found = found.failing
	return result.Found == nil
}

// addSeed adds the run of a seed, and keeps its path if it is among the first.
func (g *RunGraph) addSeed(seed uint64, taken []takenStep, end model.Outcome) bool {
	if !g.origin.KeepsPath(seed) || len(taken) > table.PathSteps {
		return g.add(g.start, taken, end, nil)
	}
	path := table.Path{Seed: seed}
	added := g.add(g.start, taken, end, &path)
	if added {
		g.builder.AddPath(path)
	}
	return added
}
