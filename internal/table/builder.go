package table

import (
	"cmp"
	"slices"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// A Builder makes a table of transitions that come in any order, and any number
// of times. The table depends only on what was added, never on the order.
type Builder struct {
	Catalog
	origin Origin
	setup  model.Step

	states    []State
	stateByID hash.Index
	edges     []builtEdge
	runs      []uint64
	edgeByKey hash.Index
	ends      map[model.Outcome]uint64
	outcomeAt map[uint32]model.Outcome
	paths     []Path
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
		b.states = append(b.states, s)
	}
	return n
}

// States returns how many states were added.
func (b *Builder) States() int { return len(b.states) }

// Has reports whether the state with this id was added.
func (b *Builder) Has(id uint64) bool {
	_, found := b.stateByID.Find(id)
	return found
}

// EdgeKey names the transition between the states with these ids.
func EdgeKey(from uint64, step uint32, to uint64) uint64 { return hash.Join(from+uint64(step), to) }

// CountRuns adds one to the run count of each transition among some [EdgeKey]s. For a
// key that is not known it calls unknown, and stops if that returns false. It looks
// keys up in batches, which is faster than AddEdge as their cache misses overlap.
func (b *Builder) CountRuns(keys []uint64, unknown func(i int) bool) bool {
	var numbers [128]uint32
	for done := 0; done < len(keys); done += len(numbers) {
		batch := keys[done:min(done+len(numbers), len(keys))]
		b.edgeByKey.FindAll(batch, numbers[:])
		for i, n := range numbers[:len(batch)] {
			if n != 0 {
				b.runs[n-1]++
			} else if !unknown(done + i) {
				return false
			}
		}
	}
	return true
}

// AddEdge adds a transition from a known state, by a step from [Catalog.AddStep],
// that the given number of runs took. It returns a number for AddPath.
func (b *Builder) AddEdge(from uint64, step uint32, to State, runs uint64) uint32 {
	n, added := b.edgeByKey.Add(EdgeKey(from, step, to.ID))
	if added {
		source, _ := b.stateByID.Find(from)
		b.edges, b.runs = append(b.edges, builtEdge{source, Edge{b.addState(to), step}}), append(b.runs, 0)
	}
	b.runs[n] += runs
	return n
}

// AddEnd notes that the given number of runs ended at a known state.
func (b *Builder) AddEnd(id uint64, outcome model.Outcome, runs uint64) {
	n, _ := b.stateByID.Find(id)
	b.outcomeAt[n] = outcome
	b.ends[outcome] += runs
}

// AddPath keeps the run of a seed, as numbers from AddEdge.
func (b *Builder) AddPath(p Path) { b.paths = append(b.paths, p) }

// Table returns the table; the builder cannot be used again. States are numbered
// breadth first, with each state's edges in the order of their choices.
func (b *Builder) Table() *Table {
	b.stateByID, b.edgeByKey = hash.Index{}, hash.Index{}
	t := &Table{Origin: b.origin, Setup: b.setup}
	first, bySource := b.groupEdges()
	t.States, t.First = make([]State, 0, len(b.states)), make([]uint32, 1, len(b.states)+1)
	t.Edges, t.Runs = make([]Edge, 0, len(bySource)), make([]uint64, len(bySource))
	ranks, states, edges := b.ranks(b.competingSteps(first, bySource)), newNumbering(len(b.states)), make([]uint32, len(bySource))
	states.of(0)
	for i := 0; i < len(states.order); i++ {
		s := states.order[i]
		out := bySource[first[s]:first[s+1]]
		slices.SortFunc(out, func(e, f numberedEdge) int {
			if e.Step != f.Step {
				return cmp.Compare(ranks[e.Step], ranks[f.Step])
			}
			return cmp.Compare(b.states[e.To].ID, b.states[f.To].ID)
		})
		for _, e := range out {
			edges[e.number] = uint32(len(t.Edges))
			t.Edges = append(t.Edges, Edge{states.of(e.To), e.Step})
		}
		t.States, t.First = append(t.States, b.states[s]), append(t.First, uint32(len(t.Edges)))
	}
	for old, e := range edges {
		t.Runs[e] = b.runs[old]
	}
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
	first = make([]uint32, len(b.states)+2)
	for _, e := range b.edges {
		first[e.from+2]++
	}
	for s := 2; s < len(first); s++ {
		first[s] += first[s-1]
	}
	bySource = make([]numberedEdge, len(b.edges))
	for n, e := range b.edges {
		bySource[first[e.from+1]] = numberedEdge{e.Edge, uint32(n)}
		first[e.from+1]++
	}
	b.edges = nil
	return first, bySource
}

// competingSteps returns the steps that leave a state with several edges. Only
// they need sorting, and a sample of a huge program has few.
func (b *Builder) competingSteps(first []uint32, bySource []numberedEdge) []uint32 {
	steps := newNumbering(len(b.steps))
	for s := range b.states {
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
	t.Paths = b.paths
	slices.SortFunc(t.Paths, func(p, q Path) int { return cmp.Compare(p.Seed, q.Seed) })
	for _, p := range t.Paths {
		for i, e := range p.Edges {
			p.Edges[i] = edges[e]
		}
	}
}
