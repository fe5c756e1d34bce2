package kernel

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ravel/ravel/internal/model"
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
	config    Config
	settings  model.Settings
	isolated  bool
	reducible bool
	tree      *Place
	info      model.Info

	memo  *memo // nil if the program runs live
	start *op   // of the set-up, in the memo

	mutex    sync.Mutex
	engines  []*Engine
	machines []*machine

	abandoned atomic.Bool // a task got stuck, and may still resume and use its machine, so Close must not touch that
}

func newProgram(c Config, s model.Settings) *program {
	return &program{config: c, settings: s, isolated: c.Isolated, tree: newTree()}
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
	if err := live.Reset(); err != nil {
		return err
	}
	if len(live.declared.properties) > maxProperties {
		return fmt.Errorf("%s has %d properties; the most is %d", p.config.Name, len(live.declared.properties), maxProperties)
	}
	p.info = model.Info{Name: p.config.Name, Args: p.config.Args}
	p.info.Mergeable, p.info.Jumps, p.info.Serial = p.isolated, p.memo != nil, !p.isolated
	p.info.Advice = []string{"call Checkpoint in any loop that waits or retries, so that it comes back to the same state"}
	for _, probe := range live.declared.properties {
		p.info.Properties = append(p.info.Properties, *probe.property)
	}
	if p.isolated {
		p.info.Assumes = []string{"tasks share state only through simulator objects, as the program declares"}
	} else {
		p.info.Advice = append(p.info.Advice,
			"share state only through simulator objects and declare the program Isolated, so that each state is visited once")
	}
	p.info.Assumes = append(p.info.Assumes, live.declared.assumptions...)
	p.reducible = !p.settings.FIFO &&
		!slices.ContainsFunc(p.info.Properties, func(p model.Property) bool { return p.Kind == model.Eventually })
	if p.memo == nil {
		return nil
	}
	return crossCheck(live, p.newMachine(p.memo))
}

func (p *program) newEngine() *Engine {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	e := &Engine{lines: p.settings.Lines, fifo: p.settings.FIFO}
	p.engines = append(p.engines, e)
	return e
}

func (p *program) newSetup(e *Engine) *op {
	return newStart(actor{kind: setupActor, place: p.tree, name: "set-up"}, 0, withoutResult(func() { p.config.Setup(e) }))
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
func (p *program) NewMachine() (model.Machine, error) {
	m := p.newMachine(p.memo)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.machines = append(p.machines, m)
	return m, nil
}

// Stuck implements [model.Model].
func (p *program) Stuck() error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, e := range p.engines {
		if err := e.stuck(p.config.StepTimeout); err != nil {
			p.abandoned.Store(true)
			return err
		}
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
