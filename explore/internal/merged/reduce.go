package merged

import (
	"container/heap"
	"math/bits"
	"slices"

	"github.com/ravel/ravel/internal/planned"
)

// The reduction tries, in each state, only the options of some chosen tasks. That loses nothing if the
// other tasks, for as long as no chosen one moves, can do nothing that conflicts with those options or
// gives a chosen task another one. Such a set is persistent (Godefroid, 1996).
//
// What the other tasks can do is learned from the graph itself. Each state keeps its futures, which are
// passed back along every edge until nothing changes, so it does not matter which run has found them or
// how often a cycle is gone round. A state starts with the task that its first run has moved. While some
// prospect is a threat to the chosen tasks and needs none of them, its task is chosen too.
//
// Why the futures of the reduced graph are enough. Say that steps w can be taken from a state s. Then
// the graph has a path from s that starts with w, up to the order of steps that commute, and perhaps with
// other steps between them. That holds by induction on the length of w, and then on the distance from s to a
// state in which every option is tried or the run ends:
//
//   - Let z be the first step of w that moves a chosen task or conflicts with one. The steps before z
//     commute with each chosen option e, so they can also be taken after e. They are fewer than w, so the
//     futures after e show that z may come, with no need of a chosen task. So z's task was chosen, z is
//     an option in s, and it can go first.
//   - If w has no such step, it can be taken after any chosen option, and one of those lessens the distance.
//
// The distance is finite because each run leads to an end or to an older state, or else the state
// at which it stops is made to try every option. So every outcome is kept, and so is every state from
// which no end can be reached, or one that follows from it.
type reduction struct {
	*Graph
	changed changedStates
	futures interned[futures]
	unions  map[union]*futures
	choice  choice

	passed, united []prospect // scratch
}

// A union is the futures of a state, together with those that an edge passes back to it.
type union struct {
	before, after *futures
	effect        *effect
}

// NewReduced returns a search that leaves out orders which make no difference.
// It is of no use once the graph is Unreadable.
func NewReduced() *Graph {
	r := &reduction{unions: map[union]*futures{}}
	r.Graph = newGraph(r, planned.Symmetric)
	return r.Graph
}

func (*reduction) admits(*effect, *shape, int32) bool { return true }
func (*reduction) defers(*state) bool                 { return false }

func (r *reduction) stranded(s *state) { r.tryAll(s) }

func (r *reduction) tryAll(s *state) {
	s.allTried = true
	for option := range s.tried {
		r.try(s, option)
	}
}

func (r *reduction) added(e *edge) {
	s := e.from
	if s == nil {
		return
	}
	// A stall conflicts with every step, and so does a step that cuts the run short.
	if e.cuts || e.opaque || s.shape.mayStall {
		r.tryAll(s)
	}
	r.markChanged(s)
	switch {
	case e.opaque:
		r.passed = r.passed[:0]
		for class := range s.shape.sizes {
			r.passed = append(r.passed, prospect{deed: interrupts, task: int32(class)})
		}
		s.futures = r.unite(s.futures, r.passed)
	case !e.effect.barrier:
		if e.to != nil {
			e.to.in = append(e.to.in, e)
		}
		r.passBack(e)
	}
}

// passBack adds the futures that lie beyond an edge to those of its state.
func (r *reduction) passBack(e *edge) {
	u := union{before: e.from.futures, effect: e.effect}
	var after []prospect
	if e.to != nil {
		u.after, after = e.to.futures, e.to.futures.list
	}
	united := r.unions[u]
	if united == nil {
		r.passed = normalised(e.effect.appendFutures(r.passed[:0], after))
		united = r.unite(u.before, r.passed)
		if len(r.unions) == maxInterned {
			clear(r.unions)
		}
		r.unions[u] = united
		r.Work += 1 + len(r.passed)/prospectsPerStep
	}
	if united != u.before {
		e.from.futures = united
		r.markChanged(e.from)
	}
}

// prospectsPerStep is about how many prospects are passed back in the time of one step of a program.
const prospectsPerStep = 5

// unite returns f itself if the other prospects add nothing to it.
func (r *reduction) unite(f *futures, others []prospect) *futures {
	r.united = appendUnion(r.united[:0], f.list, others)
	if slices.Equal(r.united, f.list) {
		return f
	}
	hash := hashOf(r.united)
	if known := r.futures[hash]; known != nil {
		return known
	}
	return r.futures.of(hash, &futures{slices.Clone(r.united)})
}

func (r *reduction) markChanged(s *state) {
	if !s.queued {
		s.queued = true
		heap.Push(&r.changed, s)
	}
}

func (r *reduction) settle() {
	for len(r.changed) > 0 {
		s := heap.Pop(&r.changed).(*state)
		s.queued = false
		if !s.allTried {
			r.choose(s)
		}
		for _, e := range s.in {
			r.passBack(e)
		}
	}
}

// changedStates is a heap of the states whose futures must be passed back. The deepest comes first, as most edges lead deeper.
type changedStates []*state

func (c changedStates) Len() int           { return len(c) }
func (c changedStates) Less(i, j int) bool { return c[i].way.depth > c[j].way.depth }
func (c changedStates) Swap(i, j int)      { c[i], c[j] = c[j], c[i] }
func (c *changedStates) Push(s any)        { *c = append(*c, s.(*state)) }

func (c *changedStates) Pop() any {
	last := len(*c) - 1
	s := (*c)[last]
	*c = (*c)[:last]
	return s
}

// choose makes the tried options of a state a persistent set, as far as its futures tell.
func (r *reduction) choose(s *state) {
	c := &r.choice
	c.start(s)
	for c.left > 0 && (c.meetThreats() || c.meetOverdrafts()) {
		r.Work += 1 + len(s.futures.list)/(10*prospectsPerStep)
	}
	for i, o := range s.shape.options {
		if c.has(o.task) || c.has(o.partner) {
			r.try(s, i)
		}
	}
	s.allTried = !slices.Contains(s.tried, false)
}

// A choice is the chosen classes of one state, and what is a threat to them.
type choice struct {
	*state
	chosen []bool
	first  uint64 // the same, for the first 64
	left   int    // how many classes can move, and are not chosen
	moves  []bool // by class

	rivals  []planned.Kinds // by slot, the kinds of operation that are a threat
	watched []bool          // by slot, whether any change is one
}

func zeroed[T any](list []T, n int) []T { return append(list[:0], make([]T, n)...) }

func (c *choice) start(s *state) {
	classes, slots := len(s.shape.sizes), int(s.shape.objects)
	for _, e := range s.out {
		slots = max(slots, int(s.shape.objects)+len(e.effect.uses))
	}
	c.state, c.first, c.left = s, 0, 0
	c.chosen, c.moves = zeroed(c.chosen, classes), zeroed(c.moves, classes)
	c.rivals, c.watched = zeroed(c.rivals, slots), zeroed(c.watched, slots)
	for _, o := range s.shape.options {
		for _, class := range [2]int32{o.task, o.partner} {
			if class != noClass && !c.moves[class] {
				c.moves[class] = true
				c.left++
			}
		}
	}
	for i, o := range s.shape.options {
		if s.tried[i] {
			c.add(o.task)
		}
	}
	for _, e := range s.out {
		for _, class := range e.effect.moved {
			c.add(class)
		}
		for _, u := range e.effect.uses {
			c.rivals[u.Object] |= u.Rivals
		}
	}
}

func (c *choice) has(class int32) bool { return class != noClass && c.chosen[class] }

// add chooses a class, and those with which it can move together.
func (c *choice) add(class int32) {
	if class == noClass || c.chosen[class] {
		return
	}
	c.chosen[class], c.first = true, c.first|bit(class)
	if c.moves[class] {
		c.left--
	}
	for _, w := range c.waits.wants {
		if w.task == class {
			c.rivals[w.object] |= w.meets
			c.watched[w.object] = c.watched[w.object] || !w.ready
		}
	}
	for _, o := range c.shape.options {
		if o.moves(class) {
			c.add(o.task)
			c.add(o.partner)
		}
	}
}

// isFree reports whether a prospect may come about while no chosen task moves.
func (c *choice) isFree(p *prospect) bool { return !c.chosen[p.task] && p.needs.tasks&c.first == 0 }

func (c *choice) isThreat(p *prospect) bool {
	switch p.deed {
	case wants:
		return p.kinds&c.rivals[p.object] != 0
	case changes:
		return c.watched[p.object]
	case wakes:
		return c.chosen[p.object] && !c.moves[p.object]
	}
	return p.deed == interrupts
}

// meetThreats chooses more classes if there is a threat, and reports whether there was.
// It puts off a threat that needs other tasks, as one of those may have to be chosen anyway.
func (c *choice) meetThreats() (met bool) {
	var indirect *prospect
	for i := range c.futures.list {
		switch p := &c.futures.list[i]; {
		case !c.isThreat(p) || !c.isFree(p):
		case p.needs.tasks&^bit(p.task) == 0:
			c.add(p.task)
			met = true
		case indirect == nil:
			indirect = p
		}
	}
	if !met && indirect != nil {
		c.add(c.bestAgainst(indirect))
	}
	return met || indirect != nil
}

// bestAgainst returns a class without which a prospect cannot come about, and if possible one that can move.
func (c *choice) bestAgainst(p *prospect) int32 {
	for set := p.needs.tasks; set != 0 && !c.moves[p.task]; set &= set - 1 {
		if class := int32(bits.TrailingZeros64(set)); c.moves[class] {
			return class
		}
	}
	return p.task
}

// meetOverdrafts is meetThreats for counters. Steps that change one commute, unless it would go below
// zero. So a step that raises one cannot go first if the other tasks may take more than it holds.
func (c *choice) meetOverdrafts() bool {
	for _, e := range c.out {
		for _, u := range e.effect.uses {
			if u.Delta <= 0 {
				continue
			}
			left := int(u.Level)
			for i := range c.futures.list {
				p := &c.futures.list[i]
				if p.deed != lowers || p.object != u.Object || !c.isFree(p) {
					continue
				}
				left -= int(c.shape.sizes[p.task]) * amountOf(p.debt)
				if left < 0 {
					c.add(c.bestAgainst(p))
					return true
				}
			}
		}
	}
	return false
}
