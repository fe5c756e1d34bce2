package kernel

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/secret"
	"github.com/ravel/ravel/sim/internal/value"
)

// StepTimeout is how long user code may run without a scheduling point.
const StepTimeout = 10 * time.Second

// A Config describes a Go program with its parameters bound.
type Config struct {
	Name        string
	Args        []model.Arg
	Isolated    bool
	Setup       func(*Engine)
	StepTimeout time.Duration
}

// A program is an opened Go program. It implements [model.Model].
type program struct {
	config     Config
	settings   model.Settings
	isolated   bool
	tree       *Place
	info       model.Info
	caveat     string // why no check of it proves anything, if that is so
	identities value.Identities

	reducible       bool
	mergesHistories bool      // see reduce_histories.go
	judgesCycles    bool      // it has a property about endless runs
	symmetry        *symmetry // nil unless a check may use it
	renames         bool      // Expand gives canonical ids
	reduction       reduction

	memo  *memo // nil if the program runs live
	start *op   // of the set-up, in the memo

	chooses    bool     // the set-up makes choices; see choices.go
	declaredBy sync.Map // then: the declarations that go with each op that ends it

	mutex    sync.Mutex
	engines  []*Engine
	machines []*machine

	abandoned atomic.Bool // a task got stuck, and may still resume and use its machine, so Close must not touch that
}

func newProgram(c Config, s model.Settings) *program {
	secret.Refresh()
	return &program{config: c, settings: s, isolated: c.Isolated, tree: newTree(), reduction: reduction{points: map[uint64]*point{}}}
}

// Open runs a program's set-up, and cross-checks one that will run memoised.
func Open(c Config, s model.Settings) (model.Model, error) {
	p := newProgram(c, s)
	if c.Isolated && !s.Live && !s.Lines {
		p.memo = newMemo(p.newEngine())
		p.start = p.newSetup(p.memo.engine)
	}
	if err := model.Watch(p.Stuck, p.inspect); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *program) inspect() error {
	live := p.newMachine(nil)
	defer live.clear()
	made := new(inventory)
	if p.settings.Check {
		live.engine.inventory = made
	}
	if err := live.Reset(); err != nil {
		return err
	}
	live.engine.inventory = nil
	if len(live.declared.properties) > maxProperties {
		return fmt.Errorf("%s has %d properties; the most is %d", p.config.Name, len(live.declared.properties), maxProperties)
	}
	p.info = model.Info{Name: p.config.Name, Args: p.config.Args}
	p.info.Slots, p.info.Code = true, code
	p.info.Mergeable, p.info.Jumps, p.info.Serial = p.isolated, p.memo != nil, !p.isolated
	note := func(kind model.NoteKind, texts ...string) {
		for _, text := range texts {
			p.info.Notes = append(p.info.Notes, model.Notes(kind, secret.Mask(text))...)
		}
	}
	note(model.Advice, "call Checkpoint in any loop that waits or retries, so that it comes back to the same state")
	for _, d := range live.declared.properties {
		p.info.Properties = append(p.info.Properties, model.Property{Kind: d.property.Kind, Name: secret.Mask(d.property.Name)})
	}
	if p.isolated && !p.settings.Live {
		note(model.Assumption, "tasks share state only through simulator objects, as the program declares")
	} else if !p.isolated {
		note(model.Advice,
			"share state only through simulator objects and declare the program Isolated, so that each state is visited once")
	}
	note(model.Assumption, live.declared.assumptions...)
	p.chooses = slices.ContainsFunc(live.last.calls, func(c call) bool { return c.op.kind == opPick })
	p.reducible, p.info.OnlyRules = !p.settings.FIFO, len(live.tasks) == 0 && !p.chooses
	p.judgesCycles = slices.ContainsFunc(p.info.Properties, func(p model.Property) bool { return p.Kind.IsLiveness() })
	if err := p.readClaim(made); err != nil || p.memo == nil {
		return err
	}
	p.info.NewLiveMachine = p.newLiveMachine
	if p.settings.Check {
		p.caveat = distrustProperties(live)
	}
	memoised := p.newMachine(p.memo)
	if err := crossCheck(live, memoised); err != nil || p.symmetry == nil {
		return err
	}
	return memoised.findOffset()
}

// distrustProperties names the first property that reads no Var. The memo runs it only
// once, so it takes the property for a constant even if that reads a plain variable.
func distrustProperties(live *machine) (caveat string) {
	for _, d := range live.declared.properties {
		th := live.engine.newThread(d.query, nil)
		first := th.resume(answer{})
		th.unwind()
		if first.endsActor() {
			return fmt.Sprintf("%v reads no Var, so it was evaluated only once: "+
				"keep what it tests in a Var, or check with --live", d.query.actor)
		}
	}
	return ""
}

func (p *program) newEngine() *Engine {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	s := p.settings
	e := &Engine{lines: s.Lines, fifo: s.FIFO, anyTimers: s.AnyTimers, checking: s.Check, identities: &p.identities}
	p.engines = append(p.engines, e)
	return e
}

func (p *program) newSetup(e *Engine) *op {
	return newStart(actor{kind: setupActor, place: p.tree, name: "set-up"}, 0, withoutResult(func() { p.runSetup(e) }))
}

func (p *program) newMachine(shared *memo) *machine {
	m := &machine{program: p, memo: shared}
	if shared == nil {
		m.engine = p.newEngine()
	} else {
		m.evicted = shared.evicted.Load()
	}
	return m
}

// Info implements [model.Model].
func (p *program) Info() model.Info { return p.info }

// NewMachine implements [model.Model].
func (p *program) NewMachine() (model.Machine, error) { return p.keep(p.newMachine(p.memo)), nil }

// newLiveMachine returns a machine that runs the user's code for every step. Its states
// have the same ids as those of the other machines, if the program is as isolated as it declares.
func (p *program) newLiveMachine() (model.LiveMachine, error) { return p.keep(p.newMachine(nil)), nil }

// keep lists a machine for Close.
func (p *program) keep(m *machine) *machine {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.machines = append(p.machines, m)
	return m
}

// lateStepTimeout takes the place of StepTimeout once the search has run out of time or memory.
const lateStepTimeout = 500 * time.Millisecond

// Stuck implements [model.Model].
func (p *program) Stuck() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, e := range p.engines {
		var err error
		switch running, ctx := e.timeInUserCode(), p.settings.Context; {
		case running >= p.config.StepTimeout:
			err = fmt.Errorf("%v has run for %v without a scheduling point, and was abandoned: "+
				"it is in an endless loop or a real blocking call", e.current.Load().actor, p.config.StepTimeout)
		case running >= lateStepTimeout && ctx != nil && ctx.Err() != nil:
			err = fmt.Errorf("%v was still running, and was abandoned: %w", e.current.Load().actor, context.Cause(ctx))
		default:
			continue
		}
		p.abandoned.Store(true)
		return err
	}
	return nil
}

// Close implements [model.Model]. Unwinding runs deferred calls, which can get
// stuck like any user code; they are then abandoned.
func (p *program) Close() {
	p.mutex.Lock()
	machines, engines := p.machines, p.engines
	p.mutex.Unlock()
	if p.abandoned.Load() || slices.ContainsFunc(engines, (*Engine).busy) {
		return
	}
	_ = model.Watch(p.Stuck, func() error {
		if p.memo != nil {
			p.memo.close()
		}
		for _, m := range machines {
			m.clear()
		}
		for _, e := range engines {
			e.stopIdle()
		}
		return nil
	})
}
