package sim

import (
	"cmp"
	"fmt"

	"github.com/ravel/ravel/internal/model"
	"github.com/ravel/ravel/sim/internal/kernel"
)

// A Program is a set-up with named parameters, for package explore and the command line.
type Program struct {
	Name   string
	About  string // one line, for lists
	Params []Param

	// Isolated declares that tasks share state only through Vars, results and the
	// simulator's other objects. Equal states then have equal futures, so a search
	// visits each only once, and user code runs only when it meets something new.
	// A few seeds are run both ways to catch a false declaration.
	//
	// Any other program is run anew for each schedule, one schedule at a time.
	Isolated bool

	// Setup makes the tasks and objects of the initial state. It is called many
	// times, and must do the same each time.
	Setup func(s *Scheduler, args Args)
}

// A Param is a parameter of a program. Make one with [Int] or [Bool].
type Param struct{ declared model.Param }

// Int declares a whole number, with its default and its inclusive bounds.
func Int(name string, initial, lowest, highest int) Param {
	return Param{model.Param{Name: name, Default: initial, Min: lowest, Max: highest}}
}

// Bool declares a switch that is off by default.
func Bool(name string) Param { return Param{model.Param{Name: name, Default: false}} }

// Name returns the parameter's name.
func (p Param) Name() string { return p.declared.Name }

// Default returns the value that the parameter has unless one is given.
func (p Param) Default() any { return p.declared.Default }

// Args holds the values of a program's parameters.
type Args struct{ values map[string]any }

// Int returns the value of a parameter that was declared with [Int].
func (a Args) Int(name string) int { return arg[int](a, name) }

// Bool returns the value of a parameter that was declared with [Bool].
func (a Args) Bool(name string) bool { return arg[bool](a, name) }

func arg[T any](a Args, name string) T {
	v, ok := a.values[name].(T)
	if !ok {
		panic(fmt.Sprintf("the program declares no %T parameter %q", v, name))
	}
	return v
}

// Open makes p an explore.Program. Its types are internal, and may change.
func (p Program) Open(settings model.Settings) (model.Model, error) {
	name := cmp.Or(p.Name, "program")
	if p.Setup == nil {
		return nil, fmt.Errorf("%s has no Setup", name)
	}
	params := make([]model.Param, len(p.Params))
	for i, param := range p.Params {
		params[i] = param.declared
	}
	args, values, err := model.Bind(name, params, settings.Params)
	if err != nil {
		return nil, err
	}
	return kernel.Open(kernel.Config{
		Name: name, Args: args, Isolated: p.Isolated, StepTimeout: kernel.StepTimeout,
		Setup: func(e *kernel.Engine) { p.Setup(&Scheduler{engine: e}, Args{values}) },
	}, settings)
}
