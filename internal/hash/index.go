package hash

// An Index numbers hashes from 0, in the order in which they are first added.
// It stands in for a map where a search spends most of its time and memory: it
// takes 12 bytes a slot, and [Index.Touch] lets many cache misses overlap.
// The zero Index is empty.
type Index struct {
	// Each part grows on its own, so growth never holds two copies of the whole.
	parts [1 << partBits]part
	count uint32
	sink  uint32 // keeps the loads of Touch from being optimised away
}

const partBits = 4

type part struct {
	slots []slot
	used  int
}

type slot struct {
	low, high uint32
	number    uint32 // plus one; 0 marks a free slot
}

// Len returns the number of hashes added.
func (x *Index) Len() int { return int(x.count) }

// home is where the probe for a hash with this low half starts.
func (p *part) home(low uint32) int { return int(uint64(low) * uint64(len(p.slots)) >> 32) }

// find returns the slot that holds h, or the free one where it belongs.
func (p *part) find(low, high uint32) *slot {
	for i := p.home(low); ; i++ {
		if i == len(p.slots) {
			i = 0
		}
		if s := &p.slots[i]; s.low == low && s.high == high || s.number == 0 {
			return s
		}
	}
}

// Touch starts to fetch the memory that a later Add or Find of h will read.
func (x *Index) Touch(h uint64) {
	if p := &x.parts[h>>(64-partBits)]; len(p.slots) > 0 {
		x.sink += p.slots[p.home(uint32(h))].number
	}
}

// Find returns the number of h, if it was added.
func (x *Index) Find(h uint64) (number uint32, found bool) {
	p := &x.parts[h>>(64-partBits)]
	if len(p.slots) == 0 {
		return 0, false
	}
	s := p.find(uint32(h), uint32(h>>32))
	return s.number - 1, s.number != 0
}

// FindAll sets numbers[i] to 1 + the number of hashes[i], or to 0 if it was not added.
func (x *Index) FindAll(hashes []uint64, numbers []uint32) {
	for _, h := range hashes {
		x.Touch(h)
	}
	for i, h := range hashes {
		numbers[i] = 0
		if p := &x.parts[h>>(64-partBits)]; len(p.slots) > 0 {
			numbers[i] = p.find(uint32(h), uint32(h>>32)).number
		}
	}
}

// Add returns the number of h, and whether it is new.
func (x *Index) Add(h uint64) (number uint32, added bool) {
	p := &x.parts[h>>(64-partBits)]
	if p.used*4 >= len(p.slots)*3 {
		p.grow()
	}
	s := p.find(uint32(h), uint32(h>>32))
	if s.number != 0 {
		return s.number - 1, false
	}
	p.used++
	x.count++
	*s = slot{uint32(h), uint32(h >> 32), x.count}
	return x.count - 1, true
}

func (p *part) grow() {
	old := p.slots
	p.slots = make([]slot, max(8, 2*len(old)))
	preferHugePages(p.slots)
	for _, s := range old {
		if s.number != 0 {
			*p.find(s.low, s.high) = s
		}
	}
}
