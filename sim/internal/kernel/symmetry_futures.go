package kernel

import "github.com/ravel/ravel/sim/internal/rename"

// A search with symmetry takes a step for only one of its images, but the futures of reduction must hold them
// all. With them, the argument of reduce.go stands: a step counts as learned if the accesses of any of its images
// were, and a run that ends in a step which was never learned still does after a renaming.

// maxImages is the most images that one access from one point may have. Past it, the search does without reduction.
const maxImages = 1 << 14

// learnImages learns a step under every renaming. It takes the accesses one by one, as a set of them has far more images.
func (r *reducer) learnImages(s *stepAccesses, actor actorID) {
	from := func(by rename.Renaming) pointID { return r.imageOfPoint(s.from, actor, by) }
	for _, a := range s.made {
		r.learnOrbit(func(by rename.Renaming) learnedStep {
			image := accessTo(r.imageOfSlot(a.slot(), by), 0, 0) + a%accessesPerSlot
			return learnedStep{from: from(by), made: []access{image}}
		})
	}
	for _, o := range s.next {
		r.learnOrbit(func(by rename.Renaming) learnedStep {
			return learnedStep{from: from(by), next: []pointID{r.imageOfPoint(o, actorID(o.slot), by)}}
		})
	}
}

// learnOrbit learns all the images that a function returns for some renaming.
func (r *reducer) learnOrbit(under func(rename.Renaming) learnedStep) {
	members, k := r.program.symmetry.Members, &r.program.reduction
	queue := []rename.Renaming{members.Identity()}
	for images := 0; len(queue) > 0 && !k.incomplete.Load(); queue = queue[1:] {
		seen := under(queue[0])
		if r.learnedImages[seen.hash()] {
			continue
		}
		r.learnedImages[seen.hash()] = true
		k.learn(seen)
		for _, next := range members.Generators {
			queue = append(queue, queue[0].Then(next))
		}
		if images++; images > maxImages {
			k.incomplete.Store(true)
		}
	}
}

func (r *reducer) imageOfPoint(at *op, actor actorID, by rename.Renaming) pointID {
	switch {
	case actor == clockID:
		return pointID{actor: actor}
	case actor < clockID:
		image := r.program.symmetry.imageOfProperty(actor.property(), by)
		return pointID{r.declared.properties[image].query.pointKey(), propertyID(image)}
	}
	return pointID{at.term.Hash(by), actorID(r.imageOfSlot(int32(actor), by))}
}

// imageOfSlot renames the slot of a rule, or one that is filled in the machine's state.
func (r *reducer) imageOfSlot(slot int32, by rename.Renaming) int32 {
	s := r.program.symmetry
	place := s.bySlot[slot]
	if place == nil {
		held := r.store.at(slot).op
		if held == nil || slot == failureSlot {
			return slot
		}
		place = held.place()
	}
	return s.imageOf(place, by).slot
}
