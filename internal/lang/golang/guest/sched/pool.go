package sched

import (
	"slices"
	"unsafe"

	"github.com/ravel/ravel/internal/lang/golang/guest/hook"
	"github.com/ravel/ravel/internal/lang/golang/guest/wire"
	"github.com/ravel/ravel/internal/planned"
)

// A pool is a sync.Pool. Using it is no step, as programs do that all the time and should not mind the order.
type pool struct {
	// The items are sorted by the places of the tasks that put them, so the order of those tasks leaves no trace.
	items []pooled
	user  *task // the last one
}

type pooled struct {
	value  any
	place  uint64 // of the task that put it
	serial uint64
	aged   bool // garbage has been collected since it was put
}

// usePool does a Put or a Get. The standard library's own pools stay empty, as an item that
// passed between tasks would hide their data races.
func (r *run) usePool(t *task, c *call) {
	if c.site.class != visible {
		return
	}
	p := r.openPool(t, c.p, c.site)
	if c.op == hook.PoolPut {
		t.pooled++
		proc.hasher.Races.PassItem(t.g, (*any)(c.q), true)
		p.items = slices.Insert(p.items, p.endOf(t), pooled{*(*any)(c.q), t.place, t.pooled, false})
	} else if at := r.chooseItem(t, p, c.site); at >= 0 {
		item := p.items[at]
		*(*any)(c.q), p.items = item.value, slices.Delete(p.items, at, at+1)
		proc.hasher.Races.PassItem(t.g, (*any)(c.q), false)
		r.fold(planned.Mix(item.place, item.serial))
	}
}

// openPool returns the pool at an address, and records that a task uses it.
func (r *run) openPool(t *task, address unsafe.Pointer, at *site) *pool {
	if r.pools == nil {
		r.pools = map[unsafe.Pointer]*pool{}
	}
	p := r.pools[address]
	if p == nil {
		p = &pool{user: t, items: slices.Clone(proc.early.pools[address])}
		r.pools[address] = p
	}
	if p.user != t {
		r.note(wire.UsedPool, at)
	}
	p.user = t
	return p
}

// agePools is called when the program collects garbage. As in Go, an item outlasts one collection, but not two.
func (r *run) agePools(t *task, at *site) {
	for address := range proc.early.pools {
		r.openPool(t, address, at)
	}
	for address := range r.pools {
		p := r.openPool(t, address, at)
		p.items = slices.DeleteFunc(p.items, func(item pooled) bool { return item.aged })
		for i := range p.items {
			p.items[i].aged = true
		}
	}
}

// keepPools returns the items that are in pools at the end of booting, with which each run starts.
func (r *run) keepPools() (pools map[unsafe.Pointer][]pooled, lists []unsafe.Pointer) {
	pools = map[unsafe.Pointer][]pooled{}
	for at, p := range r.pools {
		if len(p.items) > 0 {
			pools[at], lists = p.items, append(lists, unsafe.Pointer(&p.items[0]))
		}
	}
	return pools, lists
}

// endOf returns the index after the items that a task has put.
func (p *pool) endOf(t *task) int {
	end := len(p.items)
	for end > 0 && p.items[end-1].place > t.place {
		end--
	}
	return end
}

// usual returns the index of the item that a task has put last, or else of another's.
func (p *pool) usual(t *task) int {
	if end := p.endOf(t); end > 0 {
		return end - 1
	}
	return len(p.items) - 1
}

// chooseItem returns the index of the item that a Get returns, or -1 for none.
func (r *run) chooseItem(t *task, p *pool, at *site) int {
	count, usual := len(p.items), p.usual(t)
	if count == 0 {
		return -1
	}
	var shift int // from the usual item, where 0 stands for none
	random, ahead := r.lookAheadAtRandom()
	switch {
	case ahead && random%2 == 0:
		return usual
	case ahead:
		shift = int(random / 2 % uint64(count))
	case !varied():
		if count > hook.MaxStarts {
			r.note(wire.UsedPool, at)
		}
		if !r.deviates(t, at, wire.UsedPool) {
			return usual
		}
		shift = int(r.pick(planned.Pick{Of: int64(min(count, hook.MaxStarts))}))
	case r.runSeed == 0 || r.vary(t, at)%2 == 0:
		return usual
	default:
		shift = int(r.vary(t, at) % uint64(count))
	}
	if shift == 0 {
		r.note(wire.FoundPoolEmpty, at)
		return -1
	}
	r.note(wire.GotOtherItem, at)
	return (usual + shift) % count
}
