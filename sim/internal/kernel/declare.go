package kernel

import (
	"strconv"

	"github.com/ravel/ravel/internal/model"
)

// maxProperties is the number of bits in model.State.Holds.
const maxProperties = 64

// Rule declares an action that may fire whenever its guard holds.
func (e *Engine) Rule(name string, guard func() bool, action func()) {
	th := e.setup("Rule")
	place := th.guess(rulePlace)
	th.hints[rulePlace] = place
	fire := newStart(actor{kind: ruleActor, place: place, name: name}, th.history, plain(action))
	th.declare("the guard of rule "+name, func() any { return guard() }, probe{action: fire})
}

// Property declares a condition for checks.
func (e *Engine) Property(call string, p model.Property, holds func() bool) {
	e.setup(call).declare("property "+strconv.Quote(p.Name), func() any { return holds() }, probe{property: &p})
}

// ResultFunc declares what a run that ends has returned.
func (e *Engine) ResultFunc(result func() any) {
	e.setup("Result").declare("the result function", result, probe{})
}

// Assume declares what a proof rests on.
func (e *Engine) Assume(assumption string) {
	th := e.setup("Assume")
	if assumption == "" {
		th.abort("calls Assume with no text")
	}
	th.call(&op{kind: opDeclare, noun: assumption, rare: &rare{probe: &probe{assumption: assumption}}})
}

func (e *Engine) setup(call string) *thread {
	th := e.caller(call)
	if th.actor.kind != setupActor {
		th.abort("calls %s, which only the set-up may", call)
	}
	return th
}

func (th *thread) declare(name string, query func() any, p probe) {
	p.query = newStart(actor{kind: queryActor, place: th.actor.place, name: name}, th.history, th.engine.returning(query))
	th.call(&op{kind: opDeclare, noun: name, rare: &rare{probe: &p}})
}

// declarations are what a machine keeps of the set-up's probes.
type declarations struct {
	rules       []*probe
	properties  []*probe
	result      *probe
	assumptions []string
}

func (d *declarations) add(p *probe) {
	switch {
	case p.action != nil:
		d.rules = append(d.rules, p)
	case p.property != nil:
		d.properties = append(d.properties, p)
	case p.assumption != "":
		d.assumptions = append(d.assumptions, p.assumption)
	default:
		d.result = p
	}
}
