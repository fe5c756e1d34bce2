package explore

import (
	"errors"

	"golang.org/x/sys/cpu"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/table"
)

// A plan says what a breadth-first search is to do.
type plan struct {
	scope     model.Scope
	edges     bool // keep them, even if the figures could be had without
	maxStates int
	maxSteps  int
	spinning  map[uint64]bool // the states in which a held timer is known to lie on a cycle
}

// A breadth search visits each state of an isolated program once, nearest first.
type breadth struct {
	*search
	plan
	ledger ledger
	tally  *tally  // the ledger, if no edges are kept
	record *record // or else

	level   frontier
	depth   int
	skip    int  // how many states of the level were done before the crew began
	closing bool // a limit was hit, and the states that are left are only looked at
	lenient bool // and one that cannot even be looked at is passed over

	_    cpu.CacheLinePad // workers read what is above, while merging writes what is below
	seen hash.Index
	next frontier
	done uint32 // how many states are in the ledger

	held     uint64               // the properties that were true in some state
	broken   map[violation]uint32 // the first state that shows each violation
	first    violation
	limit    table.Limit
	cut      uint64
	reduced  bool // some moves were left out
	needMore bool // the tally cannot do without edges
}

// A ledger takes in states in the order of their numbers.
type ledger interface {
	// deepen is called before each level, with the number of its first state and its size.
	deepen(first uint32, size int)
	// add reports whether the ledger can account for the state.
	add(number uint32, v *visit, arcs []arc) bool
}

// searchBreadth searches until it has the whole graph or hits a limit. It starts
// over if it turns out to need what it has not kept, or to have held a timer that
// may fire: that depends on cycles, which show only afterwards.
func (s *search) searchBreadth(p plan) (*breadth, error) {
	p.spinning = map[uint64]bool{}
	for {
		b := &breadth{search: s, plan: p, broken: map[violation]uint32{}}
		switch err := b.run(); {
		case errors.Is(err, model.ErrIrreducible):
			p.scope = model.AllMoves
		case err != nil:
			return nil, err
		case b.needMore:
			p.edges = true
		case b.record == nil || b.limit != "" && b.limit != enough || !b.record.findSpinning(p.spinning):
			return b, nil
		}
	}
}

// enough is the limit of a check that has found a violation and looked around it.
const enough table.Limit = "enough"

func (b *breadth) run() error {
	if err := b.begin(); err != nil {
		return err
	}
	workers := newCrew(b.Workers, b.newExpander, b.merge)
	for ; len(b.level.entries) > 0; b.depth++ {
		first := b.done
		b.ledger.deepen(first, len(b.level.entries))
		b.closing = b.closing || b.depth == b.maxSteps
		// A limit ends the crew's work, and it then closes what is left of the level.
		for b.skip = 0; b.skip < len(b.level.entries); b.skip = int(b.done - first) {
			b.lenient = b.closing && b.first.found()
			err := workers.do(uint64(len(b.level.entries) - b.skip))
			if err != nil && b.first.found() && !b.lenient {
				b.limit = enough // what goes wrong beyond a violation must not hide it
			} else if err != nil || b.needMore {
				return err
			}
			b.closing = b.closing || b.limit != ""
		}
		b.level, b.next = b.next, b.level
		b.next.clear()
	}
	b.level, b.next = frontier{}, frontier{}
	if b.record != nil {
		b.seen = hash.Index{}
		b.record.finish(b.limit, b.cut)
	}
	return nil
}

func (b *breadth) begin() error {
	setup, start, err := b.start()
	if err != nil {
		return err
	}
	if b.edges || b.judge != nil || setup.Caveat != "" {
		b.record = newRecord(b.origin(), setup, start, b.judge != nil)
		b.ledger = b.record
	} else {
		b.tally = newTally()
		b.ledger = b.tally
	}
	snapshot, err := b.machines[0].(model.Expander).Start()
	b.seen.Add(start.ID)
	b.level.entries = []entry{{parent: b.level.keep(snapshot)}}
	return err
}

// lookahead is how many lookups are started together, so that their cache misses overlap.
const lookahead = 64

func (b *breadth) merge(found *expansion) bool {
	if !b.closing {
		if b.limit = b.stoppedBy(); b.limit != "" {
			return false
		}
	}
	defer func() { b.states.Store(int64(b.seen.Len())) }()
	arcs, done, touched := found.arcs.List, 0, 0
	for i := range found.visits {
		v := &found.visits[i]
		if done += v.arcs; done > touched {
			ahead := min(done+lookahead, len(arcs))
			for ; touched < ahead; touched++ {
				b.seen.Touch(arcs[touched].To)
			}
		}
		if !b.admit(v, arcs[done-v.arcs:done], &found.arcs) {
			return false
		}
	}
	return true
}

// admit numbers the states that a visit leads to, and reports whether to go on.
func (b *breadth) admit(v *visit, arcs []arc, all *model.Transitions) bool {
	if v.crowded || b.seen.Len()+len(arcs) > b.maxStates && b.seen.Len()+b.unseen(arcs) > b.maxStates {
		b.limit = table.MaxStates
		if b.first.found() {
			b.limit = enough
		}
		return false
	}
	parent := -1
	for i := range arcs {
		a := &arcs[i]
		var added bool
		if a.Target, added = b.seen.Add(a.To); added {
			if parent < 0 {
				parent = b.next.keep(v.snapshot)
			}
			b.next.entries = append(b.next.entries, entry{parent, b.next.keep(all.Delta(a))})
		}
	}
	if v.open && b.depth == b.maxSteps && (b.limit == "" || b.limit == table.MaxSteps) {
		b.limit = table.MaxSteps
		b.cut++
	}
	b.needMore = !b.ledger.add(b.done, v, arcs)
	if b.judge != nil {
		b.examine(v)
	}
	b.done++
	return !b.needMore
}

func (b *breadth) unseen(arcs []arc) int {
	ids := map[uint64]bool{}
	for _, a := range arcs {
		if _, found := b.seen.Find(a.To); !found {
			ids[a.To] = true
		}
	}
	return len(ids)
}

// surroundings is how many states a check may go on to after a violation, to
// learn how likely it is and how it could have been avoided.
const surroundings = 5000

func (b *breadth) examine(v *visit) {
	b.held, b.reduced = b.held|v.Holds, b.reduced || v.Reduced
	broke := b.judge.state(v.Holds, &v.outcome)
	if !broke.found() {
		return
	}
	if _, known := b.broken[broke]; !known {
		b.broken[broke] = b.done
	}
	if !b.first.found() {
		b.first = broke
		b.maxStates = min(b.maxStates, b.seen.Len()+surroundings)
	}
}

// counterexample returns a run along a shortest path to the first violation. Rounds
// before a held timer make it longer than the path, and perhaps than another run.
func (b *breadth) counterexample() (c *counterexample, shortest bool) {
	t, state := b.record.table, b.broken[b.first]
	path := t.PathTo(state)
	if !b.judge.state(t.Holds[state], &model.Outcome{}).found() {
		// It is the end that is wrong, and a run has ended only once every idle rule has changed nothing.
		for e := t.First[state]; e < t.First[state+1]; e++ {
			path = append(path, e)
		}
	}
	c = along(t, b.first, anyEdge, path, nil)
	return c, !b.reduced && len(c.choices) == len(path)
}
