package sched

import (
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// Go leaves some things to chance that are too many to search: the orders of maps, the seeds of hashes, the items that
// pools give, and the order in which contexts are cancelled. A search keeps each at its usual value, except that one
// map or pool in a run may deviate. It makes a note wherever that leaves something out.
//
// Those notes lead to a sample of varied runs, in processes whose rules have a seed. Each varied run picks a seed of its
// own in its first step, from which all of these things follow. So a replay is short, however many maps there are.

// variation is what a run does with the things that Go leaves to chance.
type variation struct {
	runSeed uint64            // 0 keeps everything at its usual value
	seeded  bool              // runSeed has been picked
	counts  map[uint64]uint64 // how many numbers each series has given

	offered  bool // the run has had the option to deviate
	deviated bool
}

const (
	// maxOffers is how often a task has the option to deviate within one step.
	maxOffers = 4
	// maxRunSeed is small enough to keep a token short.
	maxRunSeed = 1 << 30
)

func varied() bool { return proc.Seed != 0 }

func leavesOutChance(note wire.Note) bool {
	switch note.Kind {
	case wire.RangedOverMap, wire.UsedPool, wire.CancelledSiblings, wire.SeededHash:
		return true
	}
	return false
}

// pickRunSeed is called for every operation, so that the pick is the first of the run whatever the operation is.
func (r *run) pickRunSeed() {
	if r.seeded || !varied() {
		return
	}
	r.seeded, r.runSeed, r.counts = true, proc.Seed, map[uint64]uint64{}
	if !proc.booting {
		r.runSeed = uint64(r.pick(planned.Pick{Of: maxRunSeed, Wide: true}))
	}
	seedMaps(r.runSeed)
}

// vary returns the next random number for a task at a site. Each function has a series of its own, since the standard
// library fills its caches only in the first run of a process, and that must not change what later loops do.
func (r *run) vary(t *task, at *site) uint64 {
	series := planned.Mix(t.place, at.ranger)
	r.counts[series]++
	return planned.Mix(planned.Mix(r.runSeed, series), r.counts[series])
}

// deviates reports whether a run that is not varied makes its one deviation here. If the run has had that option
// before, the search does not cover every combination, and a note of the given kind says so.
func (r *run) deviates(t *task, at *site, unsearched wire.NoteKind) bool {
	if r.offered || proc.booting {
		r.note(unsearched, at)
	}
	if r.deviated || t.offers == maxOffers || proc.booting {
		return false
	}
	t.offers++
	r.offered, r.deviated = true, r.pick(planned.Pick{Of: 2, Fault: true}) == 1
	return r.deviated
}

// shuffleContexts returns a number by which to reorder the children of a context that is being cancelled.
func (r *run) shuffleContexts(t *task, c *call) uint64 {
	at := c.site
	if at.user.file == "" { // as in "go cancel()"
		at = t.origin
	}
	r.note(wire.CancelledSiblings, at)
	if random, ahead := r.lookAheadAtRandom(); ahead {
		return random
	}
	if r.runSeed == 0 {
		return 0
	}
	return r.vary(t, c.site)
}

// hashSeed returns a seed for package maphash.
func (r *run) hashSeed(t *task, c *call) uint64 {
	if c.site.user.file != "" {
		r.note(wire.SeededHash, c.site)
	}
	return planned.Mix(t.place+r.runSeed, t.serials)
}

// useCores answers runtime.GOMAXPROCS and runtime.NumCPU.
func (r *run) useCores(c *call) uint64 {
	old := r.cores
	if c.site.class == visible {
		r.note(wire.ReadCores, c.site)
	}
	if c.m != 0 {
		return uint64(proc.Processors)
	}
	if c.n != 0 {
		r.cores = c.n
	}
	return old
}

// inheritedNotes returns the notes of booting that say what a varied process would do differently. Those of
// dependencies are left out, or a single import would make every test pay for a sample.
func (r *run) inheritedNotes() (notes []wire.Note) {
	var seen [wire.NoteKinds]bool
	for _, note := range r.Notes {
		if note.Kind == wire.ReadClock {
			note.Kind = wire.ReadDate // a replay needs the date, but no sample is due
		}
		always := note.Kind == wire.ReadCores || note.Kind == wire.ReadDate
		sampled := note.Kind == wire.RangedOverMap || note.Kind == wire.SeededHash || note.Kind == wire.CancelledSiblings
		ifOwn := sampled || note.Kind == wire.SetFinalizer
		if !seen[note.Kind] && (always || ifOwn && proc.sites.all[note.Site].user.own()) {
			seen[note.Kind], notes = true, append(notes, wire.Note{Site: note.Site, Kind: note.Kind})
		}
	}
	if origin := r.firstOwnGoroutine(); origin != nil {
		notes = append(notes, wire.Note{Site: origin.id, Kind: wire.StartedOwnEarly})
	}
	return notes
}

// firstOwnGoroutine returns the first place at which the user's module has started a goroutine, or nil.
func (r *run) firstOwnGoroutine() *site {
	for _, record := range r.Tasks {
		if origin := proc.sites.all[record.Site]; origin.user.own() {
			return origin
		}
	}
	return nil
}

// bootPlan returns how packages are initialised: in one order for a search, and in another for each seed.
func bootPlan() *planned.Plan {
	plan := &planned.Plan{MaxSteps: bootSteps}
	if varied() {
		plan.Policy, plan.Seed = planned.Uniform, proc.Seed
	}
	return plan
}

// bootEndsAtOnce reports whether the runs are to start while the goroutines of initialisation can still move.
func (r *run) bootEndsAtOnce() bool { return varied() && r.firstOwnGoroutine() != nil }
