package sched

import (
	"slices"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// mapOrder returns the entry at which a loop over a map starts. A loop within the standard library is left to sampling.
func (r *run) mapOrder(t *task, c *call) uint64 {
	size, large := c.n, c.m != 0
	if size == 0 || size == 1 && !large || c.site.class == ignored {
		return 0
	}
	if size == 1 { // the hashes only decide whether the loop comes to entries that are added
		r.note(wire.RangedOverMap, c.site)
		return 0
	}
	t.ranged = true
	if start, ahead := r.lookAheadAtRandom(); ahead {
		return start
	}
	if varied() {
		if r.runSeed == 0 {
			return 0
		}
		r.note(wire.ShuffledMap, c.site)
		return r.vary(t, c.site) >> 1
	}
	if c.site.class == quiet || large {
		r.note(wire.RangedOverMap, c.site)
	}
	if c.site.class == quiet || !r.deviates(t, c.site, wire.RangedOverMap) {
		if large {
			r.note(wire.FollowedHashes, c.site)
		}
		return 0
	}
	r.note(wire.StartedElsewhere, c.site)
	return 1 + uint64(r.pick(planned.Pick{Of: int64(min(size, hook.MaxStarts) - 1)}))
}

// skipsNewEntry reports whether a loop over a map ends without an entry that was added after the loop began.
func (r *run) skipsNewEntry(t *task, c *call) (skips bool) {
	random, ahead := r.lookAheadAtRandom()
	switch {
	case c.site.class != visible:
	case ahead:
		skips = random%2 == 0
	case varied():
		skips = r.runSeed != 0 && r.vary(t, c.site)%2 == 0
	default:
		skips = r.deviates(t, c.site, wire.RangedOverMap)
	}
	if skips {
		r.note(wire.SkippedNewEntry, c.site)
	}
	return skips
}

// visitsNewKeys reports whether a loop that has gone through a list of keys goes on with those that were added since.
func (r *run) visitsNewKeys(t *task, c *call) bool {
	if random, ahead := r.lookAheadAtRandom(); ahead {
		return c.site.class == visible && random%2 == 0
	}
	return c.site.class == visible && r.runSeed != 0 && r.vary(t, c.site)%2 == 0
}

// classifyLoop says who sees the order of a loop over a map: the program itself, the standard library, or nobody.
func classifyLoop(frames []frame) class {
	at := ranger(frames)
	if at < 0 || !frames[at].standard() {
		return visible
	}
	for _, f := range frames {
		if !f.standard() {
			break
		}
		if hidesMapOrder(f) {
			return ignored
		}
	}
	return quiet
}

// ranger returns the index of the frame that makes use of a loop over a map, or -1.
func ranger(frames []frame) int {
	return slices.IndexFunc(frames, func(f frame) bool {
		return !f.in("runtime", "internal/", "sync", "maps", "iter") && !handsOnMapOrder(f)
	})
}

// handsOnMapOrder reports whether a standard function gives its caller the entries of a map in the order of the loop.
func handsOnMapOrder(f frame) bool {
	return f.in("slices", "reflect") && !hidesMapOrder(f)
}

// hidesMapOrder reports whether a standard function sorts what it finds in a map, or has a result that is the same in any order.
func hidesMapOrder(f frame) bool {
	if f.in("slices", "reflect") {
		return hasPrefix(f.function, "slices.Sorted[") || hasPrefix(f.function, "reflect.DeepEqual") || hasPrefix(f.function, "reflect.deepValueEqual")
	}
	return f.in("internal/fmtsort", "encoding/json", "context", "expvar", "flag", "mime", "mime/", "net", "net/", "crypto/", "regexp", "testing")
}

// rangerOf returns a hash of the name of the function that makes use of a loop over a map.
func rangerOf(frames []frame) (hash uint64) {
	if at := ranger(frames); at >= 0 {
		for _, b := range []byte(frames[at].function) {
			hash = planned.Mix(hash, uint64(b))
		}
	}
	return hash
}

// keyOrder is the order in which keys that hold addresses were stored in maps.
type keyOrder struct {
	stored map[uint64]uint64 // by the hash of a key, the number of its last store
	stores uint64
}

// storeKey records that a key which holds an address was stored in a map. The key is known by its hash.
func (r *run) storeKey(hash uint64) {
	if r.stored == nil {
		r.stored = map[uint64]uint64{}
	}
	r.stores++
	r.stored[hash] = proc.early.stores + r.stores
}

// sortKeys replaces the hashes of such keys by their indexes, in the order in which a loop is to visit them.
// That is the order in which they were stored, from the given start on. A varied run shuffles them.
func (r *run) sortKeys(keys []uint64, start uint64) {
	ranks, order := make([]uint64, len(keys)), make([]uint64, len(keys))
	for i, hash := range keys {
		if order[i], ranks[i] = uint64(i), r.stored[hash]; ranks[i] == 0 {
			ranks[i] = proc.early.stored[hash]
		}
	}
	slices.SortStableFunc(order, func(a, b uint64) int { return int(ranks[a]) - int(ranks[b]) })
	for i := len(order) - 1; i > 0 && varied() && start != 0; i-- {
		other := planned.Mix(start, uint64(i)) % uint64(i+1)
		order[i], order[other] = order[other], order[i]
	}
	for i := range keys {
		keys[i] = order[(start+uint64(i))%uint64(len(keys))]
	}
}
