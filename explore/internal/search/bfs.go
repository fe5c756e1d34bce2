package search

import (
	"cmp"
	"errors"
	"slices"
	"sync/atomic"

	"golang.org/x/sys/cpu"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// BFS is what a breadth-first search found.
type BFS struct {
	Table   *table.Table
	Reduced []uint32 // the states of which some moves were left out, in rising order
	// Provisional is set if a limit has cut a search with a [model.Reducer]. It may then have put off a move all the way round a cycle.
	Provisional bool
	Merged      model.Merging

	// These are set under a judge.
	PropertiesSeen uint64               // the properties that were true in some state
	Broken         map[Violation]uint32 // the first state that shows each violation
	First          Violation
}

// A bfsSearch visits each state once, nearest first.
type bfsSearch struct {
	space    *Space
	plan     Plan
	spinning map[uint64]bool // the states in which a held timer is known to lie on a cycle
	sink     sink

	reduction *reduction // nil unless the model learns what it may leave out
	outdated  bool       // the model has learned that it left out too much, so the search must start over

	level         frontier
	depth         int
	skip          int  // how many states of the level were done before the pool began
	closing       bool // a limit was hit, so the states that are left are not expanded
	ignoresErrors bool // a violation was found too, so an error in a state that is left does not count

	_          cpu.CacheLinePad // workers read what is above, while merging writes what is below
	merged     atomic.Uint32    // a copy of done for the workers, as of the last batch
	_          cpu.CacheLinePad
	seen       hash.Index // after a limit it may also hold states that were not admitted
	targets    []uint32   // for each arc of a batch, the number of the next state
	next       frontier
	states     uint32 // how many states were admitted
	done       uint32 // how many of them are in the sink
	room       int    // the most states that there may be; it falls after a violation
	result     BFS
	limit      table.Limit
	cut        uint64 // states that were left unexpanded at the limit on steps
	needsEdges bool   // the sink only counts, and has met a transition that it cannot count without the graph

	noOutcome model.Outcome
	harmless  struct { // the properties of the last state that was judged, if it is no end and breaks nothing
		known bool
		holds uint64
	}
}

// A sink takes in states in the order of their numbers.
type sink interface {
	// beginLevel is called before each level, with the number of its first state and its size.
	beginLevel(first uint32, size int)
	// add takes the first visits of an expansion, the first of which has the given number. The targets are
	// the numbers of the states that its arcs lead to. It reports whether the sink can account for them all.
	add(number uint32, visits []visit, found *expansion, targets []uint32) bool
	// finish returns the table, without its Origin and Cut.
	finish() *table.Table
}

// BFS searches until it has the whole graph or hits a limit. It starts over if
// it turns out to need edges that it has not kept, to have left out moves that matter, or to
// have held a timer that may fire: that depends on cycles, which show only afterwards.
func (s *Space) BFS(plan Plan) (*BFS, error) {
	spinning, reduction := map[uint64]bool{}, s.newReduction(plan)
	for {
		b := &bfsSearch{space: s, plan: plan, spinning: spinning, reduction: reduction, room: plan.MaxStates}
		reduction.begin(s, &b.result)
		err := b.run()
		if err == nil && plan.Sample.hasFound() {
			return nil, nil
		}
		accepted := !b.outdated
		if err == nil && accepted && !b.needsEdges && b.limit == "" && !b.result.First.Found() {
			accepted, err = reduction.accepts(&b.result)
		}
		switch {
		case errors.Is(err, model.ErrIrreducible):
			plan.Scope, reduction = model.AllMoves, nil
		case err != nil:
			return nil, err
		case !accepted:
		case b.needsEdges:
			plan.CountOnly = false
		case b.result.Table.Limit != "" || !addSpinning(b.result.Table, spinning):
			b.result.Provisional = reduction != nil && b.result.Table.Limit != ""
			return &b.result, nil
		}
	}
}

// afterViolation is the limit of a search that has found a violation, and has visited enough states beyond it.
const afterViolation table.Limit = "after-violation"

func (b *bfsSearch) run() error {
	if err := b.begin(); err != nil {
		return err
	}
	pool := newOrderedPool(b.space.Limits.Workers, b.newExpander, b.merge)
	for ; b.level.len > 0; b.depth++ {
		if !b.closing && !b.result.First.Found() {
			if int(b.done) >= b.space.Budgets.MidwayStates {
				if err := b.space.ReachMidway(); err != nil {
					return err
				}
			}
			b.outdated = b.reduction.isOutdated(int(b.done))
			if err := b.plan.Sample.keepUp(int(b.done)); err != nil || b.outdated || b.plan.Sample.hasFound() {
				return err
			}
		}
		first := b.done
		b.sink.beginLevel(first, b.level.len)
		b.closing = b.closing || b.depth == b.plan.MaxSteps
		// A limit ends the pool's work, and it then closes what is left of the level.
		for b.skip = 0; b.skip < b.level.len; b.skip = int(b.done - first) {
			violated := b.result.First.Found()
			b.ignoresErrors = b.closing && violated
			err := pool.do(uint64(b.level.len - b.skip))
			if err != nil && b.result.First.Found() && !b.ignoresErrors {
				b.limit = afterViolation // what goes wrong beyond a violation must not hide it
			} else if err != nil || b.needsEdges {
				return err
			}
			b.closing = b.closing || b.limit != ""
		}
		for _, p := range b.next.pieces {
			if p.source != nil { // its worker has had no other use for the batch
				p.source.fillPiece(b.done)
			}
		}
		b.level, b.next = b.next, frontier{}
	}
	b.seen = hash.Index{}
	t := b.sink.finish()
	t.Origin, t.Cut = b.space.origin(), b.cut
	if b.limit != afterViolation {
		t.Limit = b.limit
	}
	b.result.Table = t
	return nil
}

func (b *bfsSearch) begin() error {
	setup, start, err := b.space.start()
	if err != nil {
		return err
	}
	if judged := b.space.Judge != nil; b.plan.CountOnly && !judged && setup.Caveat+setup.Apart == "" {
		b.sink = newCountSink()
	} else {
		b.sink = newEdgeSink(setup, start, judged)
	}
	snapshot, err := b.space.machines.list[0].(model.Expander).Start()
	b.seen.Add(start.ID)
	b.states = 1
	b.level.add(1, nil).words = snapshot
	b.result.Broken = map[Violation]uint32{}
	return err
}

// merge numbers the states that a batch leads to, in the order of its transitions.
func (b *bfsSearch) merge(found *expansion) bool {
	session := b.space.session
	if why := session.StoppedBy(); why != "" && !b.closing {
		b.limit = why
		return false
	}
	b.targets, found.added = b.seen.AddAll(b.targets[:0], found.added[:0], found.ids)
	first, admitted := b.done, 0
	for admitted < len(found.visits) && b.admit(&found.visits[admitted], found.added) {
		admitted++
	}
	if admitted > 0 {
		b.needsEdges = !b.sink.add(first, found.visits[:admitted], found, b.targets)
		if added := addedBy(&found.visits[admitted-1], found.added); added > 0 {
			b.states += uint32(added)
			found.piece, found.end = b.next.add(added, found), b.states
		}
	}
	b.merged.Store(b.done)
	session.states.Store(int64(b.states))
	return admitted == len(found.visits) && !b.needsEdges
}

// addedBy counts the new states that a batch has led to, up to and with a visit.
func addedBy(v *visit, added []uint32) int {
	n, _ := slices.BinarySearch(added, v.end)
	return n
}

// admit takes in a visit, if there is room for the states that it leads to. After a limit only
// states without moves are expanded, so the numbers that were given beyond the limit are never used.
func (b *bfsSearch) admit(v *visit, added []uint32) bool {
	if room := b.room - int(b.states); v.overflows || len(added) > room && addedBy(v, added) > room {
		b.limit = table.MaxStates
		if b.result.First.Found() {
			b.limit = afterViolation
		}
		return false
	}
	if v.unexpanded && b.depth == b.plan.MaxSteps && (b.limit == "" || b.limit == table.MaxSteps) {
		b.limit = table.MaxSteps
		b.cut++
	}
	if v.state.Reduced {
		b.result.Reduced = append(b.result.Reduced, b.done)
	}
	if b.space.Judge != nil {
		b.judge(v, added)
	}
	b.done++
	return true
}

func (b *bfsSearch) judge(v *visit, added []uint32) {
	if v.outcome == nil && b.harmless.known && v.state.Holds == b.harmless.holds {
		return
	}
	result := &b.result
	result.PropertiesSeen |= v.state.Holds
	broke := b.space.Judge.State(v.state.Holds, cmp.Or(v.outcome, &b.noOutcome))
	if !broke.Found() {
		b.harmless.known, b.harmless.holds = v.outcome == nil, v.state.Holds
		return
	}
	if _, known := result.Broken[broke]; !known {
		result.Broken[broke] = b.done
	}
	if !result.First.Found() {
		result.First = broke
		b.room = min(b.room, int(b.states)+addedBy(v, added)+b.space.Budgets.StatesAfterViolation)
	}
}
