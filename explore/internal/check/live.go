package check

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/ravel/ravel/explore/internal/search"
	"github.com/ravel/ravel/internal/array"
	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A memoised search runs each piece of the program's code once, and trusts the program's
// declaration that it would do the same in every order and every round of a loop. Before
// a proof, live runs test that declaration: they are aimed along the graph's edges, and each
// step must lead to the state that the search found.

// How the live runs spend their budget.
const (
	liveGuards     = 8    // a live step also runs every guard, and so many count as one more step
	liveVisits     = 4    // times that each edge is taken, if the budget allows
	liveRounds     = 8    // each loop is left after 1, 2 and so on up to this many rounds
	liveManyRounds = 1000 // and once after as many as its share of the budget allows, up to this
	liveLoopStates = 2000 // that are searched for the way round one loop
)

// LiveRuns says how far live runs have confirmed a graph.
type LiveRuns struct {
	Runs            int
	Steps, Distinct int // they took Steps of the Distinct different steps that the graph has
}

// confirmLive returns an error if live runs contradict the graph of a complete search.
// Otherwise it returns the graph that the result now rests on.
func (c *checker) confirmLive(t *table.Table) (*table.Table, error) {
	machine, err := c.space.LiveMachine()
	if machine == nil {
		return t, err
	}
	r := c.result
	defer func() { r.Limit = cmp.Or(r.Limit, c.space.Session().StoppedBy()) }()
	if r.Symmetry != nil {
		err = c.confirmSteps(machine, t)
	} else {
		r.Live, err = c.walkLive(machine, t, c.liveBudget(t))
	}
	if err != nil || !r.Reduced {
		return t, err
	}
	// Reduction leaves out the orders of steps that seem to share nothing, which is just what is in doubt.
	b, err := c.space.BFS(c.space.PlanOf(c.space.Budgets.UnreducedStates))
	if err != nil {
		return nil, err
	}
	if b.First.Found() {
		c.conclude(b)
		return b.Table, nil
	}
	return t, c.confirmFrom(machine, b.Table)
}

// confirmFrom runs live along a graph of all moves, and beyond it if a limit has cut it.
func (c *checker) confirmFrom(machine model.LiveMachine, near *table.Table) error {
	budget := c.liveBudget(near)
	if near.Limit != "" {
		budget /= 2
	}
	done, err := c.walkLive(machine, near, budget)
	c.result.Live.Runs += done.Runs
	if err != nil || near.Limit == "" {
		return err
	}
	return c.confirmOrders(machine, budget)
}

// liveBudget returns how many steps the live runs along a graph may take.
func (c *checker) liveBudget(t *table.Table) int {
	budgets, rules := c.space.Budgets, c.space.Runner().Run.Machine.(model.SlotMachine).Rules()
	return (budgets.LiveSteps + len(t.Edges)/budgets.LiveEdgeShare) / (1 + rules/liveGuards)
}

// walkLive runs live along the edges of a graph, for about so many steps.
func (c *checker) walkLive(machine model.LiveMachine, t *table.Table, total int) (LiveRuns, error) {
	defer machine.SkipQueries(false)
	w := &liveWalker{
		space: c.space, table: t, paths: t.ShortestPaths(), total: total,
		visits: array.Make[uint8](len(t.Edges)), confirmed: make([]bool, len(t.Steps)), done: LiveRuns{Distinct: len(t.Steps)},
	}
	err := search.EachLive(c.space, machine, w.plan, func(m model.LiveMachine, run liveRun) error { return c.follow(t, m, run) })
	if diverged, found := errors.AsType[*divergenceError](err); found {
		err = c.explainDivergence(t, diverged)
	}
	return w.done, err
}

// A liveWalker plans runs along the edges of a graph. It goes by the graph alone, so the
// plan is the same however many workers make the runs.
type liveWalker struct {
	space  *search.Space
	table  *table.Table
	paths  table.ShortestPaths
	random model.Random
	yield  func(liveRun) bool // nil once no more runs are wanted

	total, budget int // in steps
	visits        []uint8
	confirmed     []bool     // by step
	planned       hash.Index // the hashes of all beginnings of the runs so far
	done          LiveRuns
}

func (w *liveWalker) plan(yield func(liveRun) bool) {
	t := w.table
	w.random.Seed(0)
	w.yield, w.budget = yield, w.total/2
	for e := uint32(0); int(e) < len(t.Edges) && w.done.Steps < w.done.Distinct; e++ {
		if w.confirmed[t.Edges[e].Step] {
			continue
		}
		if !w.goesOn() {
			break
		}
		w.run(append(w.paths.To(t.Source(e)), e))
	}
	w.budget += w.total / 4
	w.walkLoops()
	w.budget += w.total / 4
	w.walkEdges()
}

func (w *liveWalker) goesOn() bool {
	return w.budget > 0 && w.yield != nil && w.space.Session().StoppedBy() == ""
}

// walkLoops goes round one loop through each distinct step that lies on any. That includes
// a rule that seems to change nothing at the end of a run, as it may count in a plain variable.
func (w *liveWalker) walkLoops() {
	t := w.table
	edges, r := loopEdges(t)
	for i := 0; i < len(edges) && w.goesOn(); i++ {
		start, loop := t.Source(edges[i]), []uint32{edges[i]}
		if next, looked := t.Edges[edges[i]].To, 0; next != start {
			back := route(t, next, func(from uint32, e table.Edge) bool { looked++; return looked < liveLoopStates && r.stays(from, e) },
				func(e table.Edge) bool { return e.To == start })
			w.budget -= looked / 10
			if back == nil {
				continue
			}
			loop = append(loop, back...)
		}
		stem, share := w.paths.To(start), w.budget/(len(edges)-i)
		w.run(slices.Concat(stem, slices.Repeat(loop, min(max(share/2/len(loop), liveRounds), liveManyRounds))))
		for rounds := 1; rounds < liveRounds && w.goesOn(); rounds++ {
			w.run(slices.Concat(stem, slices.Repeat(loop, rounds)))
		}
	}
}

// loopEdges returns the first edge of each step that lies on a cycle. The regions are nil if every
// cycle has just one edge. States are numbered breadth first, so any other has an edge to a lower number.
func loopEdges(t *table.Table) (edges []uint32, r *regions) {
	listed := make([]bool, len(t.Steps))
	list := func(e uint32) {
		if step := t.Edges[e].Step; !listed[step] {
			listed[step], edges = true, append(edges, e)
		}
	}
	hasLongCycle := false
	for from := uint32(0); int(from) < len(t.States) && !hasLongCycle; from++ {
		for i, e := range t.Out(from) {
			hasLongCycle = hasLongCycle || e.To < from
			if !listed[e.Step] && e.To == from {
				list(t.First[from] + uint32(i))
			}
		}
	}
	if !hasLongCycle {
		return edges, nil
	}
	clear(listed)
	edges, r = nil, regionsOver(t, anyEdge)
	for from, e := range t.EachEdge {
		if r.of[from] == r.of[t.Edges[e].To] {
			list(e)
		}
	}
	return edges, r
}

// walkEdges takes each edge a few times. It goes through them in a scattered order,
// so that a budget which is too small is spread over the whole graph.
func (w *liveWalker) walkEdges() {
	n := len(w.visits)
	for wanted := uint8(1); wanted <= liveVisits; wanted++ {
		for i := 0; i < n && w.goesOn(); i++ {
			if e := uint32(scattered(i, n)); w.visits[e] < wanted {
				w.run(append(w.paths.To(w.table.Source(e)), e))
			}
		}
	}
}

// run plans to take some edges from the start, and then to go on towards an end, where what a step has hidden may show.
func (w *liveWalker) run(edges []uint32) {
	const furtherSteps = 64
	t, at, given := w.table, uint32(0), len(edges)
	w.done.Runs, w.budget = w.done.Runs+1, w.budget-1
	if t.Limit != "" { // runs through such a graph are short, so most of their time goes to the set-up
		w.budget -= len(t.Setup.Tasks)
	}
	beginnings := []uint64{0}
	for i := 0; ; i++ {
		if i >= given {
			if t.States[at].End != 0 || len(t.Out(at)) == 0 || i >= given+furtherSteps && w.visits[w.leastTaken(at)] > 0 {
				break
			}
			edges = append(edges, w.leastTaken(at))
		}
		e := edges[i]
		if step := t.Edges[e].Step; !w.confirmed[step] {
			w.confirmed[step] = true
			w.done.Steps++
		}
		w.visits[e] = min(w.visits[e], math.MaxUint8-1) + 1
		w.budget, at = w.budget-1, t.Edges[e].To
		beginnings = append(beginnings, hash.Join(beginnings[i], uint64(e)))
	}
	_, added := w.planned.AddAll(nil, nil, beginnings)
	if !w.yield(liveRun{edges, len(beginnings) - len(added)}) {
		w.yield = nil
	}
}

// leastTaken prefers a step that was never confirmed, then the edge with the fewest visits, then a fault.
func (w *liveWalker) leastTaken(state uint32) (best uint32) {
	t, least := w.table, int64(math.MaxInt64)
	for e := t.First[state]; e < t.First[state+1]; e++ {
		cost := 8*int64(w.visits[e]) + w.random.Below(4)
		if w.confirmed[t.Edges[e].Step] {
			cost += 1 << 16
		}
		if slices.ContainsFunc(t.Steps[t.Edges[e].Step].Picks, func(p model.Pick) bool { return p.Fault != 0 && p.Value == 1 }) {
			cost -= 2
		}
		if cost < least {
			best, least = e, cost
		}
	}
	return best
}
