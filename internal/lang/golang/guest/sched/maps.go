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
	if size < 2 || c.site.class == ignored {
		return 0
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
		return 0
	}
	r.note(wire.StartedElsewhere, c.site)
	return 1 + uint64(r.pick(planned.Pick{Of: int64(min(size, hook.MaxStarts) - 1)}))
}

// skipsNewEntry reports whether a loop over a map ends without an entry that was added after the loop began.
func (r *run) skipsNewEntry(t *task, c *call) (skips bool) {
	switch {
	case c.site.class != visible:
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
