package kernel

import (
	"slices"

	"github.com/ravel/ravel/internal/model"
)

// Partial-order reduction, by stubborn sets (Valmari) over footprints that are learned.
//
// The rule. In each state the search picks a set T of actors, and tries only their moves.
// An actor is a task, a rule, a property that is judged in every state, or, under
// AnyTimers, the clock. T holds a runnable task, or a rule that would change the state. It is closed in this way:
//
//   - With an actor that can move, T holds every actor whose future conflicts with that move.
//   - With an actor that cannot, T holds every actor whose future could let it move. A
//     property counts as a rule that cannot move, so T holds those who could change its value.
//
// The future of an actor is all that it, and the tasks that it starts, were seen to access
// from where it stands (reduce_futures.go). Two accesses conflict if they are to one location
// and one is a write (reduce_access.go). Steps with no such pair commute.
//
// Why nothing is lost, if the futures are complete. Take any run from the state. Up to its
// first step by an actor of T, its steps commute with all moves of T. So that step can be
// taken first, and the search takes it. If the run has no such step, any move of T can be put
// in front of it. The run then still leads to the same failure, and to the same value of each
// property; and it led to no end, since T's task or rule could still move. Putting moves in front
// cannot go on for ever, because every cycle of the reduced graph has a state in which all
// moves are tried. So every run can be continued to a state of the reduced graph. That keeps
// each outcome, and each task that is stuck for good, since it stays stuck on the way.
//
// Why the futures are complete. A search rests on the futures as they were when it began,
// and notes which accesses it took to be absent from them. It goes on learning, and counts
// only if those accesses are still absent at its end. Otherwise it starts over. Suppose that
// it counts, and yet some run from one of its states ends in a step that was never learned.
// Take a shortest such run. All its earlier steps were learned, so if one is by an actor of T,
// it can be taken first, which gives a shorter run from the next state. If none is, put a move
// of T in front. The last step reads the same values as before up to its first access that was
// never learned, because the accesses before that one were known not to conflict. So it still
// makes that access, and the run is as short as before. In the end this comes to a state in
// which all moves are tried, and the run gets shorter. So there is no such run.
//
// That argument needs a conflict to show in whichever order two steps are taken. Where it
// would not, the conflict is stated outright: a step that cancels or kills a task brings that
// task into T, as it might otherwise never take the step that shows the conflict. A crash is a
// kill, and a choice among the writes that a disk's Var holds.
//
// Failures. A step that fails ends the run for all, so it is never in a T that leaves out a move.
//
// Rules. A move that changes nothing, as when a handler leaves its message, is left out of T's moves. T still
// holds all who conflict with it, so it goes on changing nothing until an actor of T has moved.
//
// Time. An exact clock stands still while T's task is runnable, so it needs no footprint. A rule does not hold the
// clock. So T starts from a rule only if no timer is pending, and it then holds all who could set one.
// But a held timer may fire from a cycle, and reduction leaves out states of cycles. A run that
// is fair to its tasks has a step of T in every state, so the reduced graph has a reordering of
// it, and so a cycle too. The search looks for one, and then does without reduction.
//
// Liveness. If a property is about endless runs, T holds only tasks. Its moves then change no
// property, guard or timer. A task stays runnable until it moves, so a weakly fair run has a
// step of T in every state. The reduced graph has a reordering of it, which is as fair, and
// in which properties and guards go through the same values.
//
// Under fifo order only one task can move, and there is no reduction.

const (
	// maxTrials is the most ways to pick that a step may have. No limit of the search is
	// looked at while they are tried, and a Choose may be among a billion values.
	maxTrials = 1 << 13
	// maxSeeds is how many tasks, and how many rules, are tried as the first member of T.
	maxSeeds = 16
)

// A reducer is the part of a machine that picks T.
type reducer struct {
	*machine
	footprint     stepAccesses
	learned       map[uint64]struct{} // hashes of the steps that this machine has passed on to be learned
	learnedImages map[uint64]bool     // under symmetry, the hashes of the images that it has passed on
	nextPoints    []pointID           // for the step that is being learned
	relied        reliance

	tail    []uint32
	members []member // the runnable tasks first, in the order of their moves
	bySlot  []int32  // the index in members of each task; it may be left from another state
	set     []int32  // the T that is being built
	best    []int32  // the smallest T so far
	fewest  int      // how many moves best has, or the state has while there is no best
	stamp   int
}

// A member is an actor as it stands in the state that is being expanded.
type member struct {
	at         *op // where it stands; for a rule or property, the start of its query
	actor      actorID
	rule       *declaration
	move, end  int // its moves, if it has any
	future     bitset
	stamp      int // equals reducer.stamp while it is in the T that is being built
	examined   bool
	changes    bool     // one of its moves leads to another state
	barred     bool     // it cannot be in a T that leaves out a move
	conflicts  bitset   // the numbered accesses that conflict with it
	unshared   []access // the others, which nobody else was seen to make
	tasks      []int32  // slots of tasks that T must hold with it
	needsClock bool
	linked     bool
	needs      []int32 // all the members that T must hold with it
}

func (m *machine) reducing() *reducer {
	if m.reducer == nil {
		m.reducer = &reducer{machine: m, learned: map[uint64]struct{}{}, learnedImages: map[uint64]bool{}}
	}
	return m.reducer
}

// expand lists the moves of the smallest T that it finds.
func (r *reducer) expand(tail []uint32, to *model.Transitions) error {
	r.tail, r.members = tail, r.members[:0]
	chosen := r.choose()
	if chosen == nil {
		for i := range r.members {
			if r.members[i].move < r.members[i].end {
				r.examine(int32(i)) // to learn its steps
			}
		}
	}
	if r.learnQueries(); r.err != nil {
		return r.err
	}
	if r.program.reduction.incomplete.Load() {
		return model.ErrIrreducible
	}
	r.picks.Restart(r.state.ID)
	if chosen == nil {
		r.tryMoves(0, r.state.Moves, tail, to)
		return r.err
	}
	r.state.Reduced = true
	for _, i := range chosen {
		m, first := &r.members[i], len(to.List)
		if !r.tryMoves(m.move, m.end, tail, to) {
			break
		}
		if m.rule != nil {
			kept := slices.DeleteFunc(to.List[first:], func(t model.Transition) bool { return t.To == r.state.ID })
			to.List = to.List[:first+len(kept)]
		}
	}
	return r.err
}

// choose returns the members of T in rising order, or nil if all moves must be tried.
func (r *reducer) choose() []int32 {
	for move, task := range r.tasks {
		r.addTask(task, move, move+1)
		if r.state.Moves > 1 && r.examine(int32(move)).isAlone() {
			r.relied.onUnshared(&r.members[move])
			r.best = append(r.best[:0], int32(move))
			return r.best
		}
	}
	r.addOthers()
	r.fewest = r.state.Moves
	for task := 0; task < min(len(r.tasks), maxSeeds) && r.fewest > 1; task++ {
		r.grow(int32(task))
	}
	r.growFromRules()
	slices.Sort(r.best)
	if r.fewest == r.state.Moves || !r.leavesOutChange() {
		return nil
	}
	r.relied.onSet(r.members, r.best)
	return r.best
}

// leavesOutChange reports whether the best T lacks a move other than that of a rule which changes nothing.
func (r *reducer) leavesOutChange() bool {
	for i := range int32(len(r.members)) {
		if m := &r.members[i]; m.move < m.end && !slices.Contains(r.best, i) && (m.rule == nil || r.examine(i).changes) {
			return true
		}
	}
	return false
}

func (m *member) isAlone() bool {
	return !m.barred && !m.needsClock && len(m.tasks) == 0 && len(m.conflicts) == 0
}

// add lists a member, and reuses the memory of the one that had its index in another state.
func (r *reducer) add(at *op, actor actorID, move, end int) *member {
	r.members = slices.Grow(r.members, 1)[:len(r.members)+1]
	m := &r.members[len(r.members)-1]
	*m = member{
		at: at, actor: actor, move: move, end: end,
		conflicts: m.conflicts[:0], unshared: m.unshared[:0], tasks: m.tasks[:0], needs: m.needs[:0],
	}
	return m
}

func (r *reducer) addTask(slot int32, move, end int) {
	r.bySlot = grown(r.bySlot, int(slot))
	r.bySlot[slot] = int32(len(r.members))
	r.add(r.store.slots[slot].op, actorID(slot), move, end)
}

// addOthers lists the actors that are not runnable tasks, and looks up the futures of all.
func (r *reducer) addOthers() {
	for slot := range r.store.slots {
		if r.store.slots[slot].flags&blocked != 0 {
			r.addTask(int32(slot), 0, 0)
		}
	}
	move := len(r.tasks)
	for _, rule := range r.declared.rules {
		end := move
		if i := move - len(r.tasks); i < len(r.enabled) && r.enabled[i] == rule {
			end++
		}
		r.add(rule.query, ruleID(rule), move, end).rule = rule
		move = end
	}
	for i, p := range r.declared.properties {
		if r.observes(p) {
			r.add(p.query, propertyID(i), 0, 0).rule = p
		}
	}
	for i := range r.members {
		r.members[i].future = r.program.reduction.assumed.futureOf(&r.members[i])
	}
	clock := r.add(nil, clockID, move, move) // the last member
	if r.program.settings.AnyTimers {
		clock.end = r.state.Moves
		clock.future = r.program.reduction.assumed.futureOf(clock)
	}
}

// observes reports whether a property is judged in states that are not ends.
func (r *reducer) observes(p *declaration) bool {
	return r.program.settings.Check && p.property.Kind != model.AtEnd
}

// growFromRules tries each rule that would change the state as the first member of T.
func (r *reducer) growFromRules() {
	exact := !r.program.settings.AnyTimers
	if r.program.judgesCycles || exact && len(r.clock.timers) > 0 {
		return
	}
	clock, tried := int32(len(r.members)-1), 0
	for i := int32(len(r.tasks)); i < clock && tried < maxSeeds && r.fewest > 1; i++ {
		if m := &r.members[i]; m.move == m.end || !r.examine(i).changes {
			continue
		}
		tried++
		if exact {
			r.grow(i, clock)
		} else {
			r.grow(i)
		}
	}
}

// grow builds the T that holds some members, of which just the first has a move. It keeps that T if it is the best so far.
func (r *reducer) grow(seeds ...int32) {
	r.stamp++
	r.set = append(r.set[:0], seeds...)
	for _, seed := range seeds {
		r.members[seed].stamp = r.stamp
	}
	moves := 1
	for i := 0; i < len(r.set); i++ {
		if r.examine(r.set[i]).barred {
			return
		}
		for _, next := range r.needsOf(r.set[i]) {
			if m := &r.members[next]; m.stamp != r.stamp {
				m.stamp, r.set = r.stamp, append(r.set, next)
				if moves += m.end - m.move; moves >= r.fewest {
					return
				}
			}
		}
	}
	r.fewest, r.best = moves, append(r.best[:0], r.set...)
}

// needsOf returns the members that T must hold with one that was examined.
func (r *reducer) needsOf(i int32) []int32 {
	m := &r.members[i]
	if m.linked {
		return m.needs
	}
	m.linked = true
	for other := range r.members {
		if r.members[other].future.meets(m.conflicts) {
			m.needs = append(m.needs, int32(other))
		}
	}
	for _, slot := range m.tasks {
		if int(slot) < len(r.bySlot) && int(r.bySlot[slot]) < len(r.members) && r.members[r.bySlot[slot]].actor == actorID(slot) {
			m.needs = append(m.needs, r.bySlot[slot])
		}
	}
	if m.needsClock {
		m.needs = append(m.needs, int32(len(r.members)-1))
	}
	return m.needs
}

// examine finds out what conflicts with a member's moves, or with its having none.
func (r *reducer) examine(i int32) *member {
	m := &r.members[i]
	if m.examined {
		return m
	}
	m.examined = true
	isTask := m.rule == nil && m.actor != clockID
	m.barred = !isTask && r.program.judgesCycles
	switch {
	case m.rule != nil:
		r.noteConflicts(m, r.queryAccesses(m.rule))
	case !isTask && r.program.settings.AnyTimers:
		r.noteConflict(m, accessTo(failureSlot, clockPart, writes))
	case !isTask:
		r.noteConflict(m, setsExactTimer)
	default:
		r.noteConflict(m, accessTo(m.at.slot, interruptPart, writes))
	}
	if isTask && m.move == m.end {
		r.noteConflict(m, accessTo(m.at.slot, waitPart, writes))
		r.noteConflict(m, accessTo(m.at.slot, waitPart, feeds))
		m.tasks = append(m.tasks, m.at.awaited()...)
	}
	for move := m.move; move < m.end && r.err == nil; move++ {
		r.try(m, move)
	}
	return m
}

// try makes a move with every combination of picks, learns each step, and undoes it.
func (r *reducer) try(m *member, move int) {
	r.picks.Restart(r.state.ID)
	for trials, more := 1, true; more && r.err == nil; trials, more = trials+1, r.picks.Next() {
		if r.move(move, &r.picks); r.err == nil {
			step := r.learnStep()
			r.noteConflicts(m, step)
			changes := r.id() != r.state.ID
			closesCycle := step.loops && (changes || m.rule == nil) && r.program.reduction.looping[r.Actor(move)]
			m.changes, m.barred = m.changes || changes, m.barred || r.failure() != nil || r.caveat() != "" || closesCycle
		}
		if r.undoMove(r.tail); trials == maxTrials {
			r.err = model.ErrIrreducible
		}
	}
}

func (r *reducer) noteConflicts(m *member, step *stepAccesses) {
	for _, a := range step.conflicts {
		r.noteConflict(m, a)
	}
	m.tasks, m.needsClock = append(m.tasks, step.interrupted...), m.needsClock || step.usesClock
}

func (r *reducer) noteConflict(m *member, a access) {
	switch known := r.program.reduction.assumed.of(a); {
	case known.user == nobody || known.user == m.actor:
		m.unshared = append(m.unshared, a)
	case known.number == unnumbered:
		m.barred = true
	default:
		m.conflicts.add(known.number)
	}
}
