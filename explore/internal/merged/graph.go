// Package merged plans the runs of searches in which runs meet in states that are hashed from memory.
// It runs nothing itself: [Graph.Next] hands out branches, and [Graph.Add] takes in what a [Reader]
// has read in their runs.
//
// A program cannot jump to a state. So a branch repeats the way that has led to one, takes a step that
// is new there, and goes on until it meets a state that is known. A rule says which steps a state needs:
// [NewFull] takes all, [NewReduced] leaves out orders that make no difference, and [NewBounded] leaves out
// those with many preemptions.
//
// Two runs number their tasks and objects differently. So all that is kept of a state refers to an
// object by its slot, which is its index in the state's list of names, and to a task by its class. A
// class is a task together with its twins, and only one of them has to take each step.
//
// A way is always checked by the hash of its history. If one state has two hashes of memory, it is
// searched twice, and nothing is lost.
package merged

import (
	"cmp"
	"slices"

	"github.com/ravel/ravel/internal/planned"
)

// A Graph is the states that a search has met, and the branches that it still has to run.
type Graph struct {
	States, Transitions int
	// Meetings counts the runs that have come to a known state by another history than the first one there.
	Meetings int
	// Work is about how long Add and Settle have taken, in the time of one step of a program.
	Work int
	// Unreadable is set once the memory of a state could not be read.
	Unreadable bool

	rule     rule
	merge    planned.Merge
	known    planned.Known
	byKey    map[uint64]*state
	pending  []*Branch
	unlisted int      // how many more branches are planned; see picks.go
	unsure   []*state // from which no way to an end was found yet
	shapes   interned[shape]
	waits    interned[waits]
	effects  interned[effect]
}

// A rule says which steps a search must take.
type rule interface {
	// admits reports whether to keep a step that a run has taken of its own accord, after the given one.
	admits(last *effect, at *shape, option int32) bool
	// added is called for each new edge, those of one run from the last to the first.
	added(*edge)
	// stranded is called for a new state from which the run has not come to an end or to an older state.
	stranded(*state)
	// settle plans the branches that the new edges call for.
	settle()
	// defers reports whether a state has options that may be tried later, though none is planned.
	defers(*state) bool
}

type state struct {
	number int32 // they are numbered as they are met
	open   int32 // how many of its branches have yet to be added
	ends   bool  // some run from it is known to end, with no stall on the way
	left   bool  // a run has gone on from it to get out of a trap
	shape  *shape
	tried  []bool // by option: it has an edge or a branch
	out    []*edge
	way    *way

	// These belong to the reduction.
	waits    *waits
	futures  *futures
	in       []*edge
	allTried bool // each option has an edge or a branch
	queued   bool
}

type edge struct {
	from   *state
	to     *state // nil if the run ends
	effect *effect
	stalls bool
	// cuts is set if the step has ended the run although other tasks might have moved.
	cuts bool
	// opaque is set if the effect is in other terms than the state, as that was hashed in two ways.
	opaque bool
}

// A way is a series of steps from the start, and how the state at its end looks to a run that takes them.
type way struct {
	before  *way // nil at the start
	depth   int32
	option  int32 // that the last step takes, as the run numbers them
	picks   []int64
	history uint64
	memory  uint64
	names   uint64  // a hash of the lists of names
	options []int32 // by option of the state's shape, its number in the run
}

func (w *way) prefix(extra int) []planned.Choice {
	prefix := make([]planned.Choice, w.depth, int(w.depth)+extra)
	for ; w.before != nil; w = w.before {
		prefix[w.depth-1] = planned.Choice{Option: w.option, Picks: w.picks}
	}
	return prefix
}

// A Branch is a step from a known state. The first branch has none.
type Branch struct {
	from   *state
	option int32 // of the state's shape
	picks  []int64
	made   []planned.Pick // if the branch changes one pick of an earlier step, all the picks of that step

	way     *way             // to that state; Next sets it
	choices []planned.Choice // that follow the way
	leaves  bool             // they are a run out of a trap, and not the step of one option
}

// From returns the hash of memory of the branch's state, or of history if there is none. It is 0 for the start.
func (b *Branch) From() uint64 {
	if b.Depth() == 0 {
		return 0
	}
	return cmp.Or(b.way.memory, b.way.history)
}

// Depth returns how many steps of the branch's run come before its state.
func (b *Branch) Depth() int {
	if b.way == nil {
		return 0
	}
	return int(b.way.depth)
}

func newGraph(r rule, merge planned.Merge) *Graph {
	return &Graph{rule: r, merge: merge, byKey: map[uint64]*state{}, pending: []*Branch{{}}}
}

// Pending returns how many branches are planned.
func (g *Graph) Pending() int { return len(g.pending) + g.unlisted }

// Next removes and returns up to n branches. It takes the oldest first, which keeps ways short in a graph with cycles.
func (g *Graph) Next(n int) []*Branch {
	next := make([]*Branch, min(n, g.Pending()))
	for i := range next {
		b := g.removeOldest()
		next[i] = b
		if b.from != nil && !b.leaves {
			b.way = b.from.way
			b.choices = []planned.Choice{{Option: b.way.options[b.option], Picks: b.picks}}
		}
	}
	return next
}

// Plan returns the plan of a branch. It must not be in use during [Graph.Add].
func (g *Graph) Plan(b *Branch, maxSteps int) *planned.Plan {
	_, reduces := g.rule.(*reduction)
	plan := &planned.Plan{MaxSteps: maxSteps, Merge: g.merge, Known: &g.known, SafeFirst: reduces}
	if b.from != nil {
		plan.Prefix = append(b.way.prefix(len(b.choices)), b.choices...)
		plan.From, plan.MergeFrom = b.way.history, b.Depth()
	}
	if b.leaves {
		plan.From = 0
	}
	return plan
}

// try plans a branch for an option, unless it has one.
func (g *Graph) try(s *state, option int) {
	if !s.tried[option] {
		s.tried[option] = true
		g.plan(&Branch{from: s, option: int32(option)})
	}
}

func (g *Graph) plan(b *Branch) {
	b.from.open++
	g.pending = append(g.pending, b)
}

// Add takes in the reading of a branch's run, and returns how many of its steps it has kept.
// [Graph.Settle] must be called before the next branches are taken.
func (g *Graph) Add(r *Reading) (kept int) {
	b, firstNew := r.branch, int32(g.States)
	at, along, edges := g.begin(r)
	var last *effect
	for ; kept < len(r.steps) && at != nil; kept++ {
		s, isGiven := &r.steps[kept], kept < len(b.choices)
		if !isGiven && !g.rule.admits(last, at.shape, s.option) {
			break
		}
		e := &edge{from: at, effect: g.effects.of(s.effect.hash, s.effect)}
		switch {
		case isGiven && !b.leaves:
			e.opaque = !r.stops[0].isAsSeenOn(b.way, at.shape)
			g.take(e, b.option, s.picks, len(b.picks))
		case at.tried[s.option]:
			g.take(e, s.option, nil, 0) // the other values of its picks are planned already
		default:
			g.take(e, s.option, s.picks, 0)
		}
		at, last = nil, e.effect
		if kept+1 == len(r.stops) {
			e.cuts, edges = r.cuts, append(edges, g.addEdge(e))
			continue
		}
		var isNew bool
		along = r.stops[kept+1].way(along, *s)
		e.to, isNew = g.visit(&r.stops[kept+1], along)
		if !b.leaves || !slices.ContainsFunc(e.from.out, func(known *edge) bool { return known.to == e.to }) {
			edges = append(edges, g.addEdge(e))
		}
		if isNew || kept+1 < len(b.choices) {
			at = e.to
		} else if e.to.number >= firstNew {
			g.rule.stranded(e.from) // the run has gone round a cycle of its own
		}
	}
	for _, e := range slices.Backward(edges) {
		g.rule.added(e)
	}
	if at != nil {
		g.rule.stranded(at)
	}
	return kept
}

// begin returns the state in which a reading starts, the way there, and any edge that has to lead there.
func (g *Graph) begin(r *Reading) (*state, *way, []*edge) {
	b, nothing := r.branch, &effect{goesOn: noClass}
	if b.from == nil {
		along := r.stops[0].way(nil, step{})
		start, _ := g.visit(&r.stops[0], along)
		return start, along, []*edge{{to: start, effect: nothing}}
	}
	b.from.open--
	switch {
	case len(r.stops) == 0:
		return nil, nil, []*edge{g.addEdge(&edge{from: b.from, effect: nothing, cuts: true})}
	case b.leaves && !r.stops[0].isAsSeenOn(b.way, b.from.shape):
		along := *b.way
		along.memory, along.names, along.options = r.stops[0].memory, r.stops[0].names, r.stops[0].options
		other, _ := g.visit(&r.stops[0], &along)
		return other, &along, []*edge{g.addEdge(&edge{from: b.from, to: other, effect: nothing, opaque: true})}
	}
	return b.from, b.way, nil
}

// Settle plans the branches that the runs so far call for.
func (g *Graph) Settle() { g.rule.settle() }

// take notes that an edge takes an option, and plans the other values of the picks that were not given to it.
func (g *Graph) take(e *edge, option int32, picks []planned.Pick, given int) {
	e.from.tried[option], e.stalls = true, e.from.shape.options[option].stalls
	g.planOtherPicks(e.from, option, picks, given)
}

func (g *Graph) addEdge(e *edge) *edge {
	e.from.out = append(e.from.out, e)
	g.Transitions++
	return e
}

// visit returns the state of a stop, and whether it is new.
func (g *Graph) visit(at *stop, along *way) (*state, bool) {
	key := planned.Mix(cmp.Or(at.memory, at.history), at.shape.hash)
	if at.memory == 0 && g.merge == planned.Symmetric {
		key = planned.Mix(key, uint64(g.States)) // without names, no class is known to be the same in another run
	}
	if s := g.byKey[key]; s != nil {
		if along.history != s.way.history {
			g.Meetings++
		}
		if along.depth < s.way.depth && at.memory != 0 {
			s.way = along
		}
		return s, false
	}
	s := &state{
		number: int32(g.States), way: along, tried: make([]bool, len(at.shape.options)),
		shape: g.shapes.of(at.shape.hash, at.shape), waits: g.waits.of(at.waits.hash, at.waits),
	}
	s.futures, s.ends = &s.waits.futures, len(s.tried) == 0
	g.States++
	g.byKey[key], g.unsure = s, append(g.unsure, s)
	if at.memory == 0 {
		g.Unreadable = true
	} else {
		g.known.States = append(g.known.States, at.memory)
	}
	return s, true
}

// interned keeps one copy of values that many states share.
type interned[T any] map[uint64]*T

// maxInterned is how many values a table has before it starts afresh, which frees those that are no longer used.
const maxInterned = 1 << 16

func (table *interned[T]) of(hash uint64, value *T) *T {
	if known := (*table)[hash]; known != nil {
		return known
	}
	if len(*table) == 0 || len(*table) == maxInterned {
		*table = interned[T]{}
	}
	(*table)[hash] = value
	return value
}

// A digest hashes numbers.
type digest uint64

func (d *digest) add(numbers ...int32) {
	for _, n := range numbers {
		d.addWord(uint64(n))
	}
}

func (d *digest) addWord(word uint64) { *d = digest(planned.Mix(uint64(*d), word)) }

func flag(set bool) int32 {
	if set {
		return 1
	}
	return 0
}
