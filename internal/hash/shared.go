package hash

import (
	"sync/atomic"

	"golang.org/x/sys/cpu"
)

// A SharedIndex is an [Index] to which one goroutine adds while any others look
// hashes up, without a lock. A number never changes, so what they find is final.
// They may miss a hash that is being added.
type SharedIndex struct {
	published [1 << partBits]atomic.Pointer[part] // a copy of each part as of its last growth
	_         cpu.CacheLinePad
	index     Index
}

// Own returns the index for the goroutine that adds, which must not add through it.
func (x *SharedIndex) Own() *Index { return &x.index }

// Add is [Index.Add].
func (x *SharedIndex) Add(h uint64) (number uint32, added bool) {
	p := x.index.partOf(h)
	if n := p.find(h); n != 0 {
		return n - 1, false
	}
	if p.used == len(p.buckets)*maxLoad {
		p.grow() // into new buckets, so that a reader of the old ones is not disturbed
		x.published[h>>(64-partBits)].Store(new(*p))
	}
	p.used++
	x.index.count++
	b := p.freeBucket(h)
	atomic.StoreUint64(&b.hashes[b.used], h)
	atomic.StoreUint32(&b.numbers[b.used], x.index.count)
	b.used++
	return x.index.count - 1, true
}

// Touch is [Index.Touch] for any goroutine.
func (x *SharedIndex) Touch(h uint64) {
	if p := x.published[h>>(64-partBits)].Load(); p != nil {
		prefetch(&p.buckets[p.firstBucket(h)])
	}
}

// Find is [Index.Find] for any goroutine.
func (x *SharedIndex) Find(h uint64) (number uint32, found bool) {
	p := x.published[h>>(64-partBits)].Load()
	if p == nil {
		return 0, false
	}
	for i := p.firstBucket(h); ; i = (i + 1) & (len(p.buckets) - 1) {
		b := &p.buckets[i]
		for k := range bucketSize {
			// The number is stored last, so once it is there the hash is too.
			if n := atomic.LoadUint32(&b.numbers[k]); n == 0 || atomic.LoadUint64(&b.hashes[k]) == h {
				return n - 1, n != 0
			}
		}
	}
}
