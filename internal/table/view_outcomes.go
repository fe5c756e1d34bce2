package table

import (
	"slices"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// The outcomes view tells all results apart if that takes at most maxExactNodes. Otherwise
// it tells apart as many as fit in maxCoarseNodes, as it always does after a check, where
// the way to the failure matters more than the differences between good results.
const (
	maxExactNodes  = 20
	maxCoarseNodes = 8
)

// OutcomesView returns the view that keeps of each state only the results that it can
// still reach. Its edges are the steps that decide a run, and a run takes each at most
// once. Where a check has marked a failure, breaking a property is a result of its own.
//
// If there would be too many nodes, the later results of each kind are taken together.
// Its steps list no tasks or variables.
func (t *Table) OutcomesView() *Table {
	if t.Kind() == OutcomesView {
		return t
	}
	t = t.Whole()
	checked := t.Mark != nil
	classes := t.resultClasses(checked)
	f := t.findFutures(classes.bit, checked)
	sets := map[uint64]bool{}
	for _, reach := range f.reach {
		sets[reach&^unknownBit] = true
	}
	ids := classes.fit(sets)
	g := grouping{kind: OutcomesView, name: OutcomesView, ids: make([]uint64, len(t.States)), setup: t.Setup, chance: f.chances()}
	g.contents = func(step *model.Step, _ uint64) { step.Tasks, step.Vars = nil, nil }
	g.contents(&g.setup, 0)
	followed := f.followed()
	g.follows = func(s uint32) bool { return followed[s] && !f.stops(s) }
	t.eachStateBreadthFirst(func(s uint32) {
		if followed[s] {
			g.ids[s] = ids[f.of(s)&^unknownBit]
		}
		for _, e := range t.Out(s) {
			if !followed[e.To] && g.ids[e.To] == 0 {
				g.ids[e.To] = g.ids[s] // it lies beyond a broken property, and joins that node
			}
		}
	})
	doom := f
	if !checked && len(t.Holds) > 0 {
		doom = t.badFutures() // f goes by outcomes alone, and passes broken properties
	}
	view := t.merge(g, doom)
	for s, at := range view.View.NodeOf {
		if node := &view.View.Nodes[at]; followed[s] {
			if node.Ahead == nil {
				node.Ahead = classes.results(f.of(uint32(s)))
			}
			node.Loops = node.Loops || f.onCycle(uint32(s))
			node.Unknown += int(f.of(uint32(s)) & unknownBit)
		}
	}
	return view
}

// onCycle reports whether a run can come back to a state, other than by idling at its end.
func (f *futures) onCycle(state uint32) bool {
	return !f.stops(state) && slices.ContainsFunc(f.onward(state), func(e Edge) bool { return f.component[e.To] == f.component[state] })
}

// followed returns, for each state, whether a run can reach it without passing one at which it stops.
func (f *futures) followed() []bool {
	reached := make([]bool, len(f.reach))
	reached[f.component[0]] = true
	followed := make([]bool, len(f.States))
	for _, s := range slices.Backward(f.order) {
		if followed[s] = reached[f.component[s]]; followed[s] && !f.stops(s) {
			for _, e := range f.Out(s) {
				reached[f.component[e.To]] = true
			}
		}
	}
	return followed
}

// resultClasses number the results of a table, with the bad ones first.
type resultClasses struct {
	all     []Result
	index   map[Result]int
	kinds   []Result // a result for each kind, which stands for those of that kind from all[apart] on
	apart   int      // how many of the first results are told apart
	checked bool
}

// maxApart leaves room in a set of 64 bits for each kind of result.
const maxApart = 48

func (t *Table) resultClasses(checked bool) *resultClasses {
	c := &resultClasses{index: map[Result]int{}, checked: checked}
	breaks := map[model.Outcome]map[string]bool{}
	for _, r := range t.Results() {
		if breaks[r.Outcome] == nil {
			breaks[r.Outcome] = map[string]bool{}
		}
		breaks[r.Outcome][r.Broken] = true
	}
	seen := map[Result]bool{}
	for _, r := range t.Results() {
		// Without a check, results with one outcome are one class. It names a property only if they all break it.
		if !checked && len(breaks[r.Outcome]) > 1 {
			r.Broken = ""
		}
		if !seen[c.key(r)] && c.key(r) != (Result{}) {
			c.all, seen[c.key(r)] = append(c.all, r), true
		}
	}
	slices.SortFunc(c.all, badFirst)
	for i, r := range c.all {
		if c.index[c.key(r)] = i; !slices.Contains(c.kinds, kindOf(r)) {
			c.kinds = append(c.kinds, kindOf(r))
		}
	}
	c.apart = min(len(c.all), maxApart)
	return c
}

func (c *resultClasses) key(r Result) Result {
	if !c.checked {
		r.Broken = ""
	}
	return r
}

// AnyProperty is the Broken of a result that stands for several.
const AnyProperty = "\x00"

func kindOf(r Result) Result {
	kind := Result{Outcome: model.Outcome{Kind: r.Outcome.Kind}}
	if r.Broken != "" {
		kind.Broken = AnyProperty
	}
	return kind
}

func (c *resultClasses) bit(r Result) uint64 {
	i, found := c.index[c.key(r)]
	if !found {
		return 0
	}
	return c.bitAt(i)
}

func (c *resultClasses) bitAt(i int) uint64 {
	if i < c.apart {
		return firstResultBit << i
	}
	return firstResultBit << (maxApart + slices.Index(c.kinds, kindOf(c.all[i])))
}

// coarsen turns a set that was made while more results were told apart into one for now.
func (c *resultClasses) coarsen(set uint64) uint64 {
	for i := c.apart; i < min(len(c.all), maxApart); i++ {
		if set&(firstResultBit<<i) != 0 {
			set = set&^(firstResultBit<<i) | c.bitAt(i)
		}
	}
	return set
}

// fit tells fewer results apart until the sets make few enough nodes, and returns the id of each set's node.
func (c *resultClasses) fit(sets map[uint64]bool) map[uint64]uint64 {
	most := maxExactNodes
	if c.checked {
		most = maxCoarseNodes
	}
	for ; ; most, c.apart = maxCoarseNodes, c.apart-1 {
		ids, nodes := map[uint64]uint64{}, map[uint64]bool{}
		for set := range sets {
			ids[set] = hash.Join(c.coarsen(set), 1) | 1 // never 0
			nodes[ids[set]] = true
		}
		if len(nodes) <= most || c.apart == 0 {
			return ids
		}
	}
}

// results returns the members of a set.
func (c *resultClasses) results(set uint64) []Result {
	set, results := c.coarsen(set), []Result{}
	together := map[Result][]Result{}
	for i, r := range c.all {
		switch {
		case set&c.bitAt(i) == 0:
		case i < c.apart:
			results = append(results, r)
		default:
			together[kindOf(r)] = append(together[kindOf(r)], r)
		}
	}
	for kind, members := range together {
		if kind.Others = len(members); kind.Others == 1 {
			kind = members[0]
		}
		results = append(results, kind)
	}
	if slices.SortFunc(results, badFirst); set&endlessBit != 0 {
		results = append(results, endless)
	}
	return results
}
