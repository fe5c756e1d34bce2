package hash

import "github.com/ravel/ravel/internal/array"

// An Index numbers hashes from 0, in the order in which they are first added.
// It replaces a map where a search spends most of its time and memory: a
// lookup mostly reads one cache line, and [Index.AddAll] lets many misses overlap.
// The zero Index is empty.
type Index struct {
	// The buckets are one table, which is cut into pages. When it doubles, each
	// old page is used again once it has been read, so growth leaves no garbage.
	pages   [][]bucket
	buckets uint64 // a power of two
	count   uint32
}

// A bucket fills one cache line. A full one overflows into the next.
type bucket struct {
	hashes  [bucketSize]uint64
	numbers [bucketSize]uint32 // the number of each hash plus one, or 0 for an empty entry
	used    uint32
}

const (
	bucketSize  = 5
	maxLoad     = 4 // the average number of hashes in a bucket at which the table grows
	pageBuckets = 1 << 12
	fetchAtOnce = 16 // so many buckets are fetched while as many before them are used
)

// firstBucket is where the probe for a hash starts. The order of hashes is the same at each size of the table.
func (x *Index) firstBucket(h uint64) uint64 { return h * 0x9e3779b97f4a7c15 >> 32 * x.buckets >> 32 }

func (x *Index) at(i uint64) *bucket { return &x.pages[i/pageBuckets][i%pageBuckets] }

// probe returns 1 + the number of h. If that is 0, the bucket is where h belongs. The table must have buckets.
func (x *Index) probe(h uint64) (uint32, *bucket) {
	for i := x.firstBucket(h); ; i = (i + 1) & (x.buckets - 1) {
		b := x.at(i)
		// This has no branches, which the processor would mispredict.
		n := b.numbers[0]&maskIfEqual(b.hashes[0], h) | b.numbers[1]&maskIfEqual(b.hashes[1], h) |
			b.numbers[2]&maskIfEqual(b.hashes[2], h) | b.numbers[3]&maskIfEqual(b.hashes[3], h) |
			b.numbers[4]&maskIfEqual(b.hashes[4], h)
		if n|(b.used^bucketSize) != 0 { // it was found, or the bucket is not full
			return n, b
		}
	}
}

func maskIfEqual(a, b uint64) (mask uint32) {
	if a == b {
		mask = ^mask
	}
	return mask
}

func (b *bucket) put(h uint64, number uint32) {
	b.hashes[b.used], b.numbers[b.used] = h, number
	b.used++
}

// Find returns the number of h, if it was added.
func (x *Index) Find(h uint64) (number uint32, found bool) {
	if x.count == 0 {
		return 0, false
	}
	n, _ := x.probe(h)
	return n - 1, n != 0
}

// Add returns the number of h, and whether it is new.
func (x *Index) Add(h uint64) (number uint32, added bool) {
	x.reserve(1)
	n, b := x.probe(h)
	if n != 0 {
		return n - 1, false
	}
	x.count++
	b.put(h, x.count)
	return x.count - 1, true
}

// AddAll adds some hashes in order. It appends the number of each to one list, and the
// places of those that were new to another.
func (x *Index) AddAll(numbers, added []uint32, hashes []uint64) (_, _ []uint32) {
	x.reserve(1)
	x.fetch(hashes, 0)
	for i, h := range hashes {
		if i%fetchAtOnce == 0 {
			x.reserve(fetchAtOnce)
			x.fetch(hashes, i+fetchAtOnce)
		}
		n, b := x.probe(h)
		if n == 0 {
			x.count++
			n, added = x.count, append(added, uint32(i))
			b.put(h, n)
		}
		numbers = append(numbers, n-1)
	}
	return numbers, added
}

// fetch starts to read the buckets of the hashes from some place on.
func (x *Index) fetch(hashes []uint64, from int) {
	var buckets [fetchAtOnce]*bucket
	hashes = hashes[min(from, len(hashes)):min(from+fetchAtOnce, len(hashes))]
	for i, h := range hashes {
		buckets[i] = x.at(x.firstBucket(h))
	}
	prefetch(buckets[:len(hashes)])
}

// reserve makes room for more hashes.
func (x *Index) reserve(more int) {
	for uint64(x.count)+uint64(more) > x.buckets*maxLoad {
		x.grow()
	}
}

func (x *Index) grow() {
	old := x.pages
	x.buckets = max(1, 2*x.buckets)
	x.pages = make([][]bucket, max(1, x.buckets/pageBuckets))
	var spare [][]bucket
	fill := func(page uint64) {
		if last := len(spare) - 1; last >= 0 {
			x.pages[page], spare = spare[last], spare[:last]
		} else {
			x.pages[page] = array.Make[bucket](int(min(x.buckets, pageBuckets)))
			clear(x.pages[page]) // new memory that is read before it is written takes two page faults
		}
	}
	for _, page := range old {
		for k := range page {
			from := &page[k]
			for j, h := range from.hashes[:from.used] {
				for i := x.firstBucket(h); ; i = (i + 1) & (x.buckets - 1) {
					if x.pages[i/pageBuckets] == nil {
						fill(i / pageBuckets)
					}
					if to := x.at(i); to.used < bucketSize {
						to.put(h, from.numbers[j])
						break
					}
				}
			}
		}
		if len(page) == pageBuckets {
			clear(page)
			spare = append(spare, page)
		}
	}
	for i, page := range x.pages {
		if page == nil {
			fill(uint64(i))
		}
	}
}
