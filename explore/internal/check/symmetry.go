package check

import (
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// Symmetry describes a search that has counted a state and its images as one.
type Symmetry struct {
	WithReduction bool // the search has also used partial-order reduction
	Compared      int  // how many states were compared with an image, to test the program's claim
	Complete      bool // every state of the search was compared with every one of its images
}

// searchBySymmetry relies on the program's claim, and searches again without it where that turns out not to be sound.
func (c *checker) searchBySymmetry(plan search.Plan) (*search.BFS, error) {
	r := c.result
	b, err := c.testAndSearch(plan)
	switch {
	case errors.Is(err, model.ErrIrreducible):
		r.noSymmetry = "a step has too many choices to compare"
	case err != nil || b == nil:
		r.Symmetry = nil
		return nil, err
	case b.Merged != model.MergeImages:
		r.noSymmetry = "the search had to do without reduction, as it must if tasks loop while an exact timer is pending"
		return b, nil
	case b.Table.Limit == "" && mayHaveStuckTask(b.Table):
		r.noSymmetry = "some task always waits while others go on for ever, and only a search without it can tell if that is the same task"
	default:
		return b, nil
	}
	r.Symmetry = nil
	return c.space.BFS(plan)
}

// testAndSearch tests the claim on some runs, searches, and tests the claim along the graph of a clean search.
func (c *checker) testAndSearch(plan search.Plan) (*search.BFS, error) {
	claim, budgets, r := c.space.Info.Symmetry, c.space.Budgets, c.result
	r.Symmetry = new(Symmetry)
	c.space.TakeForOne(model.MergeHistories)
	mirrors := claim.Mirrors()
	first := mirrors
	first.Count = mirrors.Basic
	_, err := c.testSymmetry(first, slices.Values(c.someRuns(budgets.SymmetryRuns)), budgets.SymmetryStepsFirst)
	if _, refuted := errors.AsType[model.Asymmetry](err); refuted || errors.Is(err, model.ErrIrreducible) || search.MustStartOver(err) {
		return nil, err // the search meets any other error, unless a violation comes first
	}
	plan.Symmetric = true
	b, err := c.space.BFS(plan)
	if err != nil || b == nil || b.Merged != model.MergeImages {
		return b, err
	}
	t := b.Table
	b.PropertiesSeen, r.Symmetry.WithReduction = claim.WithImages(b.PropertiesSeen), len(b.Reduced) > 0
	if t.Limit != "" || b.First.Found() {
		return b, nil
	}
	complete, err := c.testSymmetry(mirrors, runsThrough(t), budgets.SymmetrySteps+len(t.Edges))
	r.Symmetry.Complete, t.Limit = complete && mirrors.All, c.space.Session().StoppedBy()
	return b, err
}

// someRuns returns the choices of some random runs, as far as they can be run.
func (c *checker) someRuns(count int) [][]model.Choice {
	runs, choose := [][]model.Choice{nil}, search.Uniform()
	for seed := range uint64(count) {
		choose.Seed(seed)
		run, _, err := c.space.Runner().Record(choose, min(c.space.Budgets.SimulatorSide.Run, c.space.Limits.MaxSteps))
		if err != nil {
			break
		}
		runs = append(runs, run.Choices)
	}
	return runs
}

// testSymmetry follows the runs in one mirror after another, and reports whether a budget of steps was enough for
// that. The basic mirrors share the budget evenly, and the others get what those leave.
func (c *checker) testSymmetry(mirrors model.Mirrors, runs iter.Seq[[]model.Choice], budget int) (complete bool, err error) {
	complete = true
	for i := range mirrors.Count {
		mirror, share := mirrors.New(i), budget/max(mirrors.Basic-i, 1)
		for run := range runs {
			if _, steps := mirror.SoFar(); steps >= share || c.space.Session().StoppedBy() != "" {
				complete = false
				break
			}
			if err := mirror.Follow(run); err != nil {
				return false, err
			}
		}
		states, steps := mirror.SoFar()
		c.result.Symmetry.Compared, budget = c.result.Symmetry.Compared+states, budget-steps
	}
	return complete, nil
}

// runsThrough lists a run to each state of a graph. First come the states that are the first to have some
// step, or some values of the properties, as those are the most likely to show something new.
func runsThrough(t *table.Table) iter.Seq[[]model.Choice] {
	var novel []uint32
	for _, e := range firstEdges(t) {
		novel = append(novel, t.Source(e))
	}
	seen := map[uint64]bool{}
	for s, holds := range t.Holds {
		if !seen[holds] {
			seen[holds], novel = true, append(novel, uint32(s))
		}
	}
	paths := t.ShortestPaths()
	return func(yield func([]model.Choice) bool) {
		for i := range len(novel) + len(t.States) {
			var state uint32
			if i < len(novel) {
				state = novel[scattered(i, len(novel))]
			} else {
				state = uint32(scattered(i-len(novel), len(t.States)))
			}
			if !yield(choicesOf(t, paths.To(state))) {
				return
			}
		}
	}
}

// scattered returns the i-th of the numbers below n, in an order whose every beginning is spread over them all.
func scattered(i, n int) int {
	const stride = math.MaxUint32 + 16 // a prime above any n
	return int(uint64(i) * (stride % uint64(n)) % uint64(n))
}

// firstEdges returns the first edge that has each step.
func firstEdges(t *table.Table) (edges []uint32) {
	listed := make([]bool, len(t.Steps))
	for _, e := range t.EachEdge {
		if step := t.Edges[e].Step; !listed[step] {
			listed[step], edges = true, append(edges, e)
		}
	}
	return edges
}

func choicesOf(t *table.Table, edges []uint32) []model.Choice {
	choices := make([]model.Choice, len(edges))
	for i, e := range edges {
		choices[i] = t.Steps[t.Edges[e].Step].Choice
	}
	return choices
}

// mayHaveStuckTask reports whether a graph with symmetry has a region with no way out, in whose every state
// some task would be stuck if it never moved again. The graph does not tell whether it is always the same task.
func mayHaveStuckTask(t *table.Table) bool {
	if !hasCycleAndWait(t) {
		return false
	}
	r := newRegions(t, func(uint32) bool { return true })
	doubtful, paths := r.closed(), t.ShortestPaths()
	for s := range uint32(len(t.States)) {
		if doubtful[r.of[s]] {
			doubtful[r.of[s]] = stuckAmong(paths.Contents(s).Tasks, nil).Found()
		}
	}
	return slices.Contains(doubtful, true)
}

// confirmSteps runs live to each distinct step of a graph with symmetry, in which only the shortest paths are sure to be runs.
func (c *checker) confirmSteps(machine model.Machine, t *table.Table) error {
	edges, paths := firstEdges(t), t.ShortestPaths()
	confirmed := map[uint32]bool{}
	for i, budget := 0, c.liveBudget(t)/2; i < len(edges) && budget > 0 && c.space.Session().StoppedBy() == ""; i++ {
		last := edges[len(edges)-1-scattered(i, len(edges))]
		if confirmed[t.Edges[last].Step] {
			continue
		}
		run := append(paths.To(t.Source(last)), last)
		if err := c.confirmSchedule(machine, choicesOf(t, run)); err != nil {
			return err
		}
		for _, e := range run {
			confirmed[t.Edges[e].Step] = true
		}
		budget -= len(run)
	}
	c.result.Live.Steps, c.result.Live.Distinct = len(confirmed), len(edges)
	return nil
}

// noteSymmetry says in the scope what has become of the program's claim.
func (r *Result) noteSymmetry() {
	claim := r.Info.Symmetry
	switch {
	case claim == nil || r.Options.NoReduce:
	case r.Symmetry != nil && (!r.Symmetry.Complete || r.Symmetry.WithReduction):
		r.Scope.Assumes = slices.Insert(r.Scope.Assumes, 0, claim.Members(", and also ")+" are interchangeable, as the program declares")
	case claim.Unusable+r.noSymmetry != "":
		r.Scope.Hints = append(r.Scope.Hints, "symmetry was not used: "+claim.Unusable+r.noSymmetry)
	}
}
