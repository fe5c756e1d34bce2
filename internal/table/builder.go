package table

import (
	"cmp"
	"slices"

	"github.com/ravel/ravel/internal/array"
	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// A Builder makes a table of transitions that come in any order, and any number
// of times. The table depends only on what was added, never on the order.
type Builder struct {
	Catalog
	origin Origin
	setup  model.Step

	states    array.List[State]
	stateByID hash.Index
	edges     array.List[builtEdge]
	runs      array.List[uint64] // for each edge
	edgeByKey hash.Index
	ends      map[model.Outcome]uint64
	outcomeAt map[uint32]model.Outcome
	paths     []Path

	ids                                            []uint64 // scratch for AddRun, as are the rest
	edgeNumbers, newEdges, stateNumbers, newStates []uint32
}

type builtEdge struct {
	from uint32
	Edge
}

// NewBuilder starts a table with its initial state. Builders ignore State.End.
func NewBuilder(origin Origin, setup model.Step, start State) *Builder {
	b := &Builder{origin: origin, setup: setup, ends: map[model.Outcome]uint64{}, outcomeAt: map[uint32]model.Outcome{}}
	b.addState(start)
	return b
}

func (b *Builder) addState(s State) uint32 {
	n, added := b.stateByID.Add(s.ID)
	if added {
		s.End = 0
		b.states.Add(s)
	}
	return n
}

// States returns how many states were added.
func (b *Builder) States() int { return b.states.Len() }

// Has reports whether the state with this id was added.
func (b *Builder) Has(id uint64) bool {
	_, found := b.stateByID.Find(id)
	return found
}

// EdgeKey names the transition between the states with these ids.
func EdgeKey(from uint64, step uint32, to uint64) uint64 { return hash.Join(from+uint64(step), to) }

// AddRun is AddEdge for each step of one run from a known state, given as [EdgeKey]s. It asks
// only for the steps that are new, and is the faster as the cache misses of its lookups overlap.
// The numbers that it returns are valid until the next call.
func (b *Builder) AddRun(from uint64, keys []uint64, stepAt func(i int) (step uint32, to State)) []uint32 {
	b.edgeNumbers, b.newEdges = b.edgeByKey.AddAll(b.edgeNumbers[:0], b.newEdges[:0], keys)
	b.ids = b.ids[:0]
	for _, i := range b.newEdges {
		_, to := stepAt(int(i))
		b.ids = append(b.ids, to.ID)
	}
	b.stateNumbers, b.newStates = b.stateByID.AddAll(b.stateNumbers[:0], b.newStates[:0], b.ids)
	for k, i := range b.newEdges {
		step, to := stepAt(int(i))
		if int(b.stateNumbers[k]) == b.states.Len() {
			b.states.Add(to)
		}
		e := builtEdge{Edge: Edge{b.stateNumbers[k], step}}
		if i == 0 {
			e.from, _ = b.stateByID.Find(from)
		} else {
			e.from = b.edges.At(b.edgeNumbers[i-1]).To
		}
		b.edges.Add(e)
		b.runs.Add(0)
	}
	for _, n := range b.edgeNumbers {
		*b.runs.At(n)++
	}
	return b.edgeNumbers
}

// AddEdge adds a transition from a known state, by a step from [Catalog.AddStep],
// that the given number of runs took. It returns a number for AddPath.
func (b *Builder) AddEdge(from uint64, step uint32, to State, runs uint64) uint32 {
	n, added := b.edgeByKey.Add(EdgeKey(from, step, to.ID))
	if added {
		source, _ := b.stateByID.Find(from)
		b.edges.Add(builtEdge{from: source, Edge: Edge{b.addState(to), step}})
		b.runs.Add(0)
	}
	*b.runs.At(n) += runs
	return n
}

// AddEnd notes that the given number of runs ended at a known state.
func (b *Builder) AddEnd(id uint64, outcome model.Outcome, runs uint64) {
	n, _ := b.stateByID.Find(id)
	b.outcomeAt[n] = outcome
	b.ends[outcome] += runs
}

// AddPath adds a run, as numbers from AddEdge. The table has it if a [PathFilter] keeps it.
func (b *Builder) AddPath(p Path) { b.paths = append(b.paths, p) }

// Table returns the table; the builder cannot be used again. States are numbered
// breadth first, with each state's edges in the order of their choices.
func (b *Builder) Table() *Table {
	b.stateByID, b.edgeByKey = hash.Index{}, hash.Index{}
	t := &Table{Origin: b.origin, Setup: b.setup}
	first, bySource := b.groupEdges()
	count := b.states.Len()
	t.States, t.First = array.Make[State](count)[:0], array.Make[uint32](count + 1)[:1]
	t.Edges, t.Runs = array.Make[Edge](len(bySource))[:0], array.Make[uint64](len(bySource))
	b.sortEdges(first, bySource)
	states, edges := newNumbering(count), array.Make[uint32](len(bySource))
	states.of(0)
	for i := 0; i < len(states.order); i++ {
		s := states.order[i]
		for _, e := range bySource[first[s]:first[s+1]] {
			edges[e.number] = uint32(len(t.Edges))
			t.Edges = append(t.Edges, Edge{states.of(e.To), e.Step})
		}
		t.First = append(t.First, uint32(len(t.Edges)))
	}
	for _, s := range states.order {
		t.States = append(t.States, *b.states.At(s))
	}
	for old, e := range edges {
		t.Runs[e] = *b.runs.At(uint32(old))
	}
	b.states, b.runs = array.List[State]{}, array.List[uint64]{}
	b.Fill(t)
	b.fillEnds(t, states)
	b.fillPaths(t, edges)
	if t.Exhaustive {
		t.Runs, t.Ended = nil, nil
	}
	return t
}

type numberedEdge struct {
	Edge
	number uint32
}

// groupEdges sorts the edges by their source, and frees the unsorted list.
func (b *Builder) groupEdges() (first []uint32, bySource []numberedEdge) {
	first = array.Make[uint32](b.states.Len() + 2)
	for n := range uint32(b.edges.Len()) {
		first[b.edges.At(n).from+2]++
	}
	for s := 2; s < len(first); s++ {
		first[s] += first[s-1]
	}
	bySource = array.Make[numberedEdge](b.edges.Len())
	for n := range uint32(b.edges.Len()) {
		e := b.edges.At(n)
		bySource[first[e.from+1]] = numberedEdge{e.Edge, n}
		first[e.from+1]++
	}
	b.edges = array.List[builtEdge]{}
	return first, bySource
}

// sortEdges puts the edges of each state in the order of their choices.
func (b *Builder) sortEdges(first []uint32, bySource []numberedEdge) {
	ranks := b.ranks(b.competingSteps(first, bySource))
	compare := func(e, f numberedEdge) int {
		if e.Step != f.Step {
			return cmp.Compare(ranks[e.Step], ranks[f.Step])
		}
		return cmp.Compare(b.states.At(e.To).ID, b.states.At(f.To).ID)
	}
	for s := range b.states.Len() {
		if out := bySource[first[s]:first[s+1]]; len(out) > 1 {
			slices.SortFunc(out, compare)
		}
	}
}

// competingSteps returns the steps that leave a state with several edges. Only
// they need sorting, and a sample of a huge program has few.
func (b *Builder) competingSteps(first []uint32, bySource []numberedEdge) []uint32 {
	steps := newNumbering(len(b.steps))
	for s := range b.states.Len() {
		if out := bySource[first[s]:first[s+1]]; len(out) > 1 {
			for _, e := range out {
				steps.of(e.Step)
			}
		}
	}
	return steps.order
}

func (b *Builder) fillEnds(t *Table, states *numbering) {
	ends := make(map[uint32]model.Outcome, len(b.outcomeAt))
	for s, outcome := range b.outcomeAt {
		ends[states.of(s)] = outcome
	}
	t.SetEnds(ends)
	for _, outcome := range t.Outcomes {
		t.Ended = append(t.Ended, b.ends[outcome])
	}
}

func (b *Builder) fillPaths(t *Table, edges []uint32) {
	slices.SortFunc(b.paths, func(p, q Path) int { return cmp.Compare(p.Seed, q.Seed) })
	var filter PathFilter
	for _, p := range b.paths {
		for i, e := range p.Edges {
			p.Edges[i] = edges[e]
		}
		var end model.Outcome
		if outcome := t.Outcome(t.LastState(p)); outcome != nil {
			end = *outcome
		}
		if filter.Keeps(&t.Origin, p.Seed, len(p.Edges), end) {
			t.Paths = append(t.Paths, p)
		}
	}
}
