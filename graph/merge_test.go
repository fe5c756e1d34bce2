package graph_test

import (
	"bytes"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ravel/ravel/explore"
	"github.com/ravel/ravel/graph"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
	"github.com/ravel/ravel/internal/testenv"
	"github.com/ravel/ravel/programs"
	"github.com/ravel/ravel/sim"
)

func merge(t rapid.TB, graphs ...*graph.Graph) *graph.Graph {
	t.Helper()
	g, err := graph.Merge(graphs...)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func seeds(first, count uint64) *graph.Graph {
	return builtin("fib2:n=4", explore.Options{FirstSeed: first, Seeds: count})
}

func shard(i, n int) *graph.Graph {
	return builtin("fib2:n=4", explore.Options{Seeds: 100, Shard: i, Shards: n})
}

func TestAnyOrderAndGroupingGivesOneRun(t *testing.T) {
	testenv.Long(t)
	rapid.Check(t, func(r *rapid.T) {
		p := rapid.SampledFrom(append(programs.All(), plainRace)).Draw(r, "program")
		o := explore.Options{
			Seeds: rapid.Uint64Range(1, 30).Draw(r, "seeds"), FirstSeed: rapid.Uint64Max(5000).Draw(r, "first"),
			MaxSteps: rapid.IntRange(3, 60).Draw(r, "steps"), Workers: 1,
		}
		want := saved(r, search(p, o))
		o.Shards = rapid.IntRange(1, 4).Draw(r, "shards")
		var shards []*graph.Graph
		for o.Shard = range o.Shards {
			shards = append(shards, load(r, saved(r, search(p, o))))
		}
		for rest := shards; ; {
			rest = rapid.Permutation(rest).Draw(r, "order")
			n := rapid.IntRange(min(2, len(rest)), len(rest)).Draw(r, "group")
			merged := merge(r, append(slices.Clone(rest[:n]), rest[0])...)
			if rest = append(rest[n:], load(r, saved(r, merged))); len(rest) > 1 {
				continue
			}
			if !bytes.Equal(saved(r, merged), want) || !bytes.Equal(saved(r, merge(r, shards[0], merged)), want) {
				r.Fatalf("the shards of %s do not add up", p.Name)
			}
			return
		}
	})
}

func TestSeparatePlansMerge(t *testing.T) {
	low, middle, high := seeds(5, 600), seeds(605, 600), seeds(1205, 10)
	ends := merge(t, high, low)
	if got := ends.Missing(); !slices.Equal(got, []string{"seeds 605-1204"}) || ends.Summary().Seeds != 610 {
		t.Errorf("missing %q", got)
	}
	for _, g := range []*graph.Graph{merge(t, middle, ends), merge(t, merge(t, high, middle), low.TasksView())} {
		if !bytes.Equal(saved(t, g), saved(t, seeds(5, 1210))) {
			t.Error("differs from one run")
		}
	}
}

// A program that is not isolated also keeps the first run of each outcome, however late its seed.
func TestLateOutcomesKeepTheirRuns(t *testing.T) {
	draws := sim.Program{Setup: func(s *sim.Scheduler, _ sim.Args) {
		sim.Start(s, "main", func(*sim.Task) int64 { return s.Random(400) })
	}}
	o := explore.Options{Seeds: 1500}
	one := search(draws, o)
	full, ends := table.Of(one), map[uint32]bool{}
	for _, p := range full.Paths {
		ends[full.States[full.LastState(p)].End] = true
	}
	if late := len(full.Paths) - table.PathSeeds; late <= 0 || late > 100 || len(ends) != len(full.Outcomes) {
		t.Errorf("%d runs are kept, for %d of %d outcomes", len(full.Paths), len(ends), len(full.Outcomes))
	}
	o.Shards = 5
	var shards []*graph.Graph
	for o.Shard = range o.Shards {
		shards = append(shards, load(t, saved(t, search(draws, o))))
	}
	if merged := merge(t, merge(t, shards[3:]...), merge(t, shards[:3]...)); !bytes.Equal(saved(t, merged), saved(t, one)) {
		t.Error("differs from one run")
	}
}

func TestShardCutShortAndRunAgain(t *testing.T) {
	cut := builtin("fib2:n=4", explore.Options{Seeds: 100, Shard: 1, Shards: 4, MaxStates: 100})
	partial := merge(t, shard(0, 4), cut, shard(3, 4))
	if got := partial.Missing(); !slices.Equal(got, []string{"1/4", "2/4"}) || partial.Summary().Limit != "max-states" {
		t.Errorf("missing %q after limit %q", got, partial.Summary().Limit)
	}
	all := merge(t, cut, shard(0, 4), shard(1, 4), shard(2, 4), shard(3, 4))
	if !bytes.Equal(saved(t, all), saved(t, seeds(0, 100))) || all.Missing() != nil {
		t.Errorf("differs from one run, and misses %q", all.Missing())
	}
}

func TestMergeRefuses(t *testing.T) {
	sample := func(title string, o explore.Options) *graph.Graph {
		o.Seeds, o.FirstSeed = 10, 10
		return builtin(title, o)
	}
	version := func(result int, first uint64) *graph.Graph {
		return search(sim.Program{Name: "edited", Isolated: true, Setup: func(s *sim.Scheduler, _ sim.Args) {
			sim.Start(s, "main", func(*sim.Task) int { return result })
		}}, explore.Options{Seeds: 1, FirstSeed: first})
	}
	built := func(first uint64, code model.Code) *graph.Graph {
		g := seeds(first, 1)
		table.Of(g).Code = code
		return g
	}
	base := seeds(0, 10)
	for want, graphs := range map[string][]*graph.Graph{
		"no graphs": nil,
		"graphs 1 and 3 overlap in part: both ran seeds 5-9": {base, seeds(50, 1), seeds(5, 20)},
		"overlap in part":                       {shard(0, 2), shard(1, 3)},
		"different programs: fib2:n=4 and fib1": {base, sample("fib1", explore.Options{})},
		"different programs: fib2:n=4 and fib2": {base, sample("fib2", explore.Options{})},
		"--order":                               {base, sample("fib2:n=4", explore.Options{FIFO: true})},
		"--timers":                              {base, sample("fib2:n=4", explore.Options{AnyTimers: true})},
		"--max-steps: 10000 and 99":             {base, sample("fib2:n=4", explore.Options{MaxSteps: 99})},
		"graph 2 is from an exhaustive search":  {base, whole("fib2:n=4")},
		"edited: the same choice":               {version(1, 0), version(2, 1)},
		"graphs 1 and 2 are of different versions of fib2:n=4: the executable for ": {
			base, built(10, model.Code{"the executable for " + runtime.GOOS + "/" + runtime.GOARCH: 1}),
		},
		"graphs 1 and 3 are of different versions of fib2:n=4: b.py has changed": {
			load(t, saved(t, merge(t, built(0, model.Code{"a.py": 1}), built(1, model.Code{"a.py": 1, "b.py": 2})))),
			built(2, nil), built(3, model.Code{"b.py": 3}),
		},
		"edited: the same seeds": {version(1, 0), version(2, 0)},
	} {
		if _, err := graph.Merge(graphs...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
