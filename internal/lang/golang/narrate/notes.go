package narrate

import (
	"fmt"
	"time"

	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/model"
)

// Caveat returns why a note keeps a search from being a proof, if it does.
func Caveat(kind wire.NoteKind, where string) string {
	if kind == wire.DrewWide {
		return fmt.Sprintf("a random draw with more than %d values%s", model.MaxChoices, place(where))
	}
	return timeCaveat(kind, where)
}

// Assumption returns what a proof rests on because of a note, if anything.
func Assumption(kind wire.NoteKind, where string) string {
	if text := timeAssumption(kind, where); text != "" {
		return text
	}
	const sampled = "; that was only sampled"
	at := place(where)
	return map[wire.NoteKind]string{
		wire.Spun:         "a goroutine that spins" + at + " waits until something that it reads changes",
		wire.SetFinalizer: "no finalizer runs while the test or main function can get on without it" + at,
		wire.StartedEarly: "goroutines that start during initialisation" + at + " come to rest before the rest begins",

		wire.RangedOverMap:     "the order of maps does not matter" + at + "; one loop in each run was searched, and the rest only sampled",
		wire.UsedPool:          "it does not matter which item a sync.Pool gives" + at + "; one Get in each run was searched, and the rest only sampled",
		wire.ReadCores:         fmt.Sprintf("the number of processors does not matter%s; %d was searched, and others only sampled", at, wire.Cores),
		wire.StartedOwnEarly:   "the order of the goroutines that start during initialisation does not matter" + at + sampled,
		wire.CancelledSiblings: "the order in which a context cancels its children does not matter" + at + sampled,
		wire.SeededHash:        "the seed of a hash does not matter" + at + sampled,
		wire.SharedGenerator:   "it does not matter in which order goroutines draw from the seeded generator of math/rand" + at + sampled,
	}[kind]
}

// Varies returns the parts of a variation that must be sampled because of a note.
func Varies(kind wire.NoteKind) model.Varied {
	switch kind {
	case wire.ReadClock:
		return model.VariedPhase | model.VariedDate
	case wire.ReadDate:
		return model.VariedDate
	case wire.ReadCores:
		return model.VariedProcessors
	case wire.RangedOverMap, wire.UsedPool, wire.StartedOwnEarly, wire.CancelledSiblings, wire.SeededHash, wire.SharedGenerator:
		return model.VariedSeed
	}
	return 0
}

// deviation says how a note makes its step differ from the usual, if it does.
func deviation(kind wire.NoteKind, where string) string {
	at := place(where)
	return map[wire.NoteKind]string{
		wire.StartedElsewhere: "starts a loop over a map elsewhere" + at,
		wire.FollowedHashes:   "loops over a map in one of its orders" + at,
		wire.ShuffledMap:      "loops over a map in another order" + at,
		wire.SkippedNewEntry:  "misses an entry that was added during a loop over a map" + at,
		wire.FoundPoolEmpty:   "finds a sync.Pool empty" + at,
		wire.GotOtherItem:     "gets another item from a sync.Pool" + at,
	}[kind]
}

// Grace is what every proof of a test rests on.
func Grace() string {
	return fmt.Sprintf("goroutines have %.0f minutes of virtual time to end after the test", time.Duration(wire.Grace).Minutes())
}

func place(where string) string {
	if where == "" {
		return ""
	}
	return " (" + where + ")"
}
