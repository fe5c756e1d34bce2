package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/sim/internal/value"
)

// A machine runs one schedule at a time. It implements [model.Machine].
//
// The moves of a state are its runnable tasks, then its enabled rules, then its timers.
type machine struct {
	store
	declarations
	*program
	clock clock
	queue queue

	memo    *memo     // nil if it runs live
	engine  *Engine   // if it runs live
	threads []*thread // the tasks of a live run
	passing [16]op    // see thread.passing
	passed  int

	mustMemoise bool  // it makes or loads snapshots
	evicted     int64 // the memo's count when the run began

	state   model.State
	tasks   []int32 // those that may move
	enabled []*probe
	fronts  []front // under AnyTimers

	last record // of the last step
	pick model.Picker
	err  error

	endErr error // of an AtEnd property, which counts only if the run does end here

	expansion
}

// Reset implements [model.Machine].
func (m *machine) Reset() error {
	m.clear()
	if m.memo != nil && !m.mustMemoise {
		before := m.evicted
		if m.evicted = m.memo.evicted.Load(); m.evicted-before > maxEvictions {
			m.memo, m.engine = nil, m.newEngine()
		}
	}
	start := m.start
	if m.memo == nil {
		start = m.newSetup(m.engine)
	}
	m.begin(start.actor, nil)
	m.perform(start)
	return m.settle()
}

// clear ends the run in progress.
func (m *machine) clear() {
	for _, th := range m.threads {
		th.unwind()
	}
	m.threads = m.threads[:0]
	m.unload()
	m.store.clear()
	m.declarations = declarations{rules: m.rules[:0], properties: m.properties[:0], assumptions: m.assumptions[:0]}
	m.clock, m.queue, m.err = clock{}, queue{}, nil
}

// State implements [model.Machine].
func (m *machine) State() *model.State { return &m.state }

// Now implements [model.Machine].
func (m *machine) Now() int64 { return m.clock.now }

// Step implements [model.Machine].
func (m *machine) Step(move int, pick model.Picker) error {
	m.move(move, pick)
	return m.settle()
}

func (m *machine) move(move int, pick model.Picker) {
	switch rule := move - len(m.tasks); {
	case rule < 0:
		m.stepTask(m.tasks[move], pick)
	case rule < len(m.enabled):
		m.stepRule(m.enabled[rule], pick)
	case m.settings.AnyTimers:
		m.fire(rule-len(m.enabled), pick)
	default:
		m.tick(pick)
	}
}

// Actor implements [model.Machine].
func (m *machine) Actor(move int) string {
	switch rule := move - len(m.tasks); {
	case rule < 0:
		return m.placeOf(m.tasks[move]).String()
	case rule < len(m.enabled):
		return m.enabled[rule].action.actor.place.String()
	case m.settings.AnyTimers:
		return m.frontActor(rule - len(m.enabled))
	}
	return clockActor
}

const clockActor = "clock"

// frontActor names a timer. An action has no place of its own, so it goes by its
// history, and twins by their rank.
func (m *machine) frontActor(i int) string {
	f := m.fronts[i]
	if !f.isAction() {
		return "timer-" + f.op.actor.place.String()
	}
	twins := 0
	for _, other := range m.fronts[:i] {
		if other.op.hash == f.op.hash {
			twins++
		}
	}
	return fmt.Sprintf("action-%012x", hash.Join(f.op.hash, uint64(twins))>>16)
}

func (m *machine) failure() *op { return m.at(failureSlot).op }

// queueWeight keeps a task in the queue apart from its timer, as both are hashed as a series.
const queueWeight = 0x9e3779b97f4a7c15

// id returns the hash of the state.
func (m *machine) id() uint64 {
	if len(m.clock.timers) == 0 && !m.settings.Clocked && !m.settings.FIFO {
		return m.sum
	}
	timers := uint64(m.clock.hash)
	if m.settings.AnyTimers {
		timers = 0
		for _, f := range m.clock.fronts() {
			timers += f.hash
		}
	}
	id := m.sum + timers + uint64(m.queue.hash)*queueWeight
	if m.settings.Clocked {
		id += hash.Join(0, uint64(m.clock.now))
	}
	return id
}

// settle works out the state that a step has left.
func (m *machine) settle() error {
	m.commit()
	m.tasks, m.enabled, m.fronts = nil, m.enabled[:0], nil
	m.state, m.endErr = model.State{ID: m.id()}, nil
	if m.err != nil {
		return m.err
	}
	if m.failure() == nil {
		m.findMoves()
	}
	if m.settings.Check {
		m.state.Holds = m.holds()
	}
	if !m.isolated {
		m.state.ID = m.widen(m.state.ID)
		m.state.Unsure = m.last.actor != nil && m.last.actor.kind == ruleActor
	}
	return m.err
}

// widen adds to an id what plain variables may have decided, and nothing else tells apart.
func (m *machine) widen(id uint64) uint64 {
	for _, rule := range m.enabled {
		id = hash.Join(id, rule.action.hash)
	}
	if m.state.Moves == 0 {
		outcome, _ := m.Outcome() // an error stays in m.err
		id = hash.Join(id, hash.String(outcome.Value))
	}
	return id
}

func (m *machine) findMoves() {
	m.tasks = m.runnable
	if len(m.queue.tasks) > 0 {
		m.tasks = []int32{m.queue.tasks[0].slot}
	}
	for _, rule := range m.rules {
		if m.test(rule) {
			m.enabled = append(m.enabled, rule)
		}
	}
	m.state.Moves = len(m.tasks) + len(m.enabled)
	switch {
	case len(m.clock.timers) == 0:
		// A rule of a program that is not isolated may change what no state shows.
		m.state.Idle = m.isolated && len(m.tasks) == 0 && len(m.enabled) > 0
	case m.settings.AnyTimers:
		m.fronts = m.clock.fronts()
		m.state.Moves += len(m.fronts)
	case len(m.tasks) == 0:
		m.state.Moves++
	default:
		m.state.Held = true
	}
}

// holds evaluates the properties. Where one says nothing, it counts as met if it
// is a demand on every such state, and as not met if it is a goal.
func (m *machine) holds() (bits uint64) {
	mayReturn := (m.state.Moves == 0 || m.state.Idle) && m.stalled == 0
	for i, p := range m.properties {
		kind := p.property.Kind
		met := kind == model.Always || kind == model.AtEnd
		if m.failure() == nil && (kind != model.AtEnd || mayReturn) {
			before := m.err
			met = m.test(p)
			if kind == model.AtEnd && m.err != nil && !errors.Is(m.err, model.ErrClock) {
				m.err, m.endErr = before, cmp.Or(m.endErr, m.err)
			}
		}
		bits |= truth(met).key << i
	}
	return bits
}

func (m *machine) test(p *probe) bool { return m.query(p).IsTrue() }

// query runs a guard, property or result function, and leaves no mark on the step.
func (m *machine) query(p *probe) *value.Value {
	// Every guard runs in every state, so the reads that the memo knows take a short way.
	at, key := p.query, uint64(0)
	for next := at.follow(key); next != nil && (next.kind == opRead || next.kind == opReturn); next = at.follow(key) {
		if next.kind == opReturn {
			return next.value
		}
		at, key = next, m.slots[next.slot].share
	}
	var a answer
	if at != p.query {
		a = m.read(at)
	}
	calls := len(m.last.calls)
	last := m.run(at, a)
	m.last.calls = m.last.calls[:calls]
	if last.kind != opReturn {
		m.refuse(last)
	}
	return last.value
}

// refuse stops the search for an op that shows that the program cannot be explored.
func (m *machine) refuse(last *op) {
	switch {
	case m.err != nil:
	case last.kind == opAbort:
		m.err = last.rare.err
	default:
		m.err = fmt.Errorf("%v failed: %s", last.actor, last.noun)
	}
}

// Outcome implements [model.Machine].
func (m *machine) Outcome() (model.Outcome, error) {
	if failure := m.failure(); failure != nil {
		return model.Outcome{Kind: model.Failed, Value: failure.noun}, nil
	}
	if m.stalled > 0 {
		return model.Outcome{Kind: model.Deadlock}, nil
	}
	var result *value.Value
	if m.result != nil {
		result = m.query(m.result)
	} else if root := m.at(m.tree.firstChild(taskPlace).slot); root.op != nil {
		result = root.op.value
	}
	return model.Outcome{Kind: model.Returned, Value: result.String()}, cmp.Or(m.err, m.endErr)
}

// blockedTasks describes the tasks that are blocked.
func (m *machine) blockedTasks() []model.Task {
	tasks := slices.DeleteFunc(slices.Clone(m.born), func(i int32) bool { return m.slots[i].flags&blocked == 0 })
	m.sortByPlace(tasks)
	described := make([]model.Task, len(tasks))
	for i, task := range tasks {
		described[i] = describeTask(&m.slots[task])
	}
	return described
}
