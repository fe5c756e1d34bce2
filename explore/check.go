package explore

import (
	"context"
	"maps"
	"slices"

	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// Check looks for a schedule that fails, deadlocks or breaks one of the program's
// properties. Only an exhaustive search that meets no limit proves that there is none.
func Check(ctx context.Context, p Program, o Options) (*Report, error) {
	if err := o.complete(); err != nil {
		return nil, err
	}
	r, err := investigate(ctx, p, o, (*search).check)
	if err != nil || r.found == nil {
		return r, err
	}
	if r.info.NativeFIFO && !o.FIFO {
		r.underFIFO = askFIFO(ctx, p, o, r)
	}
	return r, r.narrate(context.WithoutCancel(ctx), p)
}

// investigate runs a search that fills in a report.
func investigate(ctx context.Context, p Program, o Options, work func(*search, *Report) error) (*Report, error) {
	var r *Report
	err := conduct(ctx, p, o, model.Settings{Check: true}, func(s *search) error {
		r = s.newReport()
		return work(s, r)
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (s *search) check(r *Report) error {
	t, err := s.decide(r)
	if err != nil {
		return err
	}
	switch {
	case r.found != nil:
		r.Verdict = Violated
		s.lookBack(r, t)
	case s.Seeds == 0 && r.Limit == "" && len(r.caveats) == 0:
		r.Verdict = Proved
	case s.Seeds == 0 && r.Limit != "":
		r.growth = s.findGrowth()
	}
	if s.NoGraph {
		return nil
	}
	if r.reduced && r.found == nil {
		// Pictures show the full graph, or as much of it as they have a use for.
		b, err := s.searchBreadth(plan{maxStates: min(s.MaxStates, glance), maxSteps: s.MaxSteps})
		if err != nil {
			return err
		}
		t = b.record.table
	}
	r.Graph = table.As[graph.Graph](t)
	return nil
}

// glance is how many states a check spends on something other than the search that was asked for.
const glance = 100_000

// decide searches, and returns the graph if it kept one.
func (s *search) decide(r *Report) (t *table.Table, err error) {
	switch {
	case s.Seeds > 0:
		t, err = s.decideBySeeds(r)
	case s.merges():
		t, err = s.decideByBreadth(r)
	default:
		t, err = s.decideByTree(r)
	}
	if t != nil && s.Seeds == 0 {
		r.States, r.transitions = len(t.States), len(t.Edges)
		r.noteSteps(t)
	}
	return t, err
}

func (s *search) decideBySeeds(r *Report) (*table.Table, error) {
	p, err := s.newSampling(!s.NoGraph)
	newStrategy := uniform
	if err == nil && s.PCT {
		newStrategy, err = s.newPCT()
	}
	if err == nil {
		err = p.run(newStrategy)
	}
	if err != nil {
		return nil, err
	}
	r.Seeds, r.firstSeed, r.cutRuns, r.Limit = p.ran, p.part.First, p.cut, string(p.limit)
	if p.found != nil {
		r.unshrunk = len(p.found.choices)
		r.found = s.shrink(p.found, p.sketch)
	}
	if p.sketch == nil {
		return nil, nil
	}
	return p.sketch.table(), nil
}

func (s *search) decideByBreadth(r *Report) (*table.Table, error) {
	full := plan{maxStates: s.MaxStates, maxSteps: s.MaxSteps}
	first := full
	if !s.NoReduce {
		first.scope = model.ReducedMoves
	}
	b, err := s.searchBreadth(first)
	if err != nil {
		return nil, err
	}
	r.takeIn(b)
	if !b.reduced || r.found == nil && b.limit != table.MaxSteps {
		return b.record.table, nil
	}
	// Reduction serves only to prove. It lengthens the way to a failure, even past MaxSteps.
	if r.found == nil {
		full.maxStates = min(full.maxStates, glance)
	}
	whole, err := s.searchBreadth(full)
	if err != nil {
		return nil, err
	}
	if whole.first.found() || whole.limit == "" {
		r.takeIn(whole)
		return whole.record.table, nil
	}
	if r.found != nil {
		r.unshrunk = len(r.found.choices)
		r.found = s.shrink(r.found, nil)
	}
	return b.record.table, nil
}

// takeIn draws the conclusions of a breadth-first search.
func (r *Report) takeIn(b *breadth) {
	t := b.record.table
	r.Limit, r.reduced, r.found = string(t.Limit), b.reduced, nil
	if b.first.found() {
		r.found, r.shortest = b.counterexample()
		r.met = slices.SortedFunc(maps.Keys(b.broken), func(v, w violation) int { return int(b.broken[v]) - int(b.broken[w]) })
	} else if r.found = b.judge.findLasso(t, b.info.MustEnd); r.found == nil && t.Limit == "" {
		r.found = b.judge.findUnreached(t, b.held)
	}
}

// findUnreached judges the Sometimes properties after a search that met no limit.
func (j *judge) findUnreached(t *table.Table, held uint64) *counterexample {
	if broke := j.unmet(model.Sometimes, held); broke.found() && len(t.Caveats()) == 0 {
		return &counterexample{violation: broke}
	}
	return nil
}

// probeSeeds is how many seeds are tried before a tree is searched. Depth first,
// a search may never come back from a large tree to a failure near its root.
const probeSeeds = 1000

func (s *search) decideByTree(r *Report) (*table.Table, error) {
	t, err := s.newTree()
	if err != nil {
		return nil, err
	}
	probe := &sampling{search: s, part: table.Seeds{Count: uint64(min(probeSeeds, s.MaxStates/s.MaxSteps/10))}}
	if err := probe.run(uniform); err != nil {
		return nil, err
	}
	if probe.found != nil {
		r.unshrunk = len(probe.found.choices)
		t.found = s.shrink(probe.found, t.sketch)
		t.maxSteps = len(t.found.choices) - 1
	}
	err = t.run()
	if err != nil && t.found == nil {
		return nil, err
	}
	g := t.table()
	r.Limit, r.found, r.shortest, r.schedules = string(t.limit), t.found, t.limit == "" && err == nil, t.schedules
	if r.found == nil && t.limit == "" {
		r.found = s.judge.findUnreached(g, t.held)
	}
	for _, p := range s.info.Properties {
		if p.Kind == model.Eventually {
			r.caveats = append(r.caveats, `"`+p.Name+`" is an Eventually property, which only an isolated program can prove`)
		}
	}
	return g, nil
}
