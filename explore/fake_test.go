package explore_test

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ravel/ravel/internal/hash"
	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/planned"
)

// A fake is a program that runs whole schedules at a time, as a Go test does, but needs no process.
type fake struct {
	tasks [][]fakeOp
	end   func(*fakeWorld) model.Outcome // of a run whose tasks are all done; nil for one that passes
	uses  model.Varied
	notes []model.Note
	// slowsLoops makes it say that time was made to pass in a busy loop.
	slowsLoops bool
	// readable makes it hash its states from memory, if a plan asks for that.
	readable bool
	real     func(ctx context.Context) (model.Outcome, error)
	// learns is the scheduling points that the program asks for, as soon as it runs without them.
	learns string
	// before, if set, is called before each run, and may refuse it.
	before func(model.Settings, *planned.Plan) error

	stalledPlans atomic.Int64
}

type fakeOp struct {
	kind     fakeKind
	variable int32
	limit    time.Duration // of a deadline
}

type fakeKind uint8

const (
	load     fakeKind = iota // reads a variable into the task's register
	store                    // writes the register plus one
	deadline                 // may stall for its limit, if the run has not stalled yet
	spin                     // reads a variable again and again, until that is not 0
)

// stallObject is what deadlines conflict on, as a run has only one stall.
const stallObject = 3

func (o fakeOp) access() planned.Access {
	const reading, writing = 1, 2
	switch o.kind {
	case load, spin:
		return planned.Access{Object: o.variable, Mode: planned.Read, Rivals: writing}
	case deadline:
		return planned.Access{Object: stallObject, Rivals: reading | writing}
	}
	return planned.Access{Object: o.variable, Rivals: reading | writing}
}

func (o fakeOp) want() planned.Want {
	access := o.access()
	return planned.Want{Object: access.Object, Kind: planned.Kinds(2 - access.Mode)}
}

func conflict(a, b planned.Access) bool {
	return a.Object == b.Object && (a.Mode == planned.Write || b.Mode == planned.Write)
}

// A fakeWorld is the state of one run.
type fakeWorld struct {
	model.Settings
	program         *fake
	next, registers [4]int
	variables       [3]int
	stall           time.Duration
}

func (w *fakeWorld) op(task int) fakeOp { return w.program.tasks[task][w.next[task]] }

func (w *fakeWorld) runnable() (tasks []int) {
	for task, ops := range w.program.tasks {
		if w.next[task] < len(ops) {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

func (w *fakeWorld) id() uint64 {
	id := uint64(w.stall)
	for _, n := range slices.Concat(w.next[:], w.registers[:], w.variables[:]) {
		id = hash.Join(id, uint64(n))
	}
	return id
}

func (w *fakeWorld) step(task int, pick func() int64) model.Step {
	step := model.Step{Choice: model.Choice{Actor: fmt.Sprint(task + 1)}, Kind: model.TaskActor, Name: fmt.Sprint("task", task+1)}
	switch op := w.op(task); {
	case op.kind == load:
		w.registers[task], step.Text = w.variables[op.variable], "loads"
	case op.kind == store:
		w.variables[op.variable], step.Text = w.registers[task]+1, "stores"
	case op.kind == spin && w.variables[op.variable] == 0:
		step.Text = "spins"
		return step
	case op.kind == deadline && w.MaxStall >= op.limit && w.stall == 0:
		step.Picks, step.Text = []model.Pick{{Of: 2, Value: pick()}}, "meets its deadline"
		if step.Picks[0].Value == 1 {
			w.stall, step.Text = op.limit, "misses its deadline"
			step.Stall = &model.Stall{Tasks: []model.HeldTask{{Name: step.Name}}, Length: op.limit}
		}
	default:
		step.Text = "goes on"
	}
	w.next[task]++
	if w.program.readable && w.next[task] == len(w.program.tasks[task]) {
		step.Tasks = []model.Task{{Place: step.Actor, Name: step.Name, Status: model.Done}}
	}
	return step
}

func (w *fakeWorld) outcome() model.Outcome {
	outcome := model.Outcome{Kind: model.Returned}
	if w.program.end != nil {
		outcome = w.program.end(w)
	}
	outcome.Stall = w.stall
	return outcome
}

func (f *fake) Open(s model.Settings) (model.Model, error) {
	return &fakeMachine{fakeWorld: fakeWorld{Settings: s, program: f}}, nil
}

// A fakeMachine is a model too.
type fakeMachine struct {
	fakeWorld
	last    model.Step
	before  uint64 // the id of the state before the last step
	planned []model.Choice
	moves   []int // of the planned run
	taken   int
}

func (m *fakeMachine) Info() model.Info {
	f := m.program
	info := model.Info{Name: "fake", External: true, Capabilities: model.Capabilities{Mergeable: true, Plans: true, Stalls: true}}
	info.Observe = func() model.Observation {
		timed := slices.ContainsFunc(slices.Concat(f.tasks...), func(o fakeOp) bool { return o.kind == deadline })
		return model.Observation{MayStall: timed, Uses: f.uses, Notes: f.notes, SlowsLoops: f.slowsLoops}
	}
	if f.real != nil {
		info.RunForReal = func(ctx context.Context, _ int) (model.Outcome, error) { return f.real(ctx) }
	}
	return info
}

func (m *fakeMachine) start() fakeWorld { return fakeWorld{Settings: m.Settings, program: m.program} }

func (m *fakeMachine) NewMachine() (model.Machine, error) {
	return &fakeMachine{fakeWorld: m.start()}, nil
}

func (m *fakeMachine) Reset() error {
	m.fakeWorld, m.last, m.taken = m.start(), model.Step{Kind: model.SetupActor}, 0
	for task := 0; task < len(m.program.tasks) && m.program.readable; task++ {
		m.last.Tasks = append(m.last.Tasks, model.Task{Place: fmt.Sprint(task + 1), Name: fmt.Sprint("task", task+1), Status: model.Runnable})
	}
	return nil
}

func (m *fakeMachine) Step(move int, pick model.Picker) error {
	m.before = m.id()
	m.last = m.step(m.runnable()[move], func() int64 { return pick.Pick(model.Pick{Of: 2}) })
	m.taken++
	return nil
}

func (m *fakeMachine) State() *model.State   { return &model.State{ID: m.id(), Moves: len(m.runnable())} }
func (m *fakeMachine) Actor(move int) string { return fmt.Sprint(m.runnable()[move] + 1) }
func (m *fakeMachine) Key() uint64 {
	return hash.Join(hash.Join(m.before, m.id()), hash.String(m.last.Actor))
}
func (m *fakeMachine) Describe() model.Step            { return m.last }
func (m *fakeMachine) Outcome() (model.Outcome, error) { return m.outcome(), nil }
func (m *fakeMachine) Planned() int                    { return m.moves[m.taken] }
func (m *fakeMachine) Pick(model.Pick) int64           { return m.planned[m.taken].Picks[0].Value }
func (m *fakeMachine) Cost() int                       { return 40 + len(m.moves) }
func (*fakeMachine) Now() int64                        { return 0 }
func (*fakeMachine) Stuck() error                      { return nil }
func (*fakeMachine) Close()                            {}

func (m *fakeMachine) Plan(plan *planned.Plan) (*planned.Run, model.Outcome, error) {
	f := m.program
	if f.before != nil {
		if err := f.before(m.Settings, plan); err != nil {
			return nil, model.Outcome{}, err
		}
	}
	if m.Learn && f.learns != "" && m.Variation.Points != f.learns {
		return nil, model.Outcome{}, model.NewPointsError{Points: f.learns}
	}
	if m.MaxStall > 0 {
		f.stalledPlans.Add(1)
	}
	r := &fakeRun{fakeWorld: m.start(), plan: plan, prefix: plan.Prefix}
	r.random.Seed(plan.Seed)
	for task := range f.tasks {
		r.wait(task)
	}
	r.arrive(planned.Step{})
	m.planned, m.moves = nil, nil
	for len(r.runnable()) > 0 {
		if r.isKnown() {
			return &r.Run, model.Outcome{}, nil
		}
		if len(m.moves) == plan.MaxSteps {
			return &r.Run, model.Outcome{Kind: model.Limit}, nil
		}
		move, picks := r.choose()
		if move < 0 {
			return &r.Run, model.Outcome{}, nil
		}
		m.planned, m.moves = append(m.planned, r.take(move, picks)), append(m.moves, move)
	}
	return &r.Run, r.outcome(), nil
}

// A fakeRun follows a plan, and records what DPOR needs. Its task i is task i+1 of the record.
type fakeRun struct {
	fakeWorld
	planned.Run
	plan    *planned.Plan
	prefix  []planned.Choice
	random  model.Random
	history uint64
	asleep  [4]bool
	steps   [4][]int32 // that each task has taken
	waits   [4]int     // the index of each task's current wait
}

func appendSpan[T any](list *[]T, items ...T) planned.Span {
	*list = append(*list, items...)
	return planned.Span{From: int32(len(*list) - len(items)), To: int32(len(*list))}
}

func (r *fakeRun) wait(task int) {
	if r.next[task] < len(r.program.tasks[task]) {
		r.waits[task] = len(r.Waits)
		wants := appendSpan(&r.Wants, r.op(task).want())
		r.Waits = append(r.Waits, planned.Wait{Task: int32(task + 1), Since: int32(len(r.Steps)), Wants: wants})
	}
}

func (r *fakeRun) arrive(step planned.Step) {
	var options []planned.Option
	for _, task := range r.runnable() {
		options = append(options, planned.Option{Task: int32(task + 1), Asleep: r.asleep[task]})
	}
	step.State, step.Options = r.id(), appendSpan(&r.Options, options...)
	if r.program.readable && r.plan.Merge != planned.ByHistory {
		step.Memory, step.State = step.State, hash.Join(r.history, step.State)
		var tasks []planned.Name
		for _, o := range options {
			tasks = append(tasks, planned.Name{ID: o.Task})
		}
		step.TaskNames = appendSpan(&r.Names, tasks...)
		step.ObjectNames = appendSpan(&r.Names, planned.Name{ID: 0}, planned.Name{ID: 1}, planned.Name{ID: 2}, planned.Name{ID: stallObject})
	}
	r.Steps, r.history = append(r.Steps, step), step.State
}

// isKnown reports whether the plan ends the run in its last state.
func (r *fakeRun) isKnown() bool {
	last := len(r.Steps) - 1
	state := r.Steps[last].Memory
	if r.plan.Known == nil || state == 0 || len(r.prefix) > 0 || last == 0 {
		return false
	}
	return slices.Contains(r.plan.Known.States, state) || slices.ContainsFunc(r.Steps[:last], func(s planned.Step) bool { return s.Memory == state })
}

// choose returns the next move and its picks, or -1 if all are asleep.
func (r *fakeRun) choose() (move int, picks []int64) {
	tasks := r.runnable()
	for len(r.prefix) > 0 {
		choice := r.prefix[0]
		r.prefix = r.prefix[1:]
		for _, option := range choice.Asleep {
			r.asleep[tasks[option]] = true
		}
		if choice.Place == 0 {
			return int(choice.Option), choice.Picks
		}
		if move := slices.IndexFunc(tasks, func(task int) bool { return planned.Child(0, task+1) == choice.Place }); move >= 0 {
			return move, choice.Picks
		}
	}
	if r.plan.Policy != planned.Steady {
		return int(r.random.Below(int64(len(tasks)))), []int64{r.random.Below(2)}
	}
	return slices.IndexFunc(tasks, func(task int) bool { return !r.asleep[task] }), nil
}

func (r *fakeRun) take(move int, picks []int64) model.Choice {
	task := r.runnable()[move]
	access, wait := r.op(task).access(), &r.Waits[r.waits[task]]
	wait.Until = int32(len(r.Steps))
	var after []int32
	for other, steps := range r.steps {
		latest := len(steps) - 1
		for other != task && latest >= 0 && !conflict(r.Accesses[steps[latest]-1], access) {
			latest--
		}
		if latest >= 0 {
			after = append(after, steps[latest])
		}
	}
	r.steps[task] = append(r.steps[task], wait.Until)
	for _, other := range r.runnable() {
		r.asleep[other] = r.asleep[other] && !conflict(r.op(other).access(), access)
	}
	step := planned.Step{Task: wait.Task, Taken: int32(move), After: appendSpan(&r.After, after...), Accesses: appendSpan(&r.Accesses, access)}
	choice := r.step(task, func() int64 { return append(slices.Clip(picks), 0)[0] }).Choice
	if len(choice.Picks) > 0 {
		step.Picks = appendSpan(&r.Picks, planned.Pick{Of: 2, Value: choice.Picks[0].Value})
	}
	r.wait(task)
	r.arrive(step)
	return choice
}
