package driver

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/internal/secret"
)

// A Config says how to start a driver, and which program it is to run.
type Config struct {
	Language string   // for errors: "Python"
	Command  []string // the executable and its arguments
	Env      []string // added to ravel's own
	Preamble any      // if set, is sent as a line of JSON before the first request
	// Diagnose, if set, may explain from its standard error why a process has ended unexpectedly.
	Diagnose func(stderr string) string

	Path, Entry string        // as the user typed them
	Patience    time.Duration // how long a step may run
	Options     any           // what only this language has, for the open request

	// Spares, if set, passes processes between the tests of one file.
	Spares *Spares
	// VariedEnv, if set, returns what a process needs in its environment to run under a variation. It
	// overrides Env, and is empty for the values that a search fixes.
	VariedEnv func(model.Variation) []string
	// RunsForReal says that the driver can make real runs. Unless there are spares, their process
	// starts with the first other one of a check, so that both import at the same time.
	RunsForReal bool
	// AfterOpen, if set, is called with the folder of each process that has answered a request to open.
	AfterOpen func(folder string)
	// HasDebugger says that the driver can run a schedule under one.
	HasDebugger bool
	// These are for tests. The first keeps a search from reusing steps, and the second counts those that it reuses.
	RunsAll bool
	Reused  *atomic.Int64

	debugging *debugging // is set for the process that does so
}

// Prepare reserves in the config's spares the processes that a check of its program needs.
func Prepare(config Config, settings model.Settings) error {
	if config.Spares.reserve() {
		return nil
	}
	m, err := Open(config, settings)
	if err != nil {
		return err
	}
	o := m.(*opened)
	if o.real != nil {
		o.real.prepare(firstRealSeed)
		<-o.real.started
	}
	o.closePools()
	return nil
}

// An opened program is one mode of a program, with the transitions learned in that mode.
type opened struct {
	pool *pool // shared by all modes
	memo *memo
	real *realRuns // shared too; nil if there are none

	info         model.Info
	args         map[string]string // those that are not at their default
	unrepeatable string            // what may make two runs of one schedule differ

	mode      mode
	env       []string // what its processes have in their environment, beyond Config.Env
	live      bool
	maxStates int
}

// Open starts a driver, asks it for the program's parameters, and reads the user's values for them.
func Open(config Config, settings model.Settings) (model.Model, error) {
	processes := newPool(cmp.Or(settings.Context, context.Background()), config)
	o := &opened{pool: processes, args: map[string]string{}}
	if config.RunsForReal {
		o.real = &realRuns{pool: newPool(processes.ctx, config), args: o.args}
		o.real.pool.isReal = true
		if settings.Check && config.Spares == nil {
			o.real.prepare(firstRealSeed)
		}
	}
	if err := o.shakeHands(settings.Params); err != nil {
		o.Close()
		return nil, err
	}
	return o.reopen(settings)
}

func (o *opened) shakeHands(given map[string]string) error {
	_, greeting, err := o.pool.launch(nil)
	if err != nil {
		return err
	}
	if greeting.Skipped != "" {
		return fmt.Errorf("%s: %w", o.pool.config.Path, model.Skipped(greeting.Skipped))
	}
	var params []model.Param
	for _, param := range greeting.Params {
		if value, err := param.value(); err == nil { // else an int too large for Go
			params = append(params, model.Param{Name: param.Name, Default: value})
		}
	}
	config := o.pool.config
	args, _, err := model.Bind(config.Path, params, given)
	for _, arg := range args {
		if !arg.Default {
			o.args[arg.Name] = secret.Reveal(arg.Value)
		}
	}
	o.info = model.Info{
		Name: model.HideInName(config.Path), External: true, Entry: config.Entry, Args: args, Capabilities: greeting.Capabilities,
		Notes: model.Notes(model.Assumption, greeting.Assumes...),
	}
	o.info.Own, o.info.Tick = greeting.Own, time.Millisecond
	if o.real != nil {
		o.real.description = greeting.Real
	}
	o.unrepeatable = greeting.Unrepeatable
	return err
}

func (o *opened) reopen(s model.Settings) (model.Model, error) {
	other := *o
	other.memo, other.mode = new(memo), mode{s.FIFO, s.AnyTimers, s.Clocked, s.Lines, s.Check, s.Learn, s.MaxStall, s.Variation}
	if varied := o.pool.config.VariedEnv; varied != nil {
		other.env = varied(s.Variation)
	}
	other.live, other.maxStates = s.Live || s.Lines || !o.info.Mergeable, cmp.Or(s.MaxStates, math.MaxInt)
	return &other, nil
}

// Info implements [model.Model].
func (o *opened) Info() model.Info {
	info := o.info
	info.Reopen, info.Observe, info.Code = o.reopen, o.observe, o.pool.code.all
	if o.real != nil {
		info.RunForReal = o.runForReal
	}
	if o.pool.config.HasDebugger {
		info.Debug = o.debug
	}
	return info
}

// NewMachine implements [model.Model]. It takes a process only when it needs one.
func (o *opened) NewMachine() (model.Machine, error) {
	return &machine{learner: learner{program: o, memo: o.memo}}, nil
}

// observe tells what the runs so far have relied on. Any run may show a value that differs, also one that is in no graph.
func (o *opened) observe() model.Observation {
	seen := o.memo.observation()
	if variation := o.memo.variation(); variation != "" {
		riskiest := variation + " never steers the program"
		seen.Notes, seen.Risks[riskiest] = model.Notes(model.Assumption, riskiest), math.MaxInt
	}
	seen.Notes = append(seen.Notes, o.memo.trustNotes()...)
	return seen
}

// Stuck implements [model.Model]. A step that does not end is an error of its own
// machine, as a process, unlike a goroutine, can be stopped.
func (o *opened) Stuck() error { return nil }

// Close implements [model.Model].
func (o *opened) Close() {
	o.closePools()
	o.pool.config.Spares.release()
}

func (o *opened) closePools() {
	if o.real != nil {
		o.real.close()
	}
	o.pool.close()
}
