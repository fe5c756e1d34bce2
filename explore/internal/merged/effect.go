package merged

import (
	"slices"

	"github.com/ravel/ravel/internal/planned"
)

// An effect is what a step does, in terms of the state before it. An object that the step is the
// first to use has a slot beyond those of that state.
type effect struct {
	hash    uint64
	barrier bool  // see planned.Step
	actor   int32 // the class of its task
	moved   []int32
	uses    []planned.Access // with slots for objects
	own     []prospect       // what the step itself does, and the waits that it ends and begins

	// past is what anything needs that must come after this step.
	past             needs
	written, counted uint64 // the slots that it uses in these two modes

	// These are about the state after the step.
	slots   []int32  // by slot there, the slot here or noSlot
	origins []origin // by class there
	goesOn  int32    // the class there of the step's task, or noClass if that has ended or gives way
}

// An origin says where the members of a class were before a step.
type origin []link

type link struct {
	class int32
	count int32
	moved bool // they have moved in the step, or were started in it by a task of that class
}

// A draft is an effect that is being read.
type draft struct {
	*effect
	reader *Reader
}

// beginEffect reads all of a step that does not depend on the names after it.
func (r *Reader) beginEffect(step int32) draft {
	s, here := &r.run.Steps[step], &r.here
	d := draft{&effect{barrier: s.Barrier, actor: here.classes.of(s.Task), goesOn: noClass}, r}
	if d.barrier {
		return d
	}
	slots := int32(len(here.objects))
	for _, access := range planned.In(r.run.Accesses, s.Accesses) {
		if here.slots.of(access.Object) == noSlot {
			here.slots.set(access.Object, slots)
			slots++
		}
		access.Object = here.slots.of(access.Object)
		d.use(access)
	}
	for _, name := range here.tasks {
		if r.run.Waits[r.waitOf[name.ID]].Until == step {
			class := here.classes.of(name.ID)
			d.moved = append(d.moved, class)
			d.past.tasks |= bit(class)
			d.addWants(class, r.wantsOf(name.ID), needs{}) // a step may show that its wait had more wants
		}
	}
	for _, w := range r.run.Waits[r.begun:] {
		if w.Since > step {
			break
		}
		d.addWants(d.classOrStarter(w.Task), planned.In(r.run.Wants, w.Wants), d.past)
	}
	if s.SetsDeadline && s.MayStall {
		d.own = append(d.own, prospect{deed: interrupts, task: d.actor, needs: d.past})
	}
	return d
}

func (d draft) use(access planned.Access) {
	slot := bit(access.Object)
	d.uses = append(d.uses, access)
	d.past.afterWrite |= slot
	switch access.Mode {
	case planned.Write:
		d.written |= slot
		d.past.afterCount |= slot
	case planned.Count:
		d.counted |= slot
	case planned.Read:
		d.past.afterCount |= slot
		return
	}
	d.own = append(d.own, prospect{deed: changes, object: access.Object, task: d.actor})
}

// classOrStarter returns the class that a task had before the step, or the step's own if the task is new.
func (d draft) classOrStarter(task int32) int32 {
	if class := d.reader.here.classes.of(task); class != noClass {
		return class
	}
	return d.actor
}

func (d draft) addWants(class int32, list []planned.Want, after needs) {
	for _, w := range list {
		if slot := d.reader.here.slots.of(w.Object); slot != noSlot && w.Kind != 0 {
			d.own = append(d.own, prospect{deed: wants, object: slot, task: class, kinds: w.Kind, needs: after})
		}
	}
}

// link reads how the state after a step comes from the one before.
func (r *Reader) link(d draft, step int32) {
	s, here, next := &r.run.Steps[step], &r.here, &r.next
	if !s.Yields {
		d.goesOn = next.classes.of(s.Task)
	}
	if d.barrier {
		return
	}
	d.slots = make([]int32, len(next.objects))
	for slot, name := range next.objects {
		d.slots[slot] = here.slots.of(name.ID)
	}
	d.origins = make([]origin, len(next.moves))
	for _, name := range next.tasks {
		class := next.classes.of(name.ID)
		from, moved := d.classOrStarter(name.ID), r.run.Waits[r.waitOf[name.ID]].Since == step
		links := &d.origins[class]
		if at := slices.IndexFunc(*links, func(l link) bool { return l.class == from && l.moved == moved }); at >= 0 {
			(*links)[at].count++
			continue
		}
		*links = append(*links, link{from, 1, moved})
		if !moved && !here.moves[from] && next.moves[class] {
			d.own = append(d.own, prospect{deed: wakes, object: from, task: d.actor})
		}
	}
}

func (d draft) finish() {
	d.own = normalised(d.own)
	h := digest(hashOf(d.own))
	h.add(flag(d.barrier), d.actor, d.goesOn, int32(len(d.moved)), int32(len(d.uses)), int32(len(d.slots)))
	h.add(d.moved...)
	h.add(d.slots...)
	for _, u := range d.uses {
		h.add(u.Object, u.Delta, u.Level, int32(u.Rivals), int32(u.Mode))
	}
	for class, links := range d.origins {
		for _, l := range links {
			h.add(int32(class), l.class, l.count, flag(l.moved))
		}
	}
	d.hash = uint64(h)
}
