// Package check decides whether a program can fail. It chooses the searches that the
// program allows, judges the states and cycles that they find, and gives the verdict.
package check

import (
	"cmp"
	"time"

	"github.com/ravel/ravel/explore/internal/explain"
	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/explore/internal/token"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// Options say how to check.
type Options struct {
	Mode      search.Mode
	Sample    search.SamplePlan // with no seeds, the search is exhaustive
	KeepGraph bool
	NoReduce  bool
	Symbolic  bool
	Saved     []*token.Schedule // to try first
	Delay     time.Duration     // a failed assertion that needs a longer stall is no violation; 0 excuses none
}

// Sampled reports whether the check runs seeds.
func (o *Options) Sampled() bool { return o.Sample.Seeds.Count > 0 }

// A checker fills in a result, from searches of one space.
type checker struct {
	space  *search.Space
	judge  *judge
	result *Result

	trapped map[uint64]bool // if tasks were found stuck: the ids of the states in which they are
	seen    uint64          // the properties that were true in some state of an exhaustive search
	cyclic  bool            // the graph of a breadth-first search may have a cycle

	needsNoReport bool // only what fails is wanted, so no schedule is shrunk
}

// withChecker opens the program, and returns the result that some work fills in.
func withChecker(session *search.Session, o Options, work func(*checker) error) (result *Result, err error) {
	o.Mode.Check = true
	err = session.With(o.Mode, func(space *search.Space) error {
		o.Mode = space.Mode
		result = &Result{Info: space.Info, Options: o, Limits: space.Limits, Verdict: Inconclusive}
		c := &checker{space: space, judge: newJudge(space.Info.Properties), result: result}
		space.Judge, c.judge.longestStall = c.judge, cmp.Or(o.Delay, model.AnyStall)
		space.JudgeLoop, space.Outlines = c.judgePlannedLoop, !o.KeepGraph
		return work(c)
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (c *checker) check() error {
	r := c.result
	t, err := c.decide()
	if err != nil {
		return err
	}
	c.space.Midway = nil
	// Only a program with an order of its own is searched again for a loop, which costs more than this test.
	r.mayLoop = r.Limit != "" || c.cyclic && r.Info.FIFORuntime != "" && t.HasCycle()
	if r.isProof() && !r.Info.Plans {
		r.noteJudged(t, c.seen, c.space.VisitsStates())
		if c.cyclic && r.mayHideEndlessRuns() && c.mayAnalyse(t) {
			r.noteEndless(findEndless(t))
		}
	}
	// That something is unreachable rests on the whole graph, as a proof does.
	if r.isProof() || r.Limit == "" && r.Found != nil && r.Found.Violation.Kind == Unreachable {
		if t, err = c.confirmLive(t); err != nil {
			return err
		}
	}
	switch {
	case r.Found != nil:
		r.Verdict = Violated
		c.explain(t)
	case r.isProof():
		r.Verdict = Proved
	case !r.Options.Sampled() && r.Limit != "" && r.Limit != table.Interrupt:
		r.Growth, r.TrySymbolic = explain.FindGrowth(c.space), c.space.SuggestsSymbolic(r.Limit)
	}
	if !r.Options.KeepGraph {
		return nil
	}
	if r.Symmetry != nil {
		t = nil // its edges may lead to images
	}
	if r.Reduced && (r.Found == nil || r.Symmetry != nil) && !r.Info.Plans && c.space.Session().StoppedBy() == "" {
		// Pictures show the full graph, or as much of it as they have a use for.
		b, err := c.space.BFS(c.space.PlanOf(c.space.Budgets.ExtraStates))
		if err != nil {
			return err
		}
		t = b.Table
	}
	r.Table = t
	return nil
}

// decide searches, and returns the graph if it kept one.
func (c *checker) decide() (t *table.Table, err error) {
	r := c.result
	switch {
	case r.Options.Sampled():
		return c.decideBySeeds()
	case r.Info.Plans && !r.Options.NoReduce && !r.Options.Mode.FIFO:
		return c.decideInStages()
	case r.Info.Plans:
		t, err = c.decideByEveryMove()
	case c.space.VisitsStates():
		t, err = c.decideByBFS()
	default:
		t, err = c.decideByDFS()
	}
	if err != nil {
		return nil, err
	}
	r.States, r.Transitions = len(t.States), len(t.Edges)
	if !r.Info.Plans { // the notes of a planner cover its steps
		r.noteSteps(t)
		r.noteIdleRules(t)
	}
	c.noteObserved()
	r.noteSymmetry()
	return t, nil
}

func (c *checker) decideBySeeds() (*table.Table, error) {
	r := c.result
	// Live, each seed has just the run that "ravel run" shows, whatever the program declares.
	if err := c.space.RunLive(); err != nil {
		return nil, err
	}
	plan := r.Options.Sample
	plan.KeepGraph = r.Options.KeepGraph
	sample, err := c.space.Sample(plan)
	if err != nil {
		return nil, err
	}
	r.Seeds, r.CutRuns, r.Limit = sample.Seeds(), sample.Cut, sample.Limit
	if sample.Found != nil {
		r.Found = c.space.AddRun(sample.Graph, c.shrink(sample.Found))
	}
	if sample.Graph == nil {
		return nil, nil
	}
	return sample.Graph.Table(), nil
}

// decideByEveryMove checks a planner with no reduction and no sample.
func (c *checker) decideByEveryMove() (*table.Table, error) {
	r := c.result
	all, err := c.space.Enumerate(c.space.FullPlan())
	if err != nil {
		return nil, err
	}
	r.Limit = all.Limit
	if all.Found != nil {
		r.Found = c.space.AddRun(all.Graph, c.shrink(all.Found))
	}
	return all.Table(), nil
}

func (c *checker) decideByDFS() (*table.Table, error) {
	r, plan := c.result, c.space.FullPlan()
	tree, err := c.space.NewDFS(plan)
	if err != nil {
		return nil, err
	}
	probe := c.space.NewSample(0, false)
	if err := probe.Advance(min(c.space.Budgets.ProbeSeeds, plan.MaxStates/plan.MaxSteps/10)); err != nil {
		return nil, err
	}
	if probe.Found != nil {
		tree.Found = c.space.AddRun(tree.Graph, c.shrink(probe.Found))
		tree.MaxSteps = len(tree.Found.Choices) - 1
	}
	err = tree.Advance(search.ToTheEnd)
	if err != nil && tree.Found == nil {
		return nil, err
	}
	t := tree.Table()
	c.seen = tree.PropertiesSeen
	r.Limit, r.Found, r.Shortest, r.Schedules = tree.Limit, tree.Found, tree.Limit == "" && err == nil, tree.Runs
	if r.Found == nil && tree.Limit == "" {
		r.Found = c.judge.findUnreached(t, c.seen)
	}
	return t, nil
}
