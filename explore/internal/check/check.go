// Package check decides whether a program can fail, and explains a failure: it
// judges states and cycles, shrinks a schedule, and works out how likely that is.
package check

import (
	"maps"
	"slices"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/table"
)

// Options say how to check.
type Options struct {
	Mode      search.Mode
	Sample    search.SamplePlan // with no seeds, the search is exhaustive
	KeepGraph bool
	NoReduce  bool
	Symbolic  bool
}

// Sampled reports whether the check runs seeds.
func (o *Options) Sampled() bool { return o.Sample.Seeds.Count > 0 }

// maxExtraStates is how many states a check spends on a search other than the one that was asked for.
const maxExtraStates = 100_000

// A checker fills in a result, from searches of one space.
type checker struct {
	space  *search.Space
	judge  *judge
	result *Result

	trapped map[uint64]bool // if tasks were found stuck: the ids of the states in which they are
	held    uint64          // the properties that were true in some state of an exhaustive search
	cyclic  bool            // the graph of a breadth-first search may have a cycle
}

// withChecker opens the program, and returns the result that some work fills in.
func withChecker(session *search.Session, o Options, work func(*checker) error) (result *Result, err error) {
	o.Mode.Check = true
	err = session.With(o.Mode, func(space *search.Space) error {
		result = &Result{Info: space.Info, Options: o, Limits: space.Limits, Verdict: Inconclusive}
		c := &checker{space: space, judge: newJudge(space.Info.Properties), result: result}
		space.Judge = c.judge
		space.Outlines = !o.KeepGraph
		return work(c)
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// Check looks for a schedule that breaks something.
func Check(session *search.Session, o Options) (*Result, error) {
	mayLoop := false
	r, err := withChecker(session, o, func(c *checker) error {
		if o.Symbolic {
			return c.checkSymbolically()
		}
		err := c.check()
		mayLoop = c.cyclic || c.result.Limit != ""
		return err
	})
	if err == nil && r.Found == nil && mayLoop && r.Info.FIFORuntime != "" && !o.Mode.FIFO && !o.Sampled() {
		r, err = checkRealOrder(session, r)
	}
	if err != nil || r.Found == nil {
		return r, err
	}
	if err := r.confirm(session); err != nil {
		return nil, err
	}
	if r.Info.FIFORuntime != "" && !r.Options.Mode.FIFO {
		r.UnderFIFO = searchFIFO(session, r)
	}
	return r, nil
}

func (c *checker) check() error {
	r := c.result
	t, err := c.decide()
	if err != nil {
		return err
	}
	exhaustive := !r.Options.Sampled()
	if complete := exhaustive && r.Limit == "" && len(r.Caveats) == 0; complete && r.Found == nil && !c.space.Plans() {
		r.noteJudged(t, c.held, c.space.VisitsStates())
		if c.cyclic && r.mayHideEndlessRuns() {
			r.noteEndless(findEndless(t))
		}
	}
	if r.Limit == "" && exhaustive && (r.Found == nil && len(r.Caveats) == 0 || r.Found != nil && r.Found.Violation.Kind == Unreachable) {
		if t, err = c.confirmLive(t); err != nil {
			return err
		}
	}
	switch {
	case r.Found != nil:
		r.Verdict = Violated
		c.explain(t)
	case exhaustive && r.Limit == "" && len(r.Caveats) == 0:
		r.Verdict = Proved
	case exhaustive && r.Limit != "" && r.Limit != table.Interrupt:
		r.Growth, r.TrySymbolic = c.findGrowth(), c.space.SuggestsSymbolic(r.Limit)
	}
	if !r.Options.KeepGraph {
		return nil
	}
	if r.Reduced && r.Found == nil && !c.space.Plans() && c.space.Session().StoppedBy() == "" {
		// Pictures show the full graph, or as much of it as they have a use for.
		plan := c.space.FullPlan()
		plan.MaxStates = min(plan.MaxStates, maxExtraStates)
		b, err := c.space.BFS(plan)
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
	case c.space.Plans():
		return c.decideByPlans()
	case c.space.VisitsStates():
		t, err = c.decideByBreadth()
	default:
		t, err = c.decideByTree()
	}
	if err == nil {
		r.States, r.Transitions = len(t.States), len(t.Edges)
		r.Caveats, r.Apart = t.Caveats(), t.Apart()
		r.Scope.Assumes, _ = c.space.Observed(r.Limit != "")
		r.noteScope(t)
		r.noteIdleRules(t)
	}
	return t, err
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
	r.Seeds, r.CutRuns, r.Limit = sample.Seeds, sample.Cut, sample.Limit
	if sample.Found != nil {
		r.Found = c.shrink(sample.Found, sample.Graph)
	}
	if sample.Graph == nil {
		return nil, nil
	}
	return sample.Graph.Table(), nil
}

// maxEdgesAfterStop is the largest graph whose cycles are still judged once the session is stopped.
const maxEdgesAfterStop = 1 << 20

// conclude draws the conclusions of a breadth-first search.
func (c *checker) conclude(b *search.BFS) {
	r, t := c.result, b.Table
	r.Limit, r.Reduced, r.Found = t.Limit, len(b.Reduced) > 0, nil
	c.cyclic, c.held = mayHaveCycle(t), b.Held
	switch {
	case b.First.Found():
		r.Found, r.Shortest = c.shortestPath(b)
		r.Met = slices.SortedFunc(maps.Keys(b.Broken), func(v, w search.Violation) int { return int(b.Broken[v]) - int(b.Broken[w]) })
	case t.Limit != "" && c.space.Session().StoppedBy() != "" && len(t.Edges) > maxEdgesAfterStop:
	default:
		if r.Found = c.findLasso(b); r.Found == nil && t.Limit == "" {
			r.Found = c.judge.findUnreached(t, b.Held)
		}
	}
}

// probeSeeds is how many seeds are tried before a tree is searched. Depth first,
// a search may never come back from a large tree to a failure near its root.
const probeSeeds = 1000

func (c *checker) decideByTree() (*table.Table, error) {
	r := c.result
	tree, err := c.space.NewDFS()
	if err != nil {
		return nil, err
	}
	seeds := min(probeSeeds, tree.MaxNodes/tree.MaxSteps/10)
	probe, err := c.space.Sample(search.SamplePlan{Seeds: table.Seeds{Count: uint64(seeds)}})
	if err != nil {
		return nil, err
	}
	if probe.Found != nil {
		tree.Found = c.shrink(probe.Found, tree.Graph)
		tree.MaxSteps = len(tree.Found.Choices) - 1
	}
	err = tree.Run()
	if err != nil && tree.Found == nil {
		return nil, err
	}
	t := tree.Table()
	c.held = tree.Held
	r.Limit, r.Found, r.Shortest, r.Schedules = tree.Limit, tree.Found, tree.Limit == "" && err == nil, tree.Schedules()
	if r.Found == nil && tree.Limit == "" {
		r.Found = c.judge.findUnreached(t, tree.Held)
	}
	return t, nil
}

// explain tidies a counterexample, and works out how likely it is and how it could have been avoided.
func (c *checker) explain(t *table.Table) {
	r := c.result
	if r.Found.Violation.Kind == Unreachable {
		r.setSchedule(nil)
		return
	}
	judged := t != nil && t.Holds != nil && !r.Reduced
	if judged {
		r.Found = c.tidy(r.Found)
	}
	r.setSchedule(c.space.Recall(r.Found))
	if t != nil {
		r.Found.Mark(t)
	}
	// Whether an Eventually property is broken depends on the path, and not on the state.
	if broke := r.Found.Violation; judged && (broke.Kind != Liveness || broke == endless()) {
		futures := c.newFutures(t, broke)
		if r.LastChance = futures.lastChance(); r.LastChance != nil && r.LastChance.Step > 0 && r.LastChance.Instead.Text == "" {
			r.LastChance.Instead = c.space.Word(r.Found.Choices[:r.LastChance.Step-1], r.LastChance.Instead)
		}
		if figures := t.Figures(); figures.Complete && !figures.Cyclic {
			r.Odds = &Odds{Probability: table.Round(futures.chance[futures.region[0]]), Exact: true}
			return
		}
	}
	r.Odds = c.sampleOdds(r.Found)
}
