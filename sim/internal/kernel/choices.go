package kernel

import (
	"fmt"
	"slices"

	"github.com/ravel/ravel/internal/model"
)

// A set-up that makes choices is the first step of each run, from a state that is empty. What it
// declares may differ with its choices, so it ends by writing its history to a slot of its own.
// The op in that slot then tells which declarations belong to a snapshot.

const setupMove = "set-up"

// setupPlace has that slot. It stands for the set-up's actions, which need none.
func (p *program) setupPlace() *Place { return p.tree.firstChild(actionPlace) }

func (p *program) runSetup(e *Engine) {
	if p.config.Setup(e); p.chooses {
		th := e.caller(setupMove)
		th.call(&op{kind: opWrite, target: p.setupPlace(), value: th.capture(th.history)})
	}
}

// setupRecord returns the op in that slot.
func (m *machine) setupRecord() *op { return m.store.at(m.program.setupPlace().slot).op }

// beforeSetup reports whether the set-up is the only move.
func (m *machine) beforeSetup() bool { return m.program.chooses && m.setupRecord() == nil }

func (m *machine) setupStart() *op {
	if m.memo == nil {
		return m.program.newSetup(m.engine)
	}
	return m.program.start
}

func (m *machine) stepSetup(pick model.Picker) {
	start := m.setupStart()
	m.declared = declarations{}
	m.begin(start.actor, pick)
	if m.perform(start); m.err != nil {
		return
	}
	same := func(d *declaration, p model.Property) bool { return *d.property == p }
	if !slices.EqualFunc(m.declared.properties, m.program.info.Properties, same) {
		m.err = fmt.Errorf("the set-up of %s must declare the same properties whatever it chooses", m.program.config.Name)
	} else if m.memo != nil {
		m.program.declaredBy.LoadOrStore(m.setupRecord(), m.declared)
	}
}

// loadDeclarations gives a machine those of the snapshot that it has loaded.
func (m *machine) loadDeclarations() {
	if m.program.chooses {
		stored, _ := m.program.declaredBy.Load(m.setupRecord())
		m.declared, _ = stored.(declarations)
	}
}

// holdsBeforeSetup is holds for the empty state, to which no property applies.
func (p *program) holdsBeforeSetup() (bits uint64) {
	for i, property := range p.info.Properties {
		bits |= boolAnswer(property.Kind == model.Always || property.Kind == model.AtEnd).key << i
	}
	return bits
}
