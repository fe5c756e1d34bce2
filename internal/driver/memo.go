package driver

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
)

// A memo holds every transition that any process has made, so that none is made
// twice. It is safe for concurrent use.
type memo struct {
	mutex    sync.RWMutex
	setup    *edge
	nodes    map[uint64]*node
	steps    map[uint64]*model.Step
	risks    map[string]int // of the assumptions that steps have named
	made     []madeMove
	effects  effects
	expanded atomic.Int64 // transitions that the search has asked for
	checked  int          // runs that were repeated to see whether they end alike
	broken   bool         // some step has ended in an error
	observed model.Observation
	trusted  map[string]bool // the libraries whose quiet moves a search has made alone

	varying atomic.Pointer[string] // nil until two runs of a schedule differ; then it says how they do, or is empty
	noted   atomic.Bool            // some step has told the search of that difference
}

// A node is a state. Only path and moves change, under the memo's lock.
type node struct {
	state      model.State
	content    uint64   // the driver's id, which is the state's unless it is partial
	actors     []string // of each move, unless there is an edit
	regions    regions  // if effects may be used here
	edit       *moveEdit
	ample      *int  // a move that is enough for a reduced search
	candidates []int // the moves that may turn out to be quiet
	outcome    model.Outcome
	path       *path // the shortest run that is known to come here
	moves      map[int]*branch
}

// A branch is what is known of a move after some of its picks: the next
// question, the transition, an error, or nothing yet.
type branch struct {
	question model.Pick
	answers  map[int64]*branch
	edge     *edge
	err      error
}

type madeMove struct {
	key uint64
	by  *learner
}

type edge struct {
	to      *node
	step    *model.Step
	key     uint64
	elapsed int64
	quiet   string // the trusted library that the step has never left, if any
}

// A path is the choices of a run that was really made, or put together from effects. The empty one is nil.
type path struct {
	before *path
	last   choice
	steps  int
}

func (t *path) len() int {
	if t == nil {
		return 0
	}
	return t.steps
}

func (t *path) then(actor string, picks []model.Pick) *path {
	return &path{before: t, last: choice{actor, values(picks)}, steps: t.len() + 1}
}

func (t *path) starting(args map[string]string) *starting {
	s := &starting{Args: args, Actors: make([]string, t.len()), Picks: []int64{}}
	for ; t != nil; t = t.before {
		s.Actors[t.steps-1] = t.last.Actor
		for _, pick := range slices.Backward(t.last.Picks) {
			s.Picks = append(s.Picks, pick)
		}
	}
	slices.Reverse(s.Picks)
	return s
}

func values(picks []model.Pick) (values []int64) {
	for _, pick := range picks {
		values = append(values, pick.Value)
	}
	return values
}

func (m *memo) node(id uint64) *node {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	return m.nodes[id]
}

func (m *memo) pathTo(n *node) *path {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	return n.path
}

func (m *memo) observation() model.Observation {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	observed := m.observed
	observed.Risks = maps.Collect(maps.All(m.risks))
	return observed
}

func (m *memo) start() *edge {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	return m.setup
}

// lookUp follows a move as far as it is known, and returns the picks made on the way.
func (m *memo) lookUp(from *node, move int, pick model.Picker) (*edge, []model.Pick, error) {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	var picks []model.Pick
	b := from.moves[move]
	if b == nil {
		return nil, nil, nil
	}
	for b.answers != nil {
		question := b.question
		question.Value = pick.Pick(question)
		picks = append(picks, question)
		if b = b.answers[question.Value]; b == nil {
			return nil, picks, nil
		}
	}
	return b.edge, picks, b.err
}

// mayRunAhead bounds the work that is wasted if the search stops early.
func (m *memo) mayRunAhead(maxStates int) bool {
	const factor = 2
	slack := int64(min(maxStates, 3000))
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	return !m.broken && int64(len(m.made)) < factor*m.expanded.Load()+slack
}

// madeSince returns the entries of made from the given one on, without a learner's own, and the length of made.
func (m *memo) madeSince(first int, besides *learner) (moves []uint64, count int) {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	for _, move := range m.made[first:] {
		if move.by != besides {
			moves = append(moves, move.key)
		}
	}
	return moves, len(m.made)
}

// addSetup records the initial state.
func (m *memo) addSetup(r *reply) (_ *edge, err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.setup == nil {
		m.nodes, m.steps, m.risks = map[uint64]*node{}, map[uint64]*model.Step{}, map[string]int{}
		m.setup, err = m.newEdge(r, r.ID, nil, nil)
	}
	return m.setup, err
}

// addEdge records the transition that ends a learner's path.
func (m *memo) addEdge(from *node, move int, picks []model.Pick, r *reply, by *learner) (*edge, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	id := r.ID
	if r.Partial {
		id = withPicks(hash.Join(hash.Join(id, from.state.ID), uint64(move)), picks)
	}
	if r.Edit != nil {
		r.Edit.before = from
	}
	e, err := m.newEdge(r, id, picks, by.path)
	if err != nil {
		return nil, err
	}
	b := from.branch(move, picks)
	if b == nil || b.answers != nil {
		return nil, errDiverged
	}
	if len(picks) == 0 {
		m.effects.add(from, by.path.last.Actor, r, e)
	}
	// An edge on record may lead elsewhere, and yet the program be deterministic:
	// where a set puts a member depends on those that it once had, which no id shows.
	if b.edge == nil {
		b.edge, m.made = e, append(m.made, madeMove{from.key(move), by})
	}
	return e, nil
}

// variation names what differs between the runs of a schedule, or is "" if nothing was seen to.
func (m *memo) variation() string {
	if how := m.varying.Load(); how != nil {
		return "a value that differs between runs of one schedule" + inParentheses(*how)
	}
	return ""
}

// withVariation returns an edge whose step also says that the runs of a schedule differ.
func (m *memo) withVariation(e *edge) *edge {
	noted, step := *e, *e.step
	step.Apart = m.variation()
	noted.step, noted.key = &step, hash.Join(e.key, hash.String(step.Apart))
	return &noted
}

// addError records that a choice cannot be explored.
func (m *memo) addError(from *node, move int, picks []model.Pick, err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.broken = true
	if b := from.branch(move, picks); b != nil {
		b.edge, b.err = nil, err
	}
}

// key names a move as the protocol does.
func (n *node) key(move int) uint64 { return n.state.ID ^ uint64(move) }

// branch makes the branch of a choice, or returns nil if other questions are on record.
func (n *node) branch(move int, picks []model.Pick) *branch {
	if n.moves == nil {
		n.moves = map[int]*branch{}
	}
	if n.moves[move] == nil {
		n.moves[move] = &branch{}
	}
	b := n.moves[move]
	for _, pick := range picks {
		if b.edge != nil || b.answers != nil && b.question.Of != pick.Of {
			return nil
		}
		if b.answers == nil {
			b.question, b.answers = model.Pick{Of: pick.Of, Wide: pick.Wide}, map[int64]*branch{}
		}
		if b.answers[pick.Value] == nil {
			b.answers[pick.Value] = &branch{}
		}
		b = b.answers[pick.Value]
	}
	return b
}

func withPicks(key uint64, picks []model.Pick) uint64 {
	for _, pick := range picks {
		key = hash.Join(hash.Join(key, uint64(pick.Of)), uint64(pick.Value))
	}
	return key
}

func (m *memo) newEdge(r *reply, id uint64, picks []model.Pick, by *path) (*edge, error) {
	key := withPicks(hash.String(string(r.Step)), picks)
	if m.steps[key] == nil {
		var sent sentStep
		if err := json.Unmarshal(r.Step, &sent); err != nil {
			return nil, fmt.Errorf("the driver described a step badly: %w", err)
		}
		step := &sent.Step
		step.Mask()
		step.Picks, step.LeadsUp, m.steps[key] = picks, sent.LeadsUp, step
		for i := range min(len(sent.Risks), len(step.Assumes)) {
			m.risks[step.Assumes[i]] = sent.Risks[i]
		}
	}
	m.observed.MayStall = m.observed.MayStall || r.MayStall
	m.observed.Uses |= r.Uses
	to := m.nodes[id]
	if to == nil {
		state := model.State{ID: id, Moves: len(r.Moves), TimerWaiting: r.TimerWaiting}
		to = &node{state: state, content: r.ID, actors: r.Moves, ample: r.Ample, outcome: model.Outcome(r.Outcome), path: by}
		to.candidates, to.regions = r.Candidates, newRegions(r.Regions)
		if r.Edit != nil {
			to.edit, to.state.Moves = r.Edit, r.Edit.before.state.Moves+len(r.Edit.Added)-len(r.Edit.Removed)
		}
		m.nodes[id] = to
	} else if by.len() < to.path.len() {
		to.path = by
	}
	step := m.steps[key]
	if r.Output != "" {
		shown := *step
		shown.Output = model.ShownOutput(r.Output)
		step = &shown
	}
	return &edge{to: to, step: step, key: key, elapsed: r.Elapsed, quiet: r.Quiet}, nil
}

// wantsCheck reports whether a run that has just ended should be made again.
// Every replay checks the program, but one with a single schedule needs none.
func (m *memo) wantsCheck() bool {
	const checks = 2
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.checked++
	return m.checked <= checks
}
