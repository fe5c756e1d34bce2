package kernel

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// An actorID is the slot of a task or rule, or stands for a property or the clock.
type actorID int32

const (
	nobody  actorID = 0
	several actorID = -1
	clockID actorID = -2
)

func ruleID(rule *declaration) actorID { return actorID(rule.action.actor.place.slot) }

func propertyID(i int) actorID { return clockID - 1 - actorID(i) }

// property is the reverse of propertyID.
func (a actorID) property() int { return int(clockID - 1 - a) }

// with joins two users of something. It returns the one actor that they are, or else several.
func (a actorID) with(b actorID) actorID {
	switch {
	case a == nobody || a == b:
		return b
	case b == nobody:
		return a
	}
	return several
}

// A reduction is what all machines of a program have learned of its actors, and what the current search assumes.
type reduction struct {
	mutex  sync.Mutex
	points map[uint64]*point
	order  []*point
	users  []actorID // by access

	incomplete atomic.Bool // there was too much to learn

	// These do not change during a search, so its graph does not depend on which worker learns what first.
	assumed assumptions
	looping map[string]bool // the actors whose steps are not reduced if they can close a cycle
}

// A point is an op at which a task stands between steps, or all of a rule, a property or the clock.
type point struct {
	index    int
	actor    actorID
	stepped  bool
	accesses []access // of the steps from here
	earlier  []*point // from which a step leads here, or starts a task here
}

// A pointID names a point, and says whose it is.
type pointID struct {
	key   uint64
	actor actorID
}

// pointKey returns the key of the point at an op, which is nil for the clock's.
func (o *op) pointKey() uint64 {
	switch {
	case o == nil:
		return 0
	case o.term != nil:
		return o.term.Hash(nil)
	}
	return o.hash
}

func (k *reduction) pointAt(id pointID) *point {
	p := k.points[id.key]
	if p == nil {
		p = &point{index: len(k.order), actor: id.actor}
		k.points[id.key], k.order = p, append(k.order, p)
	}
	return p
}

// A learnedStep says that a step from one point can make some accesses, and lead to some other points.
type learnedStep struct {
	from pointID
	made []access
	next []pointID
}

func (s *learnedStep) hash() uint64 {
	sum := s.from.key
	for _, a := range s.made {
		sum = hash.Join(sum, uint64(a))
	}
	for _, next := range s.next {
		sum = hash.Join(sum, next.key)
	}
	return sum
}

func (k *reduction) learn(seen learnedStep) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	p := k.pointAt(seen.from)
	p.stepped, p.accesses = true, append(p.accesses, seen.made...)
	slices.Sort(p.accesses)
	p.accesses = slices.Compact(p.accesses)
	for _, a := range seen.made {
		k.users = grown(k.users, int(a|(ways-1)))
		k.users[a] = k.users[a].with(seen.from.actor)
	}
	for _, id := range seen.next {
		next := k.pointAt(id)
		next.earlier = append(next.earlier, p)
	}
}

func (r *reducer) learn(s *stepAccesses, actor actorID) {
	seen := learnedStep{from: pointID{s.from.pointKey(), actor}, made: s.made, next: r.nextPoints[:0]}
	for _, o := range s.next {
		seen.next = append(seen.next, pointID{o.pointKey(), actorID(o.slot)})
	}
	r.nextPoints = seen.next
	key := seen.hash()
	if _, known := r.learned[key]; known {
		return
	}
	r.learned[key] = struct{}{}
	if r.program.symmetry == nil {
		r.program.reduction.learn(seen)
	} else {
		r.learnImages(s, actor)
	}
}

// learnStep learns the last step, and returns its accesses. The set-up, and an exact
// clock, never move while a task can, so nothing is assumed of them.
func (r *reducer) learnStep() *stepAccesses {
	if by := r.last.actor; by == nil && !r.program.settings.AnyTimers || by != nil && by.kind == setupActor {
		return r.newAccesses(nil)
	}
	s, actor := r.lastAccesses()
	r.learn(s, actor)
	return s
}

// learnQueries learns what the guards and properties read in the current state.
func (r *reducer) learnQueries() {
	if r.failure() != nil || r.err != nil {
		return
	}
	for _, rule := range r.declared.rules {
		r.learn(r.queryAccesses(rule), ruleID(rule))
	}
	for i, p := range r.declared.properties {
		if r.observes(p) {
			r.learn(r.queryAccesses(p), propertyID(i))
		}
	}
}

// Observe implements [model.Reducer].
func (m *machine) Observe() {
	if p := m.program; m.memo != nil && p.reducible && (p.symmetry == nil || !p.info.OnlyRules) {
		m.reducing().learnStep()
		m.reducer.learnQueries()
	}
}

// Merge implements [model.Reducer].
func (m *machine) Merge(what model.Merging) {
	p := m.program
	p.mergesHistories, p.renames = what >= model.MergeHistories, what == model.MergeImages
}

// BeginReduction implements [model.Reducer].
func (m *machine) BeginReduction(looping map[string]bool) {
	m.program.reduction.looping = maps.Clone(looping)
	m.program.reduction.assume()
	for _, r := range m.program.reducers() {
		r.relied = reliance{}
	}
}

// ReductionHolds implements [model.Reducer].
func (m *machine) ReductionHolds() bool {
	k := &m.program.reduction
	futures := k.futures(&k.assumed)
	return !slices.ContainsFunc(m.program.reducers(), func(r *reducer) bool { return !r.relied.holds(k, futures) })
}

func (p *program) reducers() (list []*reducer) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, m := range p.machines {
		if m.reducer != nil {
			list = append(list, m.reducer)
		}
	}
	return list
}
